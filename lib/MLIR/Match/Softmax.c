//===- Softmax.c - From probabilities back to scores ----------------------===//

#include "MLIR/Match/Softmax.h"

#include "MLIR/Match/Formula.h"

#include <math.h>

enum { MAX_STEPS = 16, MAX_VISITS = 96, HALF_BITS = 16 };

/// Models write this, or the least number of a type, for -inf.
static const double masked_score = -1e4;

/// As tf_element_resolve, but also steps back over casts between floats.
static tf_opcode_t unround(const tf_loops_t *loops, tf_element_t *element) {
  for (int steps = 0;; ++steps) {
    tf_opcode_t opcode = tf_element_resolve(loops, element);
    if (element->is_padded || steps == MAX_STEPS)
      return TF_OPCODE_UNKNOWN;
    if ((opcode != TF_OPCODE_EXTEND && opcode != TF_OPCODE_TRUNCATE) ||
        tf_type_is_integer(tf_value_type(element->value)))
      return opcode;
    *element = tf_element_operand(*element, 0);
  }
}

static bool is_number(const tf_loops_t *loops, tf_element_t element,
                      double number) {
  double value;
  return tf_element_evaluate(loops, element, NULL, &value) && value == number;
}

static bool is_same_number(const tf_loops_t *loops, tf_element_t a,
                           tf_element_t b) {
  unround(loops, &a);
  unround(loops, &b);
  return tf_elements_are_equal(loops, a, b);
}

static bool varies_with_keys(const tf_loops_t *loops, tf_element_t element) {
  return tf_element_variation(loops, element).loops &
         tf_loops_of_role(loops, TF_N);
}

static tf_index_sum_t key_of(const tf_loops_t *loops) {
  return tf_index_of_loops(loops, tf_loops_of_role(loops, TF_N));
}

//===----------------------------------------------------------------------===//
// The softmax
//===----------------------------------------------------------------------===//

/// If `element` combines one term for each key, and nothing else, returns the
/// op that combines them, and makes it the term.
static tf_opcode_t enter_reduction(const tf_loops_t *loops,
                                   tf_element_t *element) {
  tf_index_sum_t key = key_of(loops);
  tf_structured_t op;
  MlirAffineMap map;
  int64_t extent;
  if (unround(loops, element) || varies_with_keys(loops, *element) ||
      !tf_element_enter_reduction(loops, *element, &key, &op, &map, &extent) ||
      extent != tf_loops_size(loops, TF_N) || !tf_structured_yield(&op).ptr)
    return TF_OPCODE_UNKNOWN;
  intptr_t output = tf_structured_input_count(&op);
  tf_element_t combined = {.value = tf_structured_yield(&op), .map = map};
  tf_opcode_t opcode = tf_value_opcode(combined.value);
  if ((opcode != TF_OPCODE_ADD && opcode != TF_OPCODE_AND &&
       opcode != TF_OPCODE_OR) ||
      !is_number(loops, tf_element_of_operand(loops, &op, output, map),
                 opcode == TF_OPCODE_AND))
    return TF_OPCODE_UNKNOWN;
  for (int side = 0; side < 2; ++side)
    if (tf_structured_operand_of(&op, tf_value_operand(combined.value, side)) ==
        output) {
      *element = tf_element_operand(combined, !side);
      return opcode;
    }
  return TF_OPCODE_UNKNOWN;
}

/// Steps back over negations of a flag. Returns whether there is an odd number.
static bool undo_negations(const tf_loops_t *loops, tf_element_t *flag) {
  bool is_negated = false;
  for (int steps = 0; steps < MAX_STEPS; ++steps) {
    tf_opcode_t opcode = tf_element_resolve(loops, flag);
    if (opcode != TF_OPCODE_XOR && opcode != TF_OPCODE_COMPARE_INTEGERS &&
        opcode != TF_OPCODE_COMPARE_FLOATS)
      break;
    tf_relation_t relation =
        opcode == TF_OPCODE_XOR
            ? TF_EQUAL
            : tf_comparison_relation(tf_defining_op(flag->value));
    tf_element_t inner = tf_element_operand(*flag, 0);
    if (tf_opcode_is_cast(tf_element_resolve(loops, &inner)) &&
        tf_value_type(inner.value) != TF_I1)
      inner = tf_element_operand(inner, 0);
    if (relation > TF_NOT_EQUAL || tf_value_type(inner.value) != TF_I1 ||
        !is_number(loops, tf_element_operand(*flag, 1),
                   opcode == TF_OPCODE_XOR))
      break;
    is_negated ^= relation == TF_EQUAL;
    *flag = inner;
  }
  return is_negated;
}

