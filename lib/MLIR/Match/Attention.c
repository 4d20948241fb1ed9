//===- Attention.c - Recognising attention --------------------------------===//

#include "MLIR/Match/Attention.h"

#include "MLIR/Match/Formula.h"
#include "MLIR/Match/Softmax.h"

#include <math.h>

enum { QUERY, KEY, VALUE, INPUT_COUNT };
enum { MAX_STEPS = 16, MAX_VISITS = 96, HALF_BITS = 16 };

/// Of the loops that only Q has, the last counts queries. Any others count the
/// heads that share a K and a V.
static void keep_one_query_loop(tf_loops_t *loops) {
  int kept = -1;
  for (int loop = 0; loop < loops->count; ++loop) {
    if (loops->roles[loop] != TF_M)
      continue;
    if (kept >= 0 && loops->extents[loop] == 1) {
      loops->roles[loop] = TF_BATCH;
      continue;
    }
    if (kept >= 0)
      loops->roles[kept] = TF_BATCH;
    kept = loop;
  }
}

/// Sets the problem and the sources, once the loops and the result are known.
static const char *finish(tf_work_t *work,
                          const tf_element_t inputs[INPUT_COUNT]) {
  const tf_loops_t *loops = &work->loops;
  tf_signature_t *signature = &work->signature;
  tf_type_t type = tf_value_type(inputs[QUERY].value);
  for (int i = KEY; i < INPUT_COUNT; ++i) {
    tf_type_t own = tf_value_type(inputs[i].value);
    if (!own || !type || tf_type_is_integer(own) || tf_type_is_integer(type))
      return "attention is modelled for floating-point Q, K and V";
    if (!tf_type_holds(type, own))
      type = tf_type_holds(own, type) ? own : TF_F32;
  }
  TF_FOR_EACH_INPUT (input) {
    signature->readings[input][0].type = type;
    signature->reading_counts[input] = 1;
    work->sources[input][0].data = tf_element_source(loops, inputs[input]);
  }
  work->attention.value = tf_element_source(loops, inputs[VALUE]);
  int64_t head = tf_loops_size(loops, TF_K),
          value_dim = tf_loops_size(loops, TF_VALUE_DIM);
  signature->multiplied = type;
  signature->problem.op = TF_ATTENTION;
  signature->problem.value_dim =
      value_dim == head ? 0 : tf_min(value_dim, TF_MAX_PROBLEM_SIZE);
  signature->problem.is_masked =
      work->attention.mask_count > 0 || work->attention.runtime_scale.value.ptr;
  signature->problem.b.is_column_major = true;
  return head < 1 || value_dim < 1
             ? "a block holds a whole head, whose size is not known"
             : NULL;
}

//===----------------------------------------------------------------------===//
// Attention as one op
//===----------------------------------------------------------------------===//

static const char malformed[] = "its operands are not those of an attention";

bool tf_is_attention_op(MlirOperation op) {
  return tf_op_is(op, "tm_tensor.attention") ||
         tf_op_is(op, "iree_linalg_ext.attention");
}

/// 0 for a scalar, and -1 if it is not known.
static intptr_t rank_of(MlirOperation op, intptr_t operand) {
  MlirType type = mlirValueGetType(mlirOperationGetOperand(op, operand));
  if (!mlirTypeIsAShaped(type))
    return 0;
  return mlirShapedTypeHasRank(type) ? mlirShapedTypeGetRank(type) : -1;
}

static int64_t size_of(MlirOperation op, intptr_t operand, intptr_t dim) {
  return tf_dim_size(mlirValueGetType(mlirOperationGetOperand(op, operand)),
                     dim);
}

