//===- Shape.c - Dynamic sizes that are known to agree --------------------===//

#include "MLIR/Match/Shape.h"

#include "MLIR/Match/Opcode.h"

enum { MAX_UNKNOWNS = 6, MAX_VISITS = 256 };

/// A dimension of a shaped value, or a scalar.
typedef struct unknown {
  MlirValue value;
  intptr_t dim;
} unknown_t;

/// A factor of 0 makes it equal to no other.
typedef struct product {
  int64_t factor;
  int32_t count;
  unknown_t unknowns[MAX_UNKNOWNS];
} product_t;

static product_t number(int64_t value) {
  return (product_t){.factor = tf_max(value, 0)};
}

static product_t unknown(MlirValue value, intptr_t dim) {
  return (product_t){1, 1, {{value, dim}}};
}

static product_t multiply(product_t x, product_t y) {
  if (x.count + y.count > MAX_UNKNOWNS ||
      __builtin_mul_overflow(x.factor, y.factor, &x.factor))
    return number(0);
  for (int32_t i = 0; i < y.count; ++i)
    x.unknowns[x.count++] = y.unknowns[i];
  return x;
}

/// Returns false if the quotient is no such product.
static bool divide(product_t *x, product_t y) {
  if (!x->factor || !y.factor || x->factor % y.factor)
    return false;
  x->factor /= y.factor;
  for (const unknown_t *it = y.unknowns; it < y.unknowns + y.count; ++it) {
    int32_t i = 0;
    while (i < x->count && !(mlirValueEqual(x->unknowns[i].value, it->value) &&
                             x->unknowns[i].dim == it->dim))
      ++i;
    if (i >= x->count)
      return false;
    x->unknowns[i] = x->unknowns[--x->count];
  }
  return true;
}

static bool are_equal(product_t x, product_t y) {
  return divide(&x, y) && x.factor == 1 && !x.count;
}

//===----------------------------------------------------------------------===//
// Following sizes back
//===----------------------------------------------------------------------===//

static bool is_integer(MlirValue value, int64_t *out_number) {
  return tf_value_opcode(value) == TF_OPCODE_CONSTANT &&
         tf_attribute_numbers(tf_op_attribute(tf_defining_op(value), "value"),
                              out_number, 1) == 1;
}

/// Whether `flag` compares something with `number`.
static bool compares(MlirValue flag, tf_relation_t relation, int64_t number) {
  int64_t other;
  return tf_value_opcode(flag) == TF_OPCODE_COMPARE_INTEGERS &&
         tf_comparison_relation(tf_defining_op(flag)) == relation &&
         is_integer(tf_value_operand(flag, 1), &other) && other == number;
}

static bool is_dim(MlirValue value) {
  MlirOperation op = tf_defining_op(value);
  return tf_op_is(op, "tensor.dim") || tf_op_is(op, "memref.dim");
}

/// A narrower cast could change a size.
static bool is_wide_cast(MlirValue value) {
  return tf_value_opcode(value) == TF_OPCODE_INDEX_CAST &&
         (tf_value_type(value) == TF_I64 ||
          tf_value_type(tf_value_operand(value, 0)) == TF_I64);
}

static bool is_natural(MlirValue value, int *budget) {
  int64_t constant;
  if (--*budget < 0)
    return false;
  if (is_wide_cast(value))
    return is_natural(tf_value_operand(value, 0), budget);
  switch (tf_value_opcode(value)) {
  case TF_OPCODE_ADD:
  case TF_OPCODE_MULTIPLY:
  case TF_OPCODE_INTEGER_DIVIDE:
    return is_natural(tf_value_operand(value, 0), budget) &&
           is_natural(tf_value_operand(value, 1), budget);
  case TF_OPCODE_SELECT:
    return is_natural(tf_value_operand(value, 1), budget) &&
           is_natural(tf_value_operand(value, 2), budget);
  default:
    return is_dim(value) || (is_integer(value, &constant) && constant >= 0);
  }
}

static product_t size_of(MlirValue shaped, intptr_t dim, int *budget);
static product_t value_of(MlirValue value, int *budget);

/// The value of a part of an affine.apply's map.
static product_t applied(MlirOperation op, MlirAffineMap map,
                         MlirAffineExpr part, int *budget) {
  if (mlirAffineExprIsAConstant(part))
    return number(mlirAffineConstantExprGetValue(part));
  if (!mlirAffineExprIsABinary(part)) {
    intptr_t operand = mlirAffineExprIsADim(part)
                           ? mlirAffineDimExprGetPosition(part)
                           : mlirAffineMapGetNumDims(map) +
                                 mlirAffineSymbolExprGetPosition(part);
    return value_of(mlirOperationGetOperand(op, operand), budget);
  }
  product_t x = applied(op, map, mlirAffineBinaryOpExprGetLHS(part), budget),
            y = applied(op, map, mlirAffineBinaryOpExprGetRHS(part), budget);
  if (mlirAffineExprIsAMul(part))
    return multiply(x, y);
  return mlirAffineExprIsAFloorDiv(part) && divide(&x, y) ? x : number(0);
}