/// Whether `flag` has the value `wanted` just where all of a row's logits are
/// -inf. If so, finds the logit.
static bool tests_masked_row(const tf_loops_t *loops, tf_element_t flag,
                             bool wanted, tf_element_t *out_logit) {
  wanted ^= undo_negations(loops, &flag);
  if (enter_reduction(loops, &flag) != (wanted ? TF_OPCODE_AND : TF_OPCODE_OR))
    return false;
  wanted ^= undo_negations(loops, &flag);
  if (tf_value_opcode(flag.value) != TF_OPCODE_COMPARE_FLOATS)
    return false;
  *out_logit = tf_element_operand(flag, 0);
  return tf_comparison_relation(tf_defining_op(flag.value)) ==
             (wanted ? TF_EQUAL : TF_NOT_EQUAL) &&
         is_number(loops, tf_element_operand(flag, 1), -INFINITY);
}

static bool is_sum_of(const tf_loops_t *loops, tf_element_t sum,
                      tf_element_t term) {
  return enter_reduction(loops, &sum) == TF_OPCODE_ADD &&
         is_same_number(loops, sum, term);
}

/// Steps from e / sum(e), or e * (1 / sum(e)), to e.
static bool undo_normalization(const tf_loops_t *loops, tf_opcode_t opcode,
                               tf_element_t *element) {
  for (int side = 0;
       side < (opcode == TF_OPCODE_MULTIPLY ? 2 : opcode == TF_OPCODE_DIVIDE);
       ++side) {
    tf_element_t term = tf_element_operand(*element, side),
                 sum = tf_element_operand(*element, !side);
    if (opcode == TF_OPCODE_MULTIPLY) {
      if (unround(loops, &sum) != TF_OPCODE_DIVIDE ||
          !is_number(loops, tf_element_operand(sum, 0), 1))
        continue;
      sum = tf_element_operand(sum, 1);
    }
    if (is_sum_of(loops, sum, term)) {
      *element = term;
      return true;
    }
  }
  return false;
}

static bool undo_softmax_op(const tf_loops_t *loops, tf_element_t *element) {
  int64_t along;
  tf_attribute_numbers(
      tf_op_attribute(tf_defining_op(element->value), "dimension"), &along, 1);
  tf_index_sum_t key = key_of(loops);
  for (intptr_t dim = mlirAffineMapGetNumResults(element->map); dim-- > 0;) {
    tf_index_sum_t index = tf_index_at(loops, element->map, dim);
    if (dim == along)
      tf_index_add(loops, &index, &key, -1);
    if (dim == along
            ? !tf_index_is_constant(&index) || index.offset
            : tf_index_loops(loops, &index) & tf_loops_of_role(loops, TF_N))
      return false;
  }
  *element = tf_element_operand(*element, 0);
  return tf_dim_size(mlirValueGetType(element->value), along) ==
         tf_loops_size(loops, TF_N);
}

static bool undo_softmax(const tf_loops_t *loops, tf_element_t *element) {
  tf_opcode_t opcode = unround(loops, element);
  if (opcode == TF_OPCODE_SOFTMAX)
    return undo_softmax_op(loops, element);
  if (!undo_normalization(loops, opcode, element) ||
      unround(loops, element) != TF_OPCODE_EXP)
    return false;
  *element = tf_element_operand(*element, 0);
  // A softmax is the same whatever is subtracted from a whole row.
  if (unround(loops, element) == TF_OPCODE_SUBTRACT &&
      !varies_with_keys(loops, tf_element_operand(*element, 1)))
    *element = tf_element_operand(*element, 0);
  return true;
}

bool tf_softmax_match(tf_work_t *work, tf_element_t *element) {
  const tf_loops_t *loops = &work->loops;
  if (unround(loops, element) != TF_OPCODE_SELECT)
    return undo_softmax(loops, element);
  bool zeroes_if_true = is_number(loops, tf_element_operand(*element, 1), 0);
  tf_element_t tested;
  if ((!zeroes_if_true &&
       !is_number(loops, tf_element_operand(*element, 2), 0)) ||
      !tests_masked_row(loops, tf_element_operand(*element, 0), zeroes_if_true,
                        &tested))
    return false;
  work->attention.zeroes_masked_rows = true;
  *element = tf_element_operand(*element, zeroes_if_true ? 2 : 1);
  return undo_softmax(loops, element) &&
         is_same_number(loops, tested, *element);
}

//===----------------------------------------------------------------------===//
// Masks
//===----------------------------------------------------------------------===//

typedef enum effect { KEEPS_ALL, DROPS_ALL, VARIES } effect_t;

/// What a mask does where a key's place less the query's is in `range`.
static effect_t effect_within(const tf_loops_t *loops, const tf_mask_t *mask,
                              tf_range_t range) {
  tf_region_t region = {key_of(loops), range};
  tf_index_sum_t query =
      tf_index_of_loops(loops, tf_loops_of_role(loops, TF_M));
  tf_index_add(loops, &region.index, &query, -1);
  double value;
  if (!tf_element_evaluate(loops, mask->element, &region, &value))
    return VARIES;
  bool adds = mask->kind == TF_MASK_ADDS;
  if (adds ? value == 0 : (value != 0) == (mask->kind == TF_MASK_KEEPS))
    return KEEPS_ALL;
  return (adds ? value * mask->scale : mask->fill) <= masked_score ? DROPS_ALL
                                                                   : VARIES;
}

