//===- Element.c - Following one element through a program ----------------===//

#include "MLIR/Match/Element.h"

#include "MLIR/Match/Shape.h"
#include "MLIR/Match/View.h"
#include "MLIR/Support/Shim.h"
#include "MLIR/Support/Types.h"

/// Bounds on the search, which keep the passes linear.
enum { MAX_STEPS = 32, MAX_USES = 64, MAX_VISITS = 48, MAX_TABLE = 32 };

static bool is_shaped(MlirValue value) {
  return mlirTypeIsAShaped(mlirValueGetType(value));
}

static intptr_t rank_of(MlirValue value) {
  return is_shaped(value) ? mlirShapedTypeGetRank(mlirValueGetType(value)) : 0;
}

static MlirContext context_of(MlirValue value) {
  return mlirTypeGetContext(mlirValueGetType(value));
}

static bool can_follow(MlirValue value) {
  return !is_shaped(value) ||
         (mlirShapedTypeHasRank(mlirValueGetType(value)) &&
          rank_of(value) <= TF_MAX_LOOPS && !tf_check_storage(value));
}

static tf_loop_set_t loops_of(const tf_loops_t *loops, MlirAffineMap map) {
  tf_loop_set_t set = 0;
  for (intptr_t i = map.ptr ? mlirAffineMapGetNumResults(map) : 0; i-- > 0;) {
    tf_index_sum_t index = tf_index_at(loops, map, i);
    set |= tf_index_loops(loops, &index);
  }
  return set;
}

static MlirAffineMap unknown_map(const tf_loops_t *loops, tf_element_t like,
                                 intptr_t rank) {
  tf_index_sum_t indices[TF_MAX_LOOPS];
  tf_loop_set_t set = loops_of(loops, like.map);
  for (intptr_t i = 0; i < rank; ++i)
    indices[i] = tf_index_unknown(loops, set);
  return tf_index_map(context_of(like.value), loops, indices, rank);
}

static tf_element_t element_at(const tf_loops_t *loops, MlirValue value,
                               const tf_index_sum_t *indices) {
  return (tf_element_t){
      value, tf_index_map(context_of(value), loops, indices, rank_of(value)),
      false};
}

tf_element_t tf_element_somewhere(const tf_loops_t *loops, MlirValue value,
                                  tf_element_t like) {
  return (tf_element_t){value,
                        is_shaped(value)
                            ? unknown_map(loops, like, rank_of(value))
                            : (MlirAffineMap){0},
                        like.is_padded};
}

static void read_indices(const tf_loops_t *loops, MlirAffineMap map,
                         tf_index_sum_t out_indices[TF_MAX_LOOPS]) {
  for (intptr_t i = mlirAffineMapGetNumResults(map); i-- > 0;)
    out_indices[i] = tf_index_at(loops, map, i);
}

tf_element_t tf_element_with_index(const tf_loops_t *loops,
                                   tf_element_t element, MlirValue value,
                                   intptr_t dim, const tf_index_sum_t *index) {
  tf_index_sum_t indices[TF_MAX_LOOPS];
  read_indices(loops, element.map, indices);
  indices[dim] = *index;
  return element_at(loops, value, indices);
}

bool tf_element_is_addressable(tf_element_t element) {
  if (!is_shaped(element.value))
    return !element.map.ptr;
  return mlirAffineMapGetNumSymbols(element.map) == 0;
}

static MlirBlock block_of(MlirValue value) {
  return mlirValueIsABlockArgument(value)
             ? mlirBlockArgumentGetOwner(value)
             : mlirOperationGetBlock(mlirOpResultGetOwner(value));
}

/// `value` as an op in `block` sees it, at the point `map`.
static tf_element_t used_in(MlirBlock block, MlirValue value,
                            MlirAffineMap map) {
  bool is_inside = mlirBlockEqual(block_of(value), block);
  return (tf_element_t){value, is_inside ? map : (MlirAffineMap){0}, false};
}

tf_element_t tf_element_operand(tf_element_t element, intptr_t operand) {
  MlirValue value = tf_value_operand(element.value, operand);
  tf_element_t next = {value, {0}, false};
  if (!is_shaped(element.value))
    next = used_in(block_of(element.value), value, element.map);
  else if (is_shaped(value))
    next.map = element.map;
  next.is_padded = element.is_padded;
  return next;
}

//===----------------------------------------------------------------------===//
// Into and out of bodies
//===----------------------------------------------------------------------===//

