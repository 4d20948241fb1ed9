//===- Placers.c - Finding a kernel for each op's matrix work -------------===//

#include "MLIR/Compile/Matrix.h"
#include "MLIR/Compile/Steps.h"

/// In the order that they are tried.
static tf_placer_t *const placers[] = {tf_place_attention, tf_place_convolution,
                                       tf_place_quantized, tf_place_matmul};

static bool place(tf_host_t *host, MlirOperation op) {
  if (tf_op_attribute(op, TF_FUSED_ATTRIBUTE).ptr) {
    mlirOperationDestroy(op);
    return true;
  }
  tf_work_t work;
  tf_site_t site = tf_site_of(op);
  if (!tf_site_match(host->pass, &site, &work)) {
    tf_query_t query;
    return !site.tile.ptr ||
           tf_host_query(host, op, false, &query, NULL) != TILEFIT_REFUSED;
  }
  if (mlirOperationGetNumResults(op) == 1 &&
      !mlirValueGetFirstUse(mlirOperationGetResult(op, 0)).ptr)
    return true;
  tilefit_error_t reason = {"there is no kernel for its kind of work"};
  for (size_t i = 0; i < TF_COUNT_OF(placers); ++i) {
    tilefit_error_t error = {""};
    tf_host_before(host, op);
    tilefit_status_t status = placers[i](host, &work, &error);
    if (status == TILEFIT_OK || status == TILEFIT_REFUSED)
      return status == TILEFIT_OK;
    if (status != TILEFIT_UNSUPPORTED)
      return tf_emit_not_placed(op, "%s", error.message);
    if (error.message[0])
      reason = error;
    if (error.message[0] && placers[i] == tf_place_attention &&
        work.signature.product)
      tf_shim_emit(op, TF_WARNING, "this attention runs as its separate ops",
                   (const char *[]){error.message, NULL});
  }
  // Only a linalg op has loops to fall back on.
  tf_structured_t structured;
  bool is_required =
      site.tile.ptr || !tf_structured_match(op, &structured) ||
      (work.suits_matrix_cores &&
       tf_pass_state_has(host->pass, TF_SET_REQUIRE_ALL)) ||
      (work.signature.is_plain && tf_pass_state_has(host->pass, TF_SET_STRICT));
  if (is_required || work.suits_matrix_cores)
    tf_shim_emit(
        op, is_required ? TF_ERROR : TF_WARNING,
        is_required ? "this op cannot run on matrix cores"
                    : "this op runs as plain loops, without matrix cores",
        (const char *[]){work.reason ? work.reason : reason.message, NULL});
  return !is_required;
}

bool tf_place_matrix_work(tf_host_t *host) {
  return tf_host_visit(host, place);
}