/// The map of an op that has none. Its loops are the batch, then the queries,
/// V's columns, the head dimension and the keys. Null if there is none.
static MlirAttribute usual_map(MlirOperation op, intptr_t operand) {
  MlirContext context = mlirOperationGetContext(op);
  intptr_t batch = rank_of(op, QUERY) - 2, rank = rank_of(op, operand);
  intptr_t m = batch, n = batch + 1, head = batch + 2, keys = batch + 3;
  MlirAttribute flag = tf_op_attribute(op, "transpose_v");
  bool transposes_v =
      flag.ptr && mlirAttributeIsABool(flag) && mlirBoolAttrGetValue(flag);
  bool is_result = operand == mlirOperationGetNumOperands(op) - 1;
  const intptr_t pairs[][2] = {
      {m, head},
      {keys, head},
      {transposes_v ? n : keys, transposes_v ? keys : n},
      {m, is_result ? n : keys}};
  if (batch < 0 || keys >= TF_MAX_LOOPS || rank < 0 || rank > batch + 2 ||
      (rank < batch + 2 && (operand < INPUT_COUNT || is_result)))
    return (MlirAttribute){0};
  MlirAffineExpr indices[TF_MAX_LOOPS];
  for (intptr_t dim = 0; dim < rank; ++dim) {
    intptr_t place = dim + batch + 2 - rank;
    int64_t size = size_of(op, operand, dim);
    int64_t heads = place < batch ? size_of(op, QUERY, place) : size;
    indices[dim] = mlirAffineDimExprGet(
        context, place < batch
                     ? place
                     : pairs[tf_min(operand, INPUT_COUNT)][place - batch]);
    if (size == 1 && operand != QUERY && !is_result &&
        (place < batch || operand >= INPUT_COUNT))
      indices[dim] = mlirAffineConstantExprGet(context, 0);
    else if (size > 0 && heads > size && heads % size == 0)
      indices[dim] = mlirAffineFloorDivExprGet(
          indices[dim], mlirAffineConstantExprGet(context, heads / size));
  }
  return mlirAffineMapAttrGet(
      mlirAffineMapGet(context, keys + 1, 0, rank, indices));
}

MlirAttribute tf_attention_maps(MlirOperation op) {
  MlirAttribute given = tf_op_attribute(op, "indexing_maps");
  MlirAttribute maps[INPUT_COUNT + 3];
  intptr_t count = mlirOperationGetNumOperands(op);
  if (count <= INPUT_COUNT || count > (intptr_t)TF_COUNT_OF(maps) ||
      (given.ptr && (!mlirAttributeIsAArray(given) ||
                     mlirArrayAttrGetNumElements(given) != count)))
    return (MlirAttribute){0};
  for (intptr_t i = 0; i < count; ++i) {
    maps[i] = given.ptr ? mlirArrayAttrGetElement(given, i) : usual_map(op, i);
    if (!maps[i].ptr || !mlirAttributeIsAAffineMap(maps[i]))
      return (MlirAttribute){0};
    MlirAffineMap map = mlirAffineMapAttrGetValue(maps[i]);
    if (mlirAffineMapGetNumResults(map) != rank_of(op, i) ||
        rank_of(op, i) > TF_MAX_LOOPS || mlirAffineMapGetNumSymbols(map) ||
        mlirAffineMapGetNumDims(map) !=
            mlirAffineMapGetNumDims(mlirAffineMapAttrGetValue(maps[0])))
      return (MlirAttribute){0};
  }
  return mlirArrayAttrGet(mlirOperationGetContext(op), count, maps);
}

/// Whether each dimension that a loop indexes has the loop's extent.
static bool sizes_agree(const tf_structured_t *op, const tf_loops_t *loops,
                        intptr_t operand) {
  MlirAffineMap map = tf_structured_map(op, operand);
  for (intptr_t dim = mlirAffineMapGetNumResults(map); dim-- > 0;) {
    MlirAffineExpr index = mlirAffineMapGetResult(map, dim);
    int64_t size = size_of(op->op, operand, dim);
    if (mlirAffineExprIsADim(index) && size != TF_DYNAMIC &&
        size != loops->extents[mlirAffineDimExprGetPosition(index)])
      return false;
  }
  return true;
}