tf_element_t tf_element_of_operand(const tf_loops_t *loops,
                                   const tf_structured_t *op, intptr_t operand,
                                   MlirAffineMap map) {
  tf_element_t element = {.value = mlirOperationGetOperand(op->op, operand)};
  if (!is_shaped(element.value))
    return element;
  element.map = tf_structured_map(op, operand);
  if (mlirAffineMapIsIdentity(map))
    return element;
  tf_index_sum_t indices[TF_MAX_LOOPS];
  for (intptr_t i = mlirAffineMapGetNumResults(element.map); i-- > 0;)
    indices[i] =
        tf_index_read(loops, mlirAffineMapGetResult(element.map, i), map);
  return element_at(loops, element.value, indices);
}

static bool leave_body(const tf_loops_t *loops, tf_element_t *element) {
  tf_structured_t op;
  if (!element->map.ptr || is_shaped(element->value) ||
      !tf_structured_match(
          mlirBlockGetParentOperation(block_of(element->value)), &op))
    return false;
  intptr_t operand = tf_structured_operand_of(&op, element->value);
  if (operand >= tf_structured_input_count(&op) ||
      !can_follow(mlirOperationGetOperand(op.op, operand)))
    return false;
  tf_element_t next = tf_element_of_operand(loops, &op, operand, element->map);
  // Only a permutation keeps the bounds that padding lies beyond.
  if (element->is_padded &&
      !mlirAffineMapIsPermutation(tf_structured_map(&op, operand)))
    next = tf_element_somewhere(loops, next.value, next);
  next.is_padded = element->is_padded;
  *element = next;
  return true;
}

/// An op's loops, at the point that writes one element of an output.
typedef struct point {
  tf_loops_t loops;
  tf_index_sum_t indices[TF_MAX_LOOPS];
  /// Their indices are left at 0.
  tf_loop_set_t reduced;
} point_t;

static bool find_point(const tf_loops_t *loops, const tf_structured_t *op,
                       intptr_t output, MlirAffineMap at, point_t *out_point) {
  if (!tf_structured_loops(op, &out_point->loops) ||
      !tf_structured_access(op, output).is_plain)
    return false;
  out_point->reduced = TF_LOOP_BIT(out_point->loops.count) - 1;
  memset(out_point->indices, 0,
         (size_t)out_point->loops.count * sizeof *out_point->indices);
  MlirAffineMap map = tf_structured_map(op, output);
  for (intptr_t dim = mlirAffineMapGetNumResults(map); dim-- > 0;) {
    MlirAffineExpr index = mlirAffineMapGetResult(map, dim);
    if (!mlirAffineExprIsADim(index)) {
      if (tf_dim_size(mlirValueGetType(mlirOperationGetOperand(op->op, output)),
                      dim) != 1)
        return false;
      continue;
    }
    intptr_t loop = mlirAffineDimExprGetPosition(index);
    out_point->indices[loop] = tf_index_at(loops, at, dim);
    out_point->reduced &= ~TF_LOOP_BIT(loop);
  }
  return true;
}

/// Steps to what the body yields for `output`, unless that is a reduction.
static bool enter_body(const tf_loops_t *loops, const tf_structured_t *op,
                       intptr_t output, tf_element_t *element) {
  point_t point;
  if (!mlirOpOperandIsNull(
          mlirValueGetFirstUse(mlirBlockGetArgument(op->body, output))) ||
      !find_point(loops, op, output, element->map, &point) ||
      tf_loops_product(&point.loops, point.reduced) != 1)
    return false;
  MlirValue yielded = mlirOperationGetOperand(
      mlirBlockGetTerminator(op->body), output - tf_structured_input_count(op));
  tf_element_t next = used_in(op->body, yielded,
                              tf_index_map(context_of(yielded), loops,
                                           point.indices, point.loops.count));
  next.is_padded = element->is_padded;
  *element = next;
  return !is_shaped(yielded);
}

static intptr_t output_of(const tf_structured_t *op, MlirValue result) {
  return tf_structured_input_count(op) + mlirOpResultGetResultNumber(result);
}

