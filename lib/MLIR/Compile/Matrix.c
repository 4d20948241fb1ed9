//===- Matrix.c - What the placers share ----------------------------------===//

#include "MLIR/Compile/Matrix.h"

#include "Backend/Backends.h"
#include "MLIR/Compile/Constants.h"
#include "Search/Complete.h"
#include "Tile/RegisterRule.h"

#include <stdlib.h>

//===----------------------------------------------------------------------===//
// Plans
//===----------------------------------------------------------------------===//

static tilefit_status_t adopt(const tf_judgement_t *judgement,
                              tf_query_t *out_query,
                              tilefit_error_t *out_error) {
  if (judgement->outcome == TF_REFUSED) {
    tf_emit_judgement(judgement);
    return TILEFIT_REFUSED;
  }
  if (judgement->outcome != TF_HAS_LAYOUT)
    return TF_UNSUPPORTED(out_error, "%s", judgement->reason);
  if (judgement->has_rejected && judgement->was_asked)
    tf_emit_verdict(judgement->work.op, &judgement->rejected, TF_WARNING);
  *out_query = (tf_query_t){.env = judgement->verdict.env,
                            .request = judgement->verdict.request};
  out_query->env.backend = &tf_codegen_backend;
  tf_env_prepare(&out_query->env);
  return tf_env_require_model(&out_query->env, out_error);
}

tilefit_status_t tf_host_query(tf_host_t *host, MlirOperation op,
                               bool takes_only_plain, tf_query_t *out_query,
                               tilefit_error_t *out_error) {
  tf_judgement_t *judgement = malloc(sizeof *judgement);
  if (!judgement)
    return TF_NO_MEMORY(out_error);
  tf_pass_state_t pass = *host->pass;
  pass.takes_only_plain = takes_only_plain;
  tf_site_t site = tf_site_of(op);
  tf_judge(&pass, &site, host->artifact->target, judgement);
  tilefit_status_t status = adopt(judgement, out_query, out_error);
  free(judgement);
  return status;
}

static tilefit_status_t repair(tf_host_t *host, MlirOperation op,
                               const tf_query_t *query, tf_plan_t *out_plan,
                               tilefit_error_t *out_error) {
  tf_verdict_t verdict;
  tf_verdict_reach(&query->env, &query->request, &verdict);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): tiles start as zeros
  if (memcmp(&query->request, &(tf_tile_t){0}, sizeof(tf_tile_t)) != 0) {
    bool repairs = verdict.has_fix && host->pass->repairs;
    tf_emit_verdict(op, &verdict, repairs ? TF_WARNING : TF_ERROR);
    if (!repairs)
      return TILEFIT_REFUSED;
  }
  if (!verdict.has_fix)
    return TF_UNSUPPORTED(out_error, "%s", verdict.findings.at[0].message);
  *out_plan = verdict.fix;
  return TILEFIT_OK;
}

static void warn_of_spills(MlirOperation op, const tf_env_t *env,
                           const tf_plan_t *plan) {
  tf_verdict_t verdict = {*env, plan->tile, *plan, .is_valid = true};
  tf_warn_of_spills(env, &verdict.plan,
                    &(tf_report_t){.findings = &verdict.findings});
  tf_emit_verdict(op, &verdict, TF_WARNING);
}