bool tf_attention_add_mask(tf_work_t *work, tf_mask_t mask) {
  const tf_loops_t *loops = &work->loops;
  tf_attention_t *attention = &work->attention;
  effect_t earlier = effect_within(loops, &mask, (tf_range_t){-INFINITY, 0}),
           later = effect_within(loops, &mask, (tf_range_t){1, INFINITY});
  // A finite mask on a whole row drops nothing.
  work->signature.problem.is_causal |=
      later == DROPS_ALL && earlier != DROPS_ALL;
  if (earlier == KEEPS_ALL && later != VARIES)
    return true;
  if (attention->mask_count == TF_MAX_MASKS)
    return false;
  memmove(&attention->masks[1], attention->masks,
          (size_t)attention->mask_count++ * sizeof mask);
  tf_element_t wide = mask.element;
  mask.is_extended =
      mask.kind == TF_MASK_ADDS &&
      tf_element_resolve(loops, &wide) == TF_OPCODE_EXTEND && !wide.is_padded &&
      tf_value_type(wide.value) == TF_F32 &&
      tf_type_bits(tf_value_type(tf_value_operand(wide.value, 0))) == HALF_BITS;
  if (mask.is_extended)
    mask.element = tf_element_operand(wide, 0);
  mask.element = tf_element_source(loops, mask.element);
  attention->masks[0] = mask;
  return true;
}

//===----------------------------------------------------------------------===//
// The scores
//===----------------------------------------------------------------------===//

/// The operand of `element` that leads back to `product`, if one does; else -1.
static int find_scores(const tf_loops_t *loops, tf_element_t element,
                       MlirOperation product, int *budget) {
  for (int i = 0;
       i < mlirOperationGetNumOperands(tf_defining_op(element.value)) &&
       --*budget > 0;
       ++i) {
    tf_element_t operand = tf_element_operand(element, i);
    tf_opcode_t opcode = tf_element_resolve(loops, &operand);
    if (tf_defining_op(operand.value).ptr == product.ptr ||
        (tf_opcode_is_elementwise(opcode) &&
         find_scores(loops, operand, product, budget) >= 0))
      return i;
  }
  return -1;
}

static bool undo_scaling(tf_work_t *work, tf_element_t factor, bool divides) {
  tf_attention_t *attention = &work->attention;
  double value;
  if (tf_element_evaluate(&work->loops, factor, NULL, &value)) {
    attention->scale *= divides ? 1 / value : value;
    return isfinite(attention->scale) && attention->scale != 0;
  }
  if (attention->runtime_scale.value.ptr ||
      varies_with_keys(&work->loops, factor))
    return false;
  attention->runtime_scale = tf_element_source(&work->loops, factor);
  attention->divides = divides;
  return true;
}

/// Notes what one op does to the scores, which are its operand `side`. The ops
/// come last first, so the attention's scale is that of those that follow.
static bool undo_step(tf_work_t *work, tf_opcode_t opcode, tf_element_t element,
                      int side) {
  tf_attention_t *attention = &work->attention;
  if (opcode == TF_OPCODE_MULTIPLY || (opcode == TF_OPCODE_DIVIDE && side == 0))
    return undo_scaling(work, tf_element_operand(element, !side),
                        opcode == TF_OPCODE_DIVIDE);
  if (attention->soft_cap != 0 || attention->runtime_scale.value.ptr)
    return false;
  if (opcode == TF_OPCODE_TANH) {
    attention->soft_cap = attention->scale;
    attention->scale = 1;
    return true;
  }
  if (opcode == TF_OPCODE_ADD || (opcode == TF_OPCODE_SUBTRACT && side == 0))
    return tf_attention_add_mask(
        work,
        (tf_mask_t){tf_element_operand(element, !side), TF_MASK_ADDS,
                    .scale = opcode == TF_OPCODE_ADD ? attention->scale
                                                     : -attention->scale});
  double fill;
  return opcode == TF_OPCODE_SELECT && side > 0 &&
         tf_element_evaluate(&work->loops,
                             tf_element_operand(element, side == 1 ? 2 : 1),
                             NULL, &fill) &&
         tf_attention_add_mask(
             work, (tf_mask_t){tf_element_operand(element, 0),
                               side == 1 ? TF_MASK_KEEPS : TF_MASK_DROPS,
                               .fill = fill * attention->scale});
}

bool tf_scores_match(tf_work_t *work, MlirOperation product,
                     tf_element_t *element) {
  for (int steps = 0; steps < MAX_STEPS; ++steps) {
    tf_opcode_t opcode = unround(&work->loops, element);
    if (!tf_opcode_is_elementwise(opcode))
      return tf_defining_op(element->value).ptr == product.ptr;
    int side = find_scores(&work->loops, *element, product, &(int){MAX_VISITS});
    if (side < 0 || !undo_step(work, opcode, *element, side))
      return false;
    *element = tf_element_operand(*element, side);
  }
  return false;
}