bool tf_element_enter_reduction(const tf_loops_t *loops, tf_element_t result,
                                const tf_index_sum_t *along,
                                tf_structured_t *out_op, MlirAffineMap *out_map,
                                int64_t *out_extent) {
  point_t point;
  if (result.is_padded ||
      !tf_structured_match(tf_defining_op(result.value), out_op) ||
      !find_point(loops, out_op, output_of(out_op, result.value), result.map,
                  &point))
    return false;
  tf_index_sum_t rest = *along;
  tf_loop_set_t left = point.reduced;
  for (int32_t loop = point.loops.count; loop-- > 0;) {
    if (!(left & TF_LOOP_BIT(loop)) || point.loops.extents[loop] == 1)
      continue;
    left &= ~TF_LOOP_BIT(loop);
    point.indices[loop] =
        tf_loops_product(&point.loops, left) == 1
            ? rest
            : tf_index_divide(loops, &rest, point.loops.extents[loop]);
  }
  *out_map = tf_index_map(context_of(result.value), loops, point.indices,
                          point.loops.count);
  *out_extent = tf_loops_product(&point.loops, point.reduced);
  return mlirAffineMapGetNumSymbols(*out_map) == 0;
}

//===----------------------------------------------------------------------===//
// Between bodies
//===----------------------------------------------------------------------===//

/// Finds the one use that writes `buffer`. Returns false if another might.
static bool find_write(MlirValue buffer, int *budget, MlirOpOperand *write) {
  for (MlirOpOperand use = mlirValueGetFirstUse(buffer);
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    tf_structured_t structured;
    if (--*budget < 0)
      return false;
    if (tf_structured_match(user, &structured)) {
      if (mlirOpOperandGetOperandNumber(use) <
          tf_structured_input_count(&structured))
        continue;
      if (write->ptr)
        return false;
      *write = use;
    } else if (tf_opcode_is_view(tf_opcode_of(user))) {
      if (mlirOperationGetNumResults(user) != 1 ||
          !find_write(mlirOperationGetResult(user, 0), budget, write))
        return false;
    } else if (!tf_op_is(user, "memref.dealloc") &&
               !tf_op_is(user, "memref.dim")) {
      return false;
    }
  }
  return true;
}

/// A temporary buffer has its elements from the one op that fills it.
static bool enter_writer(const tf_loops_t *loops, tf_element_t *element) {
  int budget = MAX_USES;
  MlirOpOperand write = {0};
  tf_structured_t writer;
  if (!find_write(element->value, &budget, &write) || !write.ptr ||
      !tf_structured_match(mlirOpOperandGetOwner(write), &writer))
    return false;
  MlirValue written = mlirOpOperandGetValue(write);
  if (!can_follow(written))
    return false;
  if (!mlirValueEqual(written, element->value))
    *element = tf_element_somewhere(loops, written, *element);
  return enter_body(loops, &writer, mlirOpOperandGetOperandNumber(write),
                    element);
}

static bool is_zero(const tf_loops_t *loops, tf_element_t element) {
  double value;
  return tf_element_is_literal(loops, element, &value) && value == 0;
}

/// Whether the op puts nothing but zeros around its first operand.
static bool pads_with_zeros(const tf_loops_t *loops, tf_element_t element) {
  MlirOperation op = tf_defining_op(element.value);
  if (mlirOperationGetNumRegions(op) == 1) {
    MlirOperation yield = mlirBlockGetTerminator(
        mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)));
    return is_zero(loops,
                   (tf_element_t){.value = mlirOperationGetOperand(yield, 0)});
  }
  // A chain of insertions is not worth following.
  element.value = mlirOperationGetOperand(op, 1);
  return tf_value_opcode(element.value) != TF_OPCODE_INSERT_SLICE &&
         is_zero(loops, element);
}

static bool leave_view(const tf_loops_t *loops, tf_opcode_t opcode,
                       tf_element_t *element) {
  MlirValue source = tf_value_operand(element->value, 0);
  bool pads = !tf_opcode_is_view(opcode);
  if (!can_follow(source) || (pads && !pads_with_zeros(loops, *element)))
    return false;
  tf_index_sum_t indices[TF_MAX_LOOPS], moved[TF_MAX_LOOPS];
  bool is_exact = !element->is_padded && is_shaped(source) &&
                  is_shaped(element->value) && element->map.ptr;
  if (is_exact)
    read_indices(loops, element->map, indices);
  bool is_padded = element->is_padded || pads;
  *element =
      is_exact && tf_indices_in_source(loops, element->value, indices, moved)
          ? element_at(loops, source, moved)
          : tf_element_somewhere(loops, source, *element);
  element->is_padded = is_padded;
  return true;
}

static tf_index_sum_t index_of(const tf_loops_t *loops, tf_element_t element,
                               int *budget);