tilefit_status_t tf_host_plan(tf_host_t *host, MlirOperation op,
                              const tf_query_t *query, tf_plan_t *out_plan,
                              tilefit_error_t *out_error) {
  if (!tf_complete_request(&query->env, &query->request, out_plan))
    TF_TRY(repair(host, op, query, out_plan, out_error));
  tf_plan_finish(&query->env, out_plan);
  TF_TRY(tf_require_registers(&query->env, out_plan, out_error));
  warn_of_spills(op, &query->env, out_plan);
  return TILEFIT_OK;
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Adds `index` steps of `step` elements to the array, and to its `offset`.
static bool add_index(tf_builder_t *b, const tf_index_sum_t *index,
                      MlirValue step, tf_array_t *array, MlirValue *offset) {
  if (index->unknown || index->offset < 0)
    return false;
  *offset = tf_add(b, *offset, tf_mul_by(b, step, index->offset));
  for (int32_t i = 0; i < index->count; ++i) {
    const tf_index_term_t *term = &index->terms[i];
    if (term->divisor != 1 || term->modulus || term->stride < 0)
      return false;
    MlirValue *stride = &array->strides[term->loop],
              more = tf_mul_by(b, step, term->stride);
    *stride = stride->ptr ? tf_add(b, *stride, more) : more;
  }
  return true;
}

static bool is_exact(tf_element_t element) {
  return element.value.ptr && tf_element_is_addressable(element) &&
         !element.is_padded &&
         mlirTypeIsAShaped(mlirValueGetType(element.value)) &&
         !mlirTypeIsAVector(mlirValueGetType(element.value)) &&
         tf_stored_bytes(tf_element_type(mlirValueGetType(element.value))) &&
         !tf_check_storage(element.value) &&
         mlirAffineMapGetNumSymbols(element.map) == 0;
}

bool tf_host_read(tf_host_t *host, const tf_loops_t *loops,
                  tf_element_t element, tf_array_t *out_array) {
  if (!is_exact(element))
    return false;
  tf_builder_t *b = &host->builder;
  tf_array_t dims = tf_host_array(host, tf_host_buffer(host, element.value));
  *out_array = (tf_array_t){.element = dims.element};
  MlirValue offset = tf_host_word(host, 0);
  // Where the strides are known, the digits that a reshape took apart rejoin.
  tf_index_sum_t known = {0};
  for (intptr_t d = 0; d < mlirAffineMapGetNumResults(element.map); ++d) {
    tf_index_sum_t index = tf_index_at(loops, element.map, d);
    int64_t stride = tf_known_value(dims.strides[d]);
    if (stride != TF_DYNAMIC)
      tf_index_add(loops, &known, &index, stride);
    else if (!add_index(b, &index, dims.strides[d], out_array, &offset))
      return false;
  }
  if (!add_index(b, &known, tf_host_word(host, 1), out_array, &offset))
    return false;
  offset = tf_mul_by(b, offset, tf_stored_bytes(dims.element));
  out_array->alignment = tf_gcd(dims.alignment, tf_known_factor(offset));
  out_array->address = tf_pointer_add(b, dims.address, offset);
  return true;
}

/// The part of `memref` that the element covers along each dimension that a
/// loop indexes as it is. A linalg op takes the loop's size from there.
static MlirValue trim(tf_host_t *host, const tf_iteration_t *loops,
                      tf_element_t element, MlirValue memref) {
  tf_builder_t *b = &host->builder;
  MlirType type = mlirValueGetType(memref);
  int64_t rank = mlirShapedTypeGetRank(type), offset, count = 0;
  int64_t zeros[TF_MAX_LOOPS] = {0}, ones[TF_MAX_LOOPS], shape[TF_MAX_LOOPS],
          strides[TF_MAX_LOOPS];
  MlirValue operands[1 + TF_MAX_LOOPS] = {memref};
  for (int64_t d = 0; d < rank; ++d) {
    MlirAffineExpr index = mlirAffineMapGetResult(element.map, d);
    MlirValue size = mlirAffineExprIsADim(index)
                         ? loops->sizes[mlirAffineDimExprGetPosition(index)]
                         : tf_host_size(host, memref, d);
    ones[d] = 1;
    shape[d] = tf_known_value(size);
    if (shape[d] != TF_DYNAMIC)
      continue;
    shape[d] = mlirShapedTypeGetDynamicSize();
    operands[++count] = tf_resize(b, size, b->index);
  }
  mlirMemRefTypeGetStridesAndOffset(type, strides, &offset);
  MlirOperationState state =
      tf_op_state(b, "memref.subview", (tf_values_t){operands, 1 + count});
  tf_op_add_attribute(&state, "static_offsets",
                      mlirDenseI64ArrayGet(b->context, rank, zeros));
  tf_op_add_attribute(&state, "static_sizes",
                      mlirDenseI64ArrayGet(b->context, rank, shape));
  tf_op_add_attribute(&state, "static_strides",
                      mlirDenseI64ArrayGet(b->context, rank, ones));
  tf_op_add_attributes(&state, "operandSegmentSizes = array<i32: 1, 0, %d, 0>",
                       (int)count);
  type = mlirMemRefTypeGet(
      tf_element_type(type), rank, shape,
      mlirStridedLayoutAttrGet(b->context, offset, rank, strides),
      mlirAttributeGetNull());
  mlirOperationStateAddResults(&state, 1, &type);
  return mlirOperationGetResult(tf_op_insert(b, &state), 0);
}

bool tf_host_gather(tf_host_t *host, const tf_iteration_t *loops,
                    tf_element_t element, const int32_t *order, int32_t count,
                    tf_array_t *out_array) {
  if (!is_exact(element))
    return false;
  tf_builder_t *b = &host->builder;
  int64_t shape[TF_MAX_LOOPS];
  MlirValue storage[TF_MAX_LOOPS];
  tf_values_t sizes = {storage, 0};
  MlirAffineExpr points[TF_MAX_LOOPS], indices[TF_MAX_LOOPS];
  for (int32_t loop = 0; loop < loops->count; ++loop)
    points[loop] = mlirAffineConstantExprGet(b->context, 0);
  for (int32_t d = 0; d < count; ++d) {
    points[order[d]] = mlirAffineDimExprGet(b->context, d);
    shape[d] = tf_known_value(loops->sizes[order[d]]);
    if (shape[d] != TF_DYNAMIC)
      continue;
    shape[d] = mlirShapedTypeGetDynamicSize();
    sizes.at[sizes.count++] = tf_resize(b, loops->sizes[order[d]], b->index);
  }
  MlirAffineMap to_loops =
      mlirAffineMapGet(b->context, count, 0, loops->count, points);
  intptr_t rank = mlirAffineMapGetNumResults(element.map);
  for (intptr_t d = 0; d < rank; ++d)
    indices[d] =
        mlirAffineExprCompose(mlirAffineMapGetResult(element.map, d), to_loops);
  MlirValue copy = tf_host_allocate(
      host,
      mlirRankedTensorTypeGet(count, shape,
                              tf_element_type(mlirValueGetType(element.value)),
                              mlirAttributeGetNull()),
      sizes);
  tf_build_gather(
      b, trim(host, loops, element, tf_host_buffer(host, element.value)),
      mlirAffineMapGet(b->context, count, 0, rank, indices), copy);
  tf_array_t dims = *out_array = tf_host_array(host, copy);
  memset(out_array->strides, 0, sizeof out_array->strides);
  for (int32_t d = 0; d < count; ++d)
    out_array->strides[order[d]] = dims.strides[d];
  return true;
}

MlirValue tf_host_scratch(tf_host_t *host, MlirValue bytes) {
  tf_builder_t *b = &host->builder;
  MlirValue size = tf_resize(b, bytes, b->index);
  MlirValue memref = tf_host_allocate(
      host, mlirTypeParseGet(b->context, tf_ref("memref<?xi8>")),
      TF_VALUES(size));
  return tf_host_array(host, memref).address;
}