static bool assign_roles(const tf_structured_t *op, tf_loops_t *loops) {
  tf_loop_set_t q = tf_structured_access(op, QUERY).loops,
                k = tf_structured_access(op, KEY).loops,
                v = tf_structured_access(op, VALUE).loops;
  tf_loop_set_t result =
      tf_structured_access(op, mlirOperationGetNumOperands(op->op) - 1).loops;
  const tf_loop_set_t sets[TF_ROLE_COUNT] = {[TF_M] = q & result & ~(k | v),
                                             [TF_N] = k & v & ~(q | result),
                                             [TF_K] = q & k & ~(v | result),
                                             [TF_BATCH] = result & (q | k),
                                             [TF_VALUE_DIM] =
                                                 v & result & ~(q | k)};
  for (int loop = 0; loop < loops->count; ++loop) {
    uint8_t role = 0;
    while (role < TF_ROLE_COUNT && !(sets[role] & TF_LOOP_BIT(loop)))
      ++role;
    if (role == TF_ROLE_COUNT)
      return false;
    loops->roles[loop] = role;
  }
  keep_one_query_loop(loops);
  return sets[TF_N] && sets[TF_K];
}

static bool has_score_region(MlirOperation op) {
  if (mlirOperationGetNumRegions(op) == 0)
    return false;
  MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0));
  MlirOperation first =
      block.ptr ? mlirBlockGetFirstOperation(block) : (MlirOperation){0};
  return first.ptr && (mlirOperationGetNextInBlock(first).ptr ||
                       mlirOperationGetNumOperands(first) != 1 ||
                       mlirBlockGetNumArguments(block) == 0 ||
                       !mlirValueEqual(mlirOperationGetOperand(first, 0),
                                       mlirBlockGetArgument(block, 0)));
}

/// A scalar after V is the scale, and anything else a mask.
static void read_scale_and_mask(const tf_structured_t *op, tf_work_t *work,
                                MlirAffineMap identity) {
  tf_attention_t *attention = &work->attention;
  MlirAttribute scale = tf_op_attribute(op->op, "scale"),
                is_causal = tf_op_attribute(op->op, "is_causal");
  attention->scale =
      scale.ptr && mlirAttributeIsAFloat(scale)
          ? mlirFloatAttrGetValueDouble(scale)
          : 1 / sqrt((double)tf_max(tf_loops_size(&work->loops, TF_K), 1));
  work->signature.problem.is_causal =
      is_causal.ptr &&
      (!mlirAttributeIsABool(is_causal) || mlirBoolAttrGetValue(is_causal));
  attention->has_score_region = has_score_region(op->op);
  for (intptr_t i = INPUT_COUNT; i + 1 < mlirOperationGetNumOperands(op->op);
       ++i) {
    tf_element_t element = tf_element_of_operand(&work->loops, op, i, identity);
    if (element.map.ptr) {
      bool is_flag = tf_type_is_integer(tf_value_type(element.value));
      tf_attention_add_mask(
          work, (tf_mask_t){element, is_flag ? TF_MASK_KEEPS : TF_MASK_ADDS,
                            .scale = 1, .fill = -INFINITY});
    } else if (!tf_element_evaluate(&work->loops, element, NULL,
                                    &attention->scale)) {
      attention->scale = 1;
      attention->runtime_scale = element;
    }
  }
}

const char *tf_attention_op_read(tf_work_t *work) {
  tf_structured_t op = {.op = work->op, .maps = tf_attention_maps(work->op)};
  tf_loops_t *loops = &work->loops;
  if (!op.maps.ptr || !tf_structured_loops(&op, loops) ||
      !assign_roles(&op, loops))
    return malformed;
  intptr_t last = mlirOperationGetNumOperands(op.op) - 1;
  for (intptr_t i = 0; i <= last; ++i)
    if (!sizes_agree(&op, loops, i))
      return malformed;
  work->signature.loops = *loops;
  int64_t head = tf_loops_size(loops, TF_K),
          value_dim = tf_loops_size(loops, TF_VALUE_DIM);
  int64_t scores = tf_loops_product(loops, tf_loops_of_role(loops, TF_BATCH) |
                                               tf_loops_of_role(loops, TF_M) |
                                               tf_loops_of_role(loops, TF_N));
  if (head != TF_DYNAMIC && value_dim != TF_DYNAMIC)
    work->multiply_adds =
        tf_size_product(scores, tf_min(head, TF_MAX_PROBLEM_SIZE) +
                                    tf_min(value_dim, TF_MAX_PROBLEM_SIZE));
  MlirAffineMap identity = mlirAffineMapMultiDimIdentityGet(
      mlirOperationGetContext(op.op), loops->count);
  tf_element_t inputs[INPUT_COUNT];
  for (int i = 0; i < INPUT_COUNT; ++i)
    inputs[i] = tf_element_of_operand(loops, &op, i, identity);
  work->result = tf_element_of_operand(loops, &op, last, identity);
  if (mlirOperationGetNumResults(op.op))
    work->result.value = mlirOperationGetResult(op.op, 0);
  read_scale_and_mask(&op, work, identity);
  return finish(work, inputs);
}