static bool leave_load(const tf_loops_t *loops, tf_element_t *element,
                       int *budget) {
  MlirValue source = tf_value_operand(element->value, 0);
  if (!can_follow(source) || element->is_padded || is_shaped(element->value))
    return false;
  tf_index_sum_t indices[TF_MAX_LOOPS];
  int64_t loop;
  for (intptr_t i = rank_of(source); i-- > 0;)
    indices[i] =
        element->map.ptr &&
                tf_load_walk(element->value, i, &loop) == TF_WALK_FOLLOWS
            ? tf_index_at(loops, element->map, loop)
            : index_of(loops, tf_element_operand(*element, i + 1), budget);
  *element = element_at(loops, source, indices);
  return true;
}

/// `budget` bounds the indices of loads, which may be loaded in turn.
static bool step(const tf_loops_t *loops, tf_element_t *element, int *budget) {
  MlirOperation op = tf_defining_op(element->value);
  tf_opcode_t opcode = tf_opcode_of(op);
  tf_element_t next = *element;
  tf_structured_t structured;
  bool has_moved;
  if (!op.ptr)
    has_moved = leave_body(loops, &next);
  else if (opcode == TF_OPCODE_LOAD)
    has_moved = leave_load(loops, &next, budget);
  else if (opcode == TF_OPCODE_ALLOCATE)
    has_moved = enter_writer(loops, &next);
  else if (tf_opcode_is_view(opcode) || opcode == TF_OPCODE_PAD ||
           opcode == TF_OPCODE_INSERT_SLICE)
    has_moved = leave_view(loops, opcode, &next);
  else
    has_moved = !opcode && tf_structured_match(op, &structured) &&
                enter_body(loops, &structured,
                           output_of(&structured, next.value), &next);
  if (has_moved)
    *element = next;
  return has_moved;
}

static tf_opcode_t resolve(const tf_loops_t *loops, tf_element_t *element,
                           int *budget) {
  for (int steps = 0; steps < MAX_STEPS && step(loops, element, budget);)
    ++steps;
  return tf_value_opcode(element->value);
}

bool tf_element_step(const tf_loops_t *loops, tf_element_t *element) {
  return step(loops, element, &(int){MAX_VISITS});
}

tf_opcode_t tf_element_resolve(const tf_loops_t *loops, tf_element_t *element) {
  return resolve(loops, element, &(int){MAX_VISITS});
}

tf_element_t tf_element_source(const tf_loops_t *loops, tf_element_t element) {
  tf_element_t source = element;
  for (int steps = 0; steps < MAX_STEPS && tf_element_step(loops, &element);
       ++steps)
    if (tf_element_is_addressable(element))
      source = element;
  return source;
}

//===----------------------------------------------------------------------===//
// What an element is
//===----------------------------------------------------------------------===//

static bool read_number(MlirAttribute attribute, double *out_value) {
  if (mlirAttributeIsADenseElements(attribute) &&
      mlirDenseElementsAttrIsSplat(attribute))
    attribute = mlirDenseElementsAttrGetSplatValue(attribute);
  int64_t integer;
  if (mlirAttributeIsAFloat(attribute))
    *out_value = mlirFloatAttrGetValueDouble(attribute);
  else if (mlirAttributeIsABool(attribute))
    *out_value = mlirBoolAttrGetValue(attribute);
  else if (mlirAttributeIsAInteger(attribute) &&
           tf_attribute_numbers(attribute, &integer, 1) == 1)
    *out_value = (double)integer;
  else
    return false;
  return true;
}

static MlirAttribute attribute_of(tf_element_t element, const char *name) {
  return tf_op_attribute(tf_defining_op(element.value), name);
}

bool tf_element_is_literal(const tf_loops_t *loops, tf_element_t element,
                           double *out_value) {
  return tf_element_resolve(loops, &element) == TF_OPCODE_CONSTANT &&
         read_number(attribute_of(element, "value"), out_value) &&
         (!element.is_padded || *out_value == 0);
}

/// An integer of a resource, which is how torch-mlir writes a tensor's value.
static bool read_resource(MlirAttribute table, int64_t index,
                          int64_t *out_value) {
  MlirStringRef blob = tf_shim_resource_data(table);
  tf_type_t type = tf_type_of(tf_element_type(mlirAttributeGetType(table)));
  int64_t bytes =
      tf_type_is_integer(type) ? tf_type_bits(type) / TF_BITS_PER_BYTE : 0;
  if (!blob.data || !bytes ||
      (int64_t)blob.length != bytes * mlirElementsAttrGetNumElements(table))
    return false;
  const char *first = blob.data + index * bytes;
  *out_value = (uint8_t)first[bytes - 1] > INT8_MAX ? -1 : 0;
  while (bytes-- > 0)
    *out_value = *out_value * (UINT8_MAX + 1) + (uint8_t)first[bytes];
  return true;
}