static product_t value_of(MlirValue value, int *budget) {
  MlirOperation op = tf_defining_op(value);
  int64_t constant;
  tf_opcode_t opcode = tf_value_opcode(value);
  if (--*budget < 0)
    return number(0);
  if (is_integer(value, &constant))
    return number(constant);
  if (is_wide_cast(value))
    return value_of(tf_value_operand(value, 0), budget);
  if (is_dim(value) && is_integer(tf_value_operand(value, 1), &constant))
    return size_of(tf_value_operand(value, 0), constant, budget);
  if (tf_op_is(op, "affine.apply")) {
    MlirAffineMap map = mlirAffineMapAttrGetValue(tf_op_attribute(op, "map"));
    product_t product =
        applied(op, map, mlirAffineMapGetResult(map, 0), budget);
    return product.factor ? product : unknown(value, 0);
  }
  // PyTorch infers a size that is given as -1.
  if (opcode == TF_OPCODE_SELECT &&
      compares(tf_value_operand(value, 0), TF_LESS, 0) &&
      is_natural(tf_value_operand(tf_value_operand(value, 0), 0), budget))
    return value_of(tf_value_operand(value, 2), budget);
  if (opcode != TF_OPCODE_MULTIPLY && opcode != TF_OPCODE_INTEGER_DIVIDE)
    return unknown(value, 0);
  product_t x = value_of(tf_value_operand(value, 0), budget),
            y = value_of(tf_value_operand(value, 1), budget);
  if (opcode == TF_OPCODE_MULTIPLY)
    return multiply(x, y);
  return divide(&x, y) ? x : unknown(value, 0);
}

MlirValue tf_reshape_size(MlirValue result, intptr_t dim) {
  MlirOperation op = tf_defining_op(result);
  MlirOperation sizes = tf_op_is(op, "tensor.reshape")
                            ? tf_defining_op(mlirOperationGetOperand(op, 1))
                            : (MlirOperation){NULL};
  return tf_op_is(sizes, "tensor.from_elements")
             ? mlirOperationGetOperand(sizes, dim)
             : (MlirValue){NULL};
}

/// The operand that gives a dynamic size, if the op lists them. Else null.
static MlirValue listed_size(MlirValue shaped, intptr_t dim) {
  MlirOperation op = tf_defining_op(shaped);
  MlirType type = mlirValueGetType(shaped);
  tf_opcode_t opcode = tf_opcode_of(op);
  if (opcode != TF_OPCODE_SLICE && opcode != TF_OPCODE_EXPAND &&
      !tf_op_is(op, "tensor.empty"))
    return tf_reshape_size(shaped, dim);
  enum { SOURCES, OFFSETS, SIZES, STRIDES, SEGMENT_COUNT };
  int64_t operands[SEGMENT_COUNT] = {[SOURCES] = opcode == TF_OPCODE_EXPAND};
  operands[SIZES] = mlirOperationGetNumOperands(op) - operands[SOURCES];
  if (opcode == TF_OPCODE_SLICE)
    tf_attribute_numbers(tf_op_attribute(op, "operandSegmentSizes"), operands,
                         SEGMENT_COUNT);
  intptr_t place = 0, count = 0;
  for (intptr_t d = mlirShapedTypeGetRank(type); d-- > 0;) {
    count += tf_dim_size(type, d) == TF_DYNAMIC;
    place += tf_dim_size(type, d) == TF_DYNAMIC && d < dim;
  }
  return operands[SIZES] == count
             ? mlirOperationGetOperand(op, operands[SOURCES] +
                                               operands[OFFSETS] + place)
             : (MlirValue){NULL};
}

static product_t size_of_dims(MlirValue shaped, tf_dims_t dims, int *budget) {
  product_t size = number(1);
  for (intptr_t dim = dims.first; dim < dims.first + dims.count; ++dim)
    size = multiply(size, size_of(shaped, dim, budget));
  return size;
}

static product_t size_of(MlirValue shaped, intptr_t dim, int *budget) {
  MlirType type = mlirValueGetType(shaped);
  MlirOperation op = tf_defining_op(shaped);
  if (--*budget < 0 || !mlirShapedTypeHasRank(type) || dim < 0 ||
      dim >= mlirShapedTypeGetRank(type))
    return number(0);
  if (tf_dim_size(type, dim) != TF_DYNAMIC)
    return number(tf_dim_size(type, dim));
  MlirValue listed = listed_size(shaped, dim);
  if (listed.ptr)
    return value_of(listed, budget);
  tf_structured_t structured;
  if (tf_structured_match(op, &structured))
    return size_of(
        mlirOperationGetOperand(op, tf_structured_input_count(&structured) +
                                        mlirOpResultGetResultNumber(shaped)),
        dim, budget);
  int64_t axis = dim;
  if (tf_opcode_of(op) == TF_OPCODE_CONCATENATE)
    tf_attribute_numbers(tf_op_attribute(op, "dim"), &axis, 1);
  if (tf_op_is(op, "tensor.cast") || axis != dim)
    return size_of(mlirOperationGetOperand(op, 0), dim, budget);
  if (tf_opcode_of(op) != TF_OPCODE_COLLAPSE)
    return unknown(shaped, dim);
  int64_t first;
  intptr_t count = tf_attribute_numbers(
      mlirArrayAttrGetElement(tf_op_attribute(op, "reassociation"), dim),
      &first, 1);
  return size_of_dims(mlirOperationGetOperand(op, 0), (tf_dims_t){first, count},
                      budget);
}