//===----------------------------------------------------------------------===//
// Attention as two products
//===----------------------------------------------------------------------===//

static bool can_be_product(MlirOperation op, tf_contraction_t *out_product) {
  return mlirOperationGetNumResults(op) == 1 &&
         tf_contraction_match(op, out_product) && !out_product->reason &&
         out_product->op.body.ptr && !out_product->subtracts &&
         !out_product->product_scales[1].value.ptr &&
         !tf_type_is_integer(tf_value_type(out_product->factors[0].value));
}

static bool is_covered(const tf_work_t *work, MlirOperation op) {
  for (int32_t i = 0; i < work->covered_count; ++i)
    if (work->covered[i].ptr == op.ptr)
      return true;
  return false;
}

/// Covers `user`, unless it is the second product. Returns false if a kernel
/// could not do without it.
static bool cover_user(tf_work_t *work, MlirOperation user,
                       tf_contraction_t *second) {
  tf_structured_t structured;
  if (tf_opcode_of(user) == TF_OPCODE_LOAD)
    user = mlirOperationGetParentOperation(user);
  if (user.ptr == second->op.op.ptr || tf_op_is(user, "tensor.dim") ||
      is_covered(work, user))
    return true;
  tf_contraction_t product;
  if (can_be_product(user, &product)) {
    bool is_first = !second->op.op.ptr;
    *second = product;
    return is_first;
  }
  tf_opcode_t opcode = tf_opcode_of(user);
  if (work->covered_count + 1 == TF_MAX_COVERED ||
      !mlirOperationGetNumResults(user) ||
      !(opcode || (tf_structured_match(user, &structured) &&
                   tf_body_is_pure(&structured))))
    return false;
  work->covered[work->covered_count++] = user;
  return true;
}