/// `values[along]`, if each digit of `along` moves through them in even steps.
static bool sum_digits(const tf_loops_t *loops, const int64_t *values,
                       int64_t count, tf_index_sum_t along,
                       tf_index_sum_t *out_index) {
  *out_index = (tf_index_sum_t){.offset = values[0]};
  for (int64_t weight = 1, base; weight < count; weight *= base) {
    int64_t step = values[weight] - values[0];
    for (base = 2; base * weight < count &&
                   values[base * weight] == values[0] + base * step;)
      ++base;
    for (int64_t i = 0; i < count; ++i)
      if (values[i] !=
          values[i - i / weight % base * weight] + i / weight % base * step)
        return false;
    tf_index_sum_t digit =
        base * weight < count ? tf_index_divide(loops, &along, base) : along;
    tf_index_add(loops, out_index, &digit, step);
  }
  return true;
}

/// Reads a constant integer, or a short table of them that sum_digits takes.
static bool read_table(const tf_loops_t *loops, tf_element_t element,
                       tf_index_sum_t *out_index) {
  MlirAttribute table = attribute_of(element, "value");
  if (mlirAttributeIsADenseElements(table) &&
      mlirDenseElementsAttrIsSplat(table))
    table = mlirDenseElementsAttrGetSplatValue(table);
  int64_t values[MAX_TABLE] = {0}, count = 1;
  tf_index_sum_t along = {0};
  bool is_resource = mlirAttributeIsADenseResourceElements(table);
  if (is_resource || mlirAttributeIsADenseIntElements(table)) {
    intptr_t rank = rank_of(element.value), dim = 0;
    count = mlirElementsAttrGetNumElements(table);
    while (dim < rank &&
           tf_dim_size(mlirValueGetType(element.value), dim) != count)
      ++dim;
    if (dim == rank || count > MAX_TABLE)
      return false;
    along = tf_index_at(loops, element.map, dim);
    for (uint64_t at[TF_MAX_LOOPS] = {0}; at[dim] < (uint64_t)count; ++at[dim])
      if (is_resource
              ? !read_resource(table, (int64_t)at[dim], &values[at[dim]])
              : tf_attribute_numbers(mlirElementsAttrGetValue(table, rank, at),
                                     &values[at[dim]], 1) != 1)
        return false;
  } else if (tf_attribute_numbers(table, values, 1) != 1) {
    return false;
  }
  for (int64_t i = 0; i < count; ++i)
    if (values[i] != (int32_t)values[i])
      return false;
  return sum_digits(loops, values, count, along, out_index);
}

/// Applies an op of two operands to `x`. Returns false if the result is no sum.
static bool apply(const tf_loops_t *loops, tf_opcode_t opcode,
                  tf_index_sum_t *x, tf_index_sum_t y) {
  if (opcode == TF_OPCODE_ADD || opcode == TF_OPCODE_SUBTRACT) {
    tf_index_add(loops, x, &y, opcode == TF_OPCODE_ADD ? 1 : -1);
    return true;
  }
  tf_index_sum_t other = *x;
  if (opcode == TF_OPCODE_MULTIPLY && tf_index_is_constant(x)) {
    other = y;
    y = *x;
  }
  if (!tf_index_is_constant(&y))
    return false;
  if (opcode == TF_OPCODE_MULTIPLY) {
    *x = (tf_index_sum_t){0};
    tf_index_add(loops, x, &other, y.offset);
    return true;
  }
  if (tf_index_range(loops, x).least < 0)
    return false;
  other = tf_index_divide(loops, x, y.offset);
  if (opcode == TF_OPCODE_REMAINDER)
    *x = other;
  return true;
}

/// Whether an index of a program's loops cannot wrap in the value's type.
static bool holds_index(MlirValue value) {
  tf_type_t type = tf_value_type(value);
  return mlirTypeIsAIndex(tf_element_type(mlirValueGetType(value))) ||
         (tf_type_is_integer(type) && tf_type_bits(type) >= 32);
}

