//===- Formula.c - Evaluating and comparing elements ----------------------===//

#include "MLIR/Match/Formula.h"

#include <float.h>
#include <math.h>

enum { MAX_VISITS = 128 };

// NaN stands for a value that is not known.

typedef struct evaluator {
  const tf_loops_t *loops;
  const tf_region_t *region;
  int budget;
} evaluator_t;

static double truth(bool always, bool never) {
  return always ? 1 : never ? 0 : NAN;
}

/// Whether a number in `range` has the relation to 0.
static double relate(tf_relation_t relation, tf_range_t range) {
  double least = range.least, most = range.most;
  switch (relation) {
  case TF_EQUAL:
    return truth(least == 0 && most == 0, least > 0 || most < 0);
  case TF_NOT_EQUAL:
    return 1 - relate(TF_EQUAL, range);
  case TF_LESS:
    return truth(most < 0, least >= 0);
  case TF_AT_MOST:
    return truth(most <= 0, least > 0);
  case TF_GREATER:
    return 1 - relate(TF_AT_MOST, range);
  case TF_AT_LEAST:
    return 1 - relate(TF_LESS, range);
  default:
    return NAN;
  }
}

static tf_range_t range_of(const evaluator_t *evaluator,
                           const tf_index_sum_t *index) {
  tf_range_t range = tf_index_range(evaluator->loops, index);
  const tf_region_t *region = evaluator->region;
  for (int sign = -1; region && sign <= 1; sign += 2) {
    tf_index_sum_t rest = *index;
    tf_index_add(evaluator->loops, &rest, &region->index, -sign);
    tf_range_t other = tf_index_range(evaluator->loops, &rest);
    other.least += sign > 0 ? region->range.least : -region->range.most;
    other.most += sign > 0 ? region->range.most : -region->range.least;
    range = (tf_range_t){tf_greater(range.least, other.least),
                         tf_lesser(range.most, other.most)};
  }
  return range;
}

static double compare_indices(const evaluator_t *evaluator,
                              tf_element_t comparison) {
  const tf_loops_t *loops = evaluator->loops;
  MlirOperation op = tf_defining_op(comparison.value);
  tf_index_sum_t x = tf_element_index(loops, tf_element_operand(comparison, 0)),
                 y = tf_element_index(loops, tf_element_operand(comparison, 1));
  if (tf_comparison_is_unsigned(op) && (tf_index_range(loops, &x).least < 0 ||
                                        tf_index_range(loops, &y).least < 0))
    return NAN;
  tf_index_add(loops, &x, &y, -1);
  return relate(tf_comparison_relation(op), range_of(evaluator, &x));
}

static double compare(const evaluator_t *evaluator, tf_element_t comparison,
                      double x, double y) {
  MlirOperation op = tf_defining_op(comparison.value);
  tf_relation_t relation = tf_comparison_relation(op);
  bool is_integer = tf_opcode_of(op) == TF_OPCODE_COMPARE_INTEGERS;
  if (isnan(x) || isnan(y) ||
      (is_integer && relation != TF_EQUAL && relation != TF_NOT_EQUAL))
    return is_integer ? compare_indices(evaluator, comparison) : NAN;
  double sign = (x > y) - (x < y);
  return relate(relation, (tf_range_t){sign, sign});
}

static double apply_to_flags(tf_opcode_t opcode, double x, double y) {
  if (opcode == TF_OPCODE_AND)
    return truth(x == 1 && y == 1, x == 0 || y == 0);
  if (opcode == TF_OPCODE_OR)
    return truth(x == 1 || y == 1, x == 0 && y == 0);
  return opcode == TF_OPCODE_XOR ? fabs(x - y) : NAN;
}

static double apply_to_floats(tf_opcode_t opcode, double x, double y) {
  switch (opcode) {
  case TF_OPCODE_TRUNCATE:
    return x;
  case TF_OPCODE_ADD:
    return x == -INFINITY || y == -INFINITY ? -INFINITY : x + y;
  case TF_OPCODE_SUBTRACT:
    return x - y;
  case TF_OPCODE_MULTIPLY:
    return x * y;
  case TF_OPCODE_DIVIDE:
    return y == 0 ? NAN : x / y;
  case TF_OPCODE_NEGATE:
    return -x;
  case TF_OPCODE_SQRT:
    return sqrt(x);
  case TF_OPCODE_RSQRT:
    return x > 0 ? 1 / sqrt(x) : NAN;
  default:
    return NAN;
  }
}