static product_t count_along(MlirValue shaped, tf_dims_t dims) {
  return size_of_dims(shaped, dims, &(int){MAX_VISITS});
}

//===----------------------------------------------------------------------===//
// Reshapes and broadcasts
//===----------------------------------------------------------------------===//

/// Finds the least group that starts where `rest` does, and leaves some of it.
static bool find_group(MlirValue result, tf_regrouping_t rest,
                       tf_regrouping_t *out_group) {
  *out_group = rest;
  tf_dims_t *from = &out_group->source, *to = &out_group->result;
  for (from->count = 1; from->count < rest.source.count; ++from->count) {
    product_t size = count_along(tf_value_operand(result, 0), *from);
    for (to->count = 1; to->count < rest.result.count; ++to->count)
      if (are_equal(size, count_along(result, *to)))
        return true;
  }
  return false;
}

static tf_dims_t all_dims(MlirValue shaped) {
  return (tf_dims_t){0, mlirShapedTypeGetRank(mlirValueGetType(shaped))};
}

static tf_dims_t after(tf_dims_t dims, tf_dims_t first) {
  return (tf_dims_t){dims.first + first.count, dims.count - first.count};
}

intptr_t tf_reshape_groups(MlirValue result,
                           tf_regrouping_t out_groups[TF_MAX_LOOPS]) {
  MlirValue source = tf_value_operand(result, 0);
  const tf_regrouping_t whole = {all_dims(source), all_dims(result)};
  tf_regrouping_t rest = whole;
  intptr_t count = 0;
  for (; find_group(result, rest, &out_groups[count]); ++count)
    rest = (tf_regrouping_t){after(rest.source, out_groups[count].source),
                             after(rest.result, out_groups[count].result)};
  // Numbers that disagree can only be those of an empty tensor.
  product_t x = count_along(source, rest.source),
            y = count_along(result, rest.result);
  if (!x.count && !y.count && !are_equal(x, y)) {
    count = 0;
    rest = whole;
  }
  out_groups[count] = rest;
  return count + 1;
}

static product_t extent_of(const tf_structured_t *op, int64_t loop) {
  for (intptr_t i = mlirOperationGetNumOperands(op->op); i-- > 0;) {
    MlirAffineMap map = tf_structured_map(op, i);
    for (intptr_t dim = mlirAffineMapGetNumResults(map); dim-- > 0;) {
      MlirAffineExpr index = mlirAffineMapGetResult(map, dim);
      if (mlirAffineExprIsADim(index) &&
          mlirAffineDimExprGetPosition(index) == loop)
        return count_along(mlirOperationGetOperand(op->op, i),
                           (tf_dims_t){dim, 1});
    }
  }
  return number(0);
}

tf_walk_t tf_load_walk(MlirValue load, intptr_t dim, int64_t *out_loop) {
  MlirValue index = tf_value_operand(load, 1 + dim), tested = {NULL};
  int64_t constant;
  if (is_integer(index, &constant))
    return constant ? TF_WALK_UNKNOWN : TF_WALK_STAYS;
  if (tf_value_opcode(index) == TF_OPCODE_SELECT &&
      compares(tf_value_operand(index, 0), TF_EQUAL, 1) &&
      is_integer(tf_value_operand(index, 1), &constant) && !constant) {
    tested = tf_value_operand(tf_value_operand(index, 0), 0);
    index = tf_value_operand(index, 2);
  }
  MlirOperation op = tf_defining_op(index);
  tf_structured_t parent;
  if (tf_opcode_of(op) != TF_OPCODE_LOOP_INDEX ||
      !tf_structured_match(mlirOperationGetParentOperation(op), &parent) ||
      tf_attribute_numbers(tf_op_attribute(op, "dim"), out_loop, 1) != 1)
    return TF_WALK_UNKNOWN;
  product_t size = count_along(tf_value_operand(load, 0), (tf_dims_t){dim, 1});
  if (tested.ptr && !are_equal(size, value_of(tested, &(int){MAX_VISITS})))
    return TF_WALK_UNKNOWN;
  if (are_equal(size, extent_of(&parent, *out_loop)))
    return TF_WALK_FOLLOWS;
  return tested.ptr ? TF_WALK_MAY_FOLLOW : TF_WALK_UNKNOWN;
}