static tf_index_sum_t index_of(const tf_loops_t *loops, tf_element_t element,
                               int *budget) {
  tf_opcode_t opcode =
      --*budget < 0 ? TF_OPCODE_UNKNOWN : resolve(loops, &element, budget);
  tf_index_sum_t index;
  int64_t loop;
  if (element.is_padded)
    return tf_index_unknown(loops, TF_LOOP_BIT(loops->count) - 1);
  if (opcode == TF_OPCODE_CONSTANT && read_table(loops, element, &index))
    return index;
  if (opcode == TF_OPCODE_LOOP_INDEX && element.map.ptr &&
      tf_attribute_numbers(attribute_of(element, "dim"), &loop, 1) == 1)
    return tf_index_at(loops, element.map, loop);
  if (!tf_opcode_is_elementwise(opcode))
    return tf_index_unknown(loops, loops_of(loops, element.map));
  tf_index_sum_t operands[2] = {0};
  tf_loop_set_t varying = 0;
  for (intptr_t i = mlirOperationGetNumOperands(tf_defining_op(element.value));
       i-- > 0;) {
    operands[i > 0] = index_of(loops, tf_element_operand(element, i), budget);
    varying |= tf_index_loops(loops, &operands[i > 0]);
  }
  bool is_binary = opcode == TF_OPCODE_ADD || opcode == TF_OPCODE_SUBTRACT ||
                   opcode == TF_OPCODE_MULTIPLY ||
                   opcode == TF_OPCODE_REMAINDER ||
                   opcode == TF_OPCODE_INTEGER_DIVIDE;
  bool is_cast = opcode == TF_OPCODE_INDEX_CAST || opcode == TF_OPCODE_EXTEND ||
                 opcode == TF_OPCODE_TRUNCATE;
  if (!is_cast && !(is_binary && apply(loops, opcode, operands, operands[1])))
    return tf_index_unknown(loops, varying);
  tf_range_t range = tf_index_range(loops, operands);
  return holds_index(element.value) ||
                 (tf_type_holds(tf_value_type(element.value), TF_I8) &&
                  range.least >= 0 && range.most <= INT8_MAX)
             ? operands[0]
             : tf_index_unknown(loops, varying);
}

tf_index_sum_t tf_element_index(const tf_loops_t *loops, tf_element_t element) {
  return index_of(loops, element, &(int){MAX_VISITS});
}

static void add_run(tf_variation_t *variation, int loop, int64_t run) {
  variation->runs[loop] = tf_gcd(variation->runs[loop], run);
  variation->loops |= TF_LOOP_BIT(loop);
}

static void add_index(const tf_loops_t *loops, const tf_index_sum_t *index,
                      tf_variation_t *variation) {
  for (int32_t i = 0; i < index->count; ++i)
    add_run(variation, index->terms[i].loop, index->terms[i].divisor);
  for (int loop = 0; loop < loops->count; ++loop)
    if (index->unknown & TF_LOOP_BIT(loop))
      add_run(variation, loop, 1);
}

static void add_variation(const tf_loops_t *loops, tf_element_t element,
                          int *budget, tf_variation_t *variation) {
  // Where padding begins is not kept beyond it.
  tf_element_t resolved = element;
  tf_opcode_t opcode =
      --*budget < 0 ? TF_OPCODE_UNKNOWN : resolve(loops, &resolved, budget);
  if (resolved.is_padded)
    opcode = TF_OPCODE_UNKNOWN;
  else
    element = resolved;
  double literal;
  if (opcode == TF_OPCODE_CONSTANT &&
      read_number(attribute_of(element, "value"), &literal))
    return;
  if (opcode == TF_OPCODE_LOOP_INDEX) {
    tf_index_sum_t index = tf_element_index(loops, element);
    add_index(loops, &index, variation);
  } else if (tf_opcode_is_elementwise(opcode)) {
    for (intptr_t i =
             mlirOperationGetNumOperands(tf_defining_op(element.value));
         i-- > 0;)
      add_variation(loops, tf_element_operand(element, i), budget, variation);
  } else if (element.map.ptr) {
    for (intptr_t i = mlirAffineMapGetNumResults(element.map); i-- > 0;) {
      tf_index_sum_t index = tf_index_at(loops, element.map, i);
      add_index(loops, &index, variation);
    }
  }
}

tf_variation_t tf_element_variation(const tf_loops_t *loops,
                                    tf_element_t element) {
  tf_variation_t variation = {0};
  add_variation(loops, element, &(int){MAX_VISITS}, &variation);
  return variation;
}