static double evaluate(evaluator_t *evaluator, tf_element_t element) {
  const tf_loops_t *loops = evaluator->loops;
  if (--evaluator->budget < 0)
    return NAN;
  tf_opcode_t opcode = tf_element_resolve(loops, &element);
  double x = NAN;
  if (!tf_opcode_is_elementwise(opcode) || element.is_padded)
    return tf_element_is_literal(loops, element, &x) ? x : NAN;
  intptr_t count = mlirOperationGetNumOperands(tf_defining_op(element.value));
  if (count == 0 || opcode == TF_OPCODE_OTHER_ELEMENTWISE)
    return NAN;
  x = evaluate(evaluator, tf_element_operand(element, 0));
  if (opcode == TF_OPCODE_SELECT && !isnan(x))
    return evaluate(evaluator, tf_element_operand(element, x != 0 ? 1 : 2));
  double y =
      count > 1 ? evaluate(evaluator, tf_element_operand(element, 1)) : NAN;
  bool is_flag = tf_value_type(tf_value_operand(element.value, 0)) == TF_I1;
  tf_type_t type = tf_value_type(element.value);
  switch (opcode) {
  case TF_OPCODE_SELECT:
    return y == evaluate(evaluator, tf_element_operand(element, 2)) ? y : NAN;
  case TF_OPCODE_EXTEND:
  case TF_OPCODE_SIGNED_TO_FLOAT:
    return is_flag ? -x : x;
  case TF_OPCODE_ZERO_EXTEND:
  case TF_OPCODE_UNSIGNED_TO_FLOAT:
    return x >= 0 ? x : NAN;
  case TF_OPCODE_COMPARE_INTEGERS:
  case TF_OPCODE_COMPARE_FLOATS:
    return compare(evaluator, element, x, y);
  default:
    if (is_flag)
      return apply_to_flags(opcode, x, y);
    x = type && !tf_type_is_integer(type) ? apply_to_floats(opcode, x, y) : NAN;
    return type == TF_F32 && fabs(x) <= FLT_MAX ? (float)x : x;
  }
}

bool tf_element_evaluate(const tf_loops_t *loops, tf_element_t element,
                         const tf_region_t *region, double *out_value) {
  *out_value = evaluate(&(evaluator_t){loops, region, MAX_VISITS}, element);
  return !isnan(*out_value);
}

/// One map can be spelt in several ways where a loop has one value.
static bool is_same_place(const tf_loops_t *loops, MlirAffineMap a,
                          MlirAffineMap b) {
  if (!a.ptr || !b.ptr)
    return a.ptr == b.ptr;
  for (intptr_t i = mlirAffineMapGetNumResults(a); i-- > 0;) {
    tf_index_sum_t x = tf_index_at(loops, a, i), y = tf_index_at(loops, b, i);
    tf_index_add(loops, &x, &y, -1);
    if (!tf_index_is_constant(&x) || x.offset)
      return false;
  }
  return true;
}

static bool are_equal(const tf_loops_t *loops, tf_element_t a, tf_element_t b,
                      int *budget) {
  if (--*budget < 0)
    return false;
  tf_opcode_t opcode = tf_element_resolve(loops, &a);
  if (opcode != tf_element_resolve(loops, &b) || a.is_padded != b.is_padded)
    return false;
  if (mlirValueEqual(a.value, b.value) && is_same_place(loops, a.map, b.map))
    return true;
  double x, y;
  if (opcode == TF_OPCODE_CONSTANT)
    return tf_element_is_literal(loops, a, &x) &&
           tf_element_is_literal(loops, b, &y) && x == y;
  if (opcode == TF_OPCODE_LOOP_INDEX) {
    tf_index_sum_t i = tf_element_index(loops, a),
                   j = tf_element_index(loops, b);
    tf_index_add(loops, &i, &j, -1);
    return tf_index_is_constant(&i) && !i.offset;
  }
  // Fusion may have copied a formula into each of its users.
  MlirOperation p = tf_defining_op(a.value), q = tf_defining_op(b.value);
  if (!tf_opcode_is_elementwise(opcode) || tf_op_is(p, "affine.apply") ||
      !mlirIdentifierEqual(mlirOperationGetName(p), mlirOperationGetName(q)) ||
      tf_value_type(a.value) != tf_value_type(b.value) ||
      mlirOperationGetNumResults(p) != 1 ||
      tf_op_predicate(p) != tf_op_predicate(q))
    return false;
  for (intptr_t i = mlirOperationGetNumOperands(p); i-- > 0;)
    if (!are_equal(loops, tf_element_operand(a, i), tf_element_operand(b, i),
                   budget))
      return false;
  return true;
}

bool tf_elements_are_equal(const tf_loops_t *loops, tf_element_t a,
                           tf_element_t b) {
  return are_equal(loops, a, b, &(int){MAX_VISITS});
}