/// Covers all that is computed from `first`, which has to end in one product.
static bool cover(tf_work_t *work, MlirOperation first,
                  tf_contraction_t *out_second) {
  int budget = 2 * TF_MAX_COVERED;
  out_second->op.op = (MlirOperation){0};
  work->covered[0] = first;
  work->covered_count = 1;
  for (int32_t i = 0; i < work->covered_count; ++i)
    for (intptr_t j = mlirOperationGetNumResults(work->covered[i]); j-- > 0;)
      for (MlirOpOperand use = mlirValueGetFirstUse(
               mlirOperationGetResult(work->covered[i], j));
           !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
        if (--budget < 0 ||
            !cover_user(work, mlirOpOperandGetOwner(use), out_second))
          return false;
  work->covered[work->covered_count++] = out_second->op.op;
  return out_second->op.op.ptr &&
         mlirBlockEqual(mlirOperationGetBlock(first),
                        mlirOperationGetBlock(out_second->op.op));
}

/// The first contraction that a logit is computed from, or a null op.
static MlirOperation find_first(const tf_loops_t *loops, tf_element_t element,
                                int *budget) {
  tf_opcode_t opcode = tf_element_resolve(loops, &element);
  MlirOperation op = tf_defining_op(element.value), found = {0};
  tf_contraction_t product;
  if (!tf_opcode_is_elementwise(opcode))
    return op.ptr && can_be_product(op, &product) ? op : found;
  for (intptr_t i = 0;
       !found.ptr && i < mlirOperationGetNumOperands(op) && --*budget > 0; ++i)
    found = find_first(loops, tf_element_operand(element, i), budget);
  return found;
}

/// Steps back to 16 bits over extensions, and if `scale` is not NULL over
/// constant factors too, which it is then multiplied by.
static tf_element_t narrow(const tf_loops_t *loops, tf_element_t element,
                           double *scale) {
  tf_element_t rest = element;
  double pending = 1, value;
  for (int i = 0;
       i < MAX_STEPS && tf_type_bits(tf_value_type(element.value)) > HALF_BITS;
       ++i) {
    tf_opcode_t opcode = tf_element_resolve(loops, &rest);
    if (opcode == TF_OPCODE_EXTEND) {
      if (tf_type_bits(tf_value_type(tf_value_operand(rest.value, 0))) <
          HALF_BITS)
        break;
      element = rest = tf_element_operand(rest, 0);
      if (scale)
        *scale *= pending;
      pending = 1;
      continue;
    }
    if (!scale || (opcode != TF_OPCODE_MULTIPLY && opcode != TF_OPCODE_DIVIDE))
      break;
    int side =
        tf_element_evaluate(loops, tf_element_operand(rest, 1), NULL, &value);
    if (!side && (opcode == TF_OPCODE_DIVIDE ||
                  !tf_element_evaluate(loops, tf_element_operand(rest, 0), NULL,
                                       &value)))
      break;
    pending *= opcode == TF_OPCODE_DIVIDE ? 1 / value : value;
    rest = tf_element_operand(rest, !side);
  }
  return element;
}

static tf_element_t at(tf_element_t element, MlirAffineMap map) {
  element.map = element.map.ptr ? map : element.map;
  return element;
}

/// Gives `loops` the roles that they have if B and A change places.
static void swap_rows_and_columns(tf_loops_t *loops) {
  for (int loop = 0; loop < loops->count; ++loop)
    if (loops->roles[loop] == TF_M || loops->roles[loop] == TF_N)
      loops->roles[loop] = loops->roles[loop] == TF_M ? TF_N : TF_M;
}

/// The second product's loops, and then one for the head dimension.
static void begin_loops(const tf_loops_t *second, tf_loops_t *out_loops) {
  static const uint8_t roles[] = {[TF_M] = TF_M,
                                  [TF_N] = TF_VALUE_DIM,
                                  [TF_K] = TF_N,
                                  [TF_BATCH] = TF_BATCH};
  *out_loops = *second;
  for (int loop = 0; loop < second->count; ++loop)
    out_loops->roles[loop] = roles[second->roles[loop]];
  keep_one_query_loop(out_loops);
  out_loops->roles[second->count] = TF_K;
  out_loops->extents[out_loops->count++] = TF_DYNAMIC;
}

/// Finds Q and K in the first product, which gives `scores`.
static bool read_first(tf_work_t *work, tf_contraction_t *first,
                       tf_element_t scores, tf_element_t out_inputs[]) {
  tf_loops_t *loops = &work->loops;
  tf_attention_t *attention = &work->attention;
  tf_index_sum_t head = tf_index_of_loops(loops, tf_loops_of_role(loops, TF_K));
  tf_structured_t op;
  MlirAffineMap map;
  int64_t extent;
  double value;
  if (!tf_element_enter_reduction(loops, scores, &head, &op, &map, &extent))
    return false;
  for (int loop = 0; loop < loops->count; ++loop)
    if (loops->roles[loop] == TF_K)
      loops->extents[loop] = extent;
  tf_element_t init = tf_element_of_operand(loops, &op, first->output, map);
  bool is_zero = tf_element_evaluate(loops, init, NULL, &value) && value == 0;
  if (!is_zero &&
      (attention->soft_cap != 0 || attention->runtime_scale.value.ptr ||
       !tf_attention_add_mask(
           work, (tf_mask_t){init, TF_MASK_ADDS, .scale = attention->scale})))
    return false;
  if (first->product_scales[0].value.ptr) {
    if (!tf_element_evaluate(loops, at(first->product_scales[0], map), NULL,
                             &value))
      return false;
    attention->scale *= value;
  }
  tf_loop_set_t varies[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (input)
    varies[input] =
        tf_element_variation(loops, at(first->factors[input], map)).loops;
  tf_loop_set_t queries = tf_loops_of_role(loops, TF_M),
                keys = tf_loops_of_role(loops, TF_N);
  bool swaps = (varies[0] & keys) || (varies[1] & queries);
  if (swaps)
    swap_rows_and_columns(&first->loops);
  TF_FOR_EACH_INPUT (input)
    out_inputs[input] = narrow(loops, at(first->factors[input ^ swaps], map),
                               &attention->scale);
  return !(varies[swaps] & keys) && !(varies[!swaps] & queries) &&
         isfinite(attention->scale);
}

/// Whether it is computed without any op that the work covers.
static bool is_from_outside(const tf_work_t *work, tf_element_t element,
                            int *budget) {
  if (!element.value.ptr)
    return true;
  tf_opcode_t opcode = tf_element_resolve(&work->loops, &element);
  MlirOperation op = tf_defining_op(element.value);
  if (!tf_opcode_is_elementwise(opcode))
    return !is_covered(work, op);
  // Only a covered op, or its body, can lead to another.
  if (!is_covered(work, op) &&
      !is_covered(work, mlirOperationGetParentOperation(op)))
    return true;
  for (intptr_t i = mlirOperationGetNumOperands(op); i-- > 0;)
    if (--*budget < 0 ||
        !is_from_outside(work, tf_element_operand(element, i), budget))
      return false;
  return true;
}

/// The scores must not also be a mask, a scale or V.
static bool uses_scores_once(const tf_work_t *work, tf_element_t value) {
  const tf_attention_t *attention = &work->attention;
  int budget = 2 * MAX_VISITS;
  for (int32_t i = 0; i < attention->mask_count; ++i)
    if (!is_from_outside(work, attention->masks[i].element, &budget))
      return false;
  return is_from_outside(work, attention->runtime_scale, &budget) &&
         is_from_outside(work, value, &budget);
}

/// Whether the factor `p` of `second` is the probabilities of an attention.
static bool match_from(tf_work_t *work, tf_contraction_t second,
                       tilefit_operand_t p) {
  tf_loops_t *loops = &work->loops;
  if (p == TILEFIT_OPERAND_B)
    swap_rows_and_columns(&second.loops);
  begin_loops(&second.loops, loops);
  tf_index_sum_t indices[TF_MAX_LOOPS];
  for (int loop = 0; loop < second.loops.count; ++loop)
    indices[loop] = tf_index_of_loops(loops, TF_LOOP_BIT(loop));
  MlirAffineMap map = tf_index_map(mlirOperationGetContext(work->op), loops,
                                   indices, second.loops.count);
  work->attention = (tf_attention_t){.scale = 1};
  work->signature.problem.is_causal = false;
  tf_element_t scores = at(second.factors[p], map), inputs[INPUT_COUNT];
  tf_contraction_t first, last;
  double init;
  if (!tf_softmax_match(work, &scores))
    return false;
  MlirOperation op = find_first(loops, scores, &(int){MAX_VISITS});
  work->result = tf_element_of_operand(loops, &second.op, second.output, map);
  if (!op.ptr || !can_be_product(op, &first) ||
      !tf_element_evaluate(loops, work->result, NULL, &init) || init != 0 ||
      !tf_scores_match(work, op, &scores) ||
      !read_first(work, &first, scores, inputs) || !cover(work, op, &last) ||
      last.op.op.ptr != second.op.op.ptr)
    return false;
  inputs[VALUE] = narrow(loops, at(second.factors[!p], map), NULL);
  work->result.value = mlirOperationGetResult(second.op.op, 0);
  work->signature.product = op.ptr == work->op.ptr ? 1 : 2;
  work->signature.loops = op.ptr == work->op.ptr ? first.loops : second.loops;
  return is_covered(work, work->op) && uses_scores_once(work, inputs[VALUE]) &&
         !finish(work, inputs);
}

static bool match_second(tf_work_t *work, const tf_contraction_t *second) {
  return second->loops.count < TF_MAX_LOOPS &&
         !second->product_scales[0].value.ptr &&
         (match_from(work, *second, TILEFIT_OPERAND_A) ||
          match_from(work, *second, TILEFIT_OPERAND_B));
}

bool tf_attention_match(const tf_contraction_t *contraction, tf_work_t *work) {
  tf_contraction_t product;
  return can_be_product(contraction->op.op, &product) &&
         (match_second(work, &product) ||
          (cover(work, work->op, &product) && match_second(work, &product)));
}
