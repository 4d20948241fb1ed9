//===- Multiply.c - Launching the GEMM, for any work that is one ----------===//

#include "MLIR/Compile/Multiply.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/TMA.h"
#include "Search/Variants.h"

void tf_host_read_initial(tf_host_t *host, const tf_work_t *work,
                          tf_epilogue_t *epilogue) {
  const tf_loops_t *loops = &work->loops;
  tf_element_t own = work->init, origin = own;
  tf_element_resolve(loops, &origin);
  MlirOperation op = tf_defining_op(origin.value);
  MlirAttribute value = tf_op_is(op, "arith.constant") && !origin.is_padded
                            ? tf_op_attribute(op, "value")
                            : mlirAttributeGetNull();
  if (value.ptr && mlirAttributeIsADenseElements(value) &&
      mlirDenseElementsAttrIsSplat(value))
    value = mlirDenseElementsAttrGetSplatValue(value);
  if (value.ptr && !mlirTypeIsAShaped(mlirAttributeGetType(value)))
    epilogue->fill = value;
  else if (!tf_op_is(op, "tensor.empty") &&
           !tf_host_read(host, loops, tf_element_source(loops, own),
                         &epilogue->initial))
    tf_host_read(host, loops, own, &epilogue->initial);
}

typedef struct launcher {
  tf_host_t *host;
  const tf_query_t *query;
  const char *kind;
  /// What the request alone gives.
  tf_plan_t usual;
  /// Once a kernel is launched, the op cannot be left to another placer.
  bool has_launched;
} launcher_t;

static tilefit_status_t launch_plan(launcher_t *launcher, tf_matmul_t matmul,
                                    const tf_plan_t *plan,
                                    tilefit_error_t *out_error) {
  tf_host_t *host = launcher->host;
  matmul.plan = plan;
  matmul.workspace =
      tf_host_scratch(host, tf_matmul_workspace_bytes(&host->builder, &matmul));
  tf_launches_t launches;
  TF_TRY(tf_matmul_emit(&host->builder, &matmul, &launches, out_error));
  for (int32_t i = 0; i < launches.count; ++i)
    tf_host_launch(host, &launches.at[i], launcher->kind);
  launcher->has_launched = true;
  return TILEFIT_OK;
}

//===----------------------------------------------------------------------===//
// Dynamic sizes
//===----------------------------------------------------------------------===//

static MlirValue size_of(tf_builder_t *b, const tf_iteration_t *loops,
                         int size) {
  if (size != TF_BATCH_SIZE)
    return tf_size_along(b, loops, size);
  MlirValue batch = tf_constant(b, b->i64, 1);
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (!tf_is_tiled(loops, loop))
      batch = tf_mul(b, batch, loops->sizes[loop]);
  return batch;
}

/// The number of the plan for the call's sizes.
static MlirValue look_up(tf_host_t *host, const tf_iteration_t *loops,
                         const tf_variants_t *variants) {
  for (int size = 0; size < TF_SIZE_COUNT; ++size) {
    tf_bins_t bins = variants->bins[size];
    if (bins.count == 1)
      continue;
    tf_host_push(host, size_of(&host->builder, loops, size));
    tf_host_push(host, tf_host_word(host, bins.unit));
    tf_host_push(host, tf_host_word(host, bins.bits));
    tf_host_push(host, tf_host_word(host, bins.count));
  }
  MlirValue table =
      tf_host_bytes(host, variants->choices, (size_t)variants->choice_count);
  return tf_host_ask(host, "choose", TF_VALUES(table));
}

static tilefit_status_t launch_variants(launcher_t *launcher,
                                        const tf_matmul_t *matmul, int32_t most,
                                        tilefit_error_t *out_error) {
  tf_builder_t *b = &launcher->host->builder;
  tf_variants_t variants;
  TF_TRY(tf_choose_variants(matmul->env, &launcher->query->request,
                            &launcher->usual, most, &variants, out_error));
  MlirValue choice = variants.count > 1
                         ? look_up(launcher->host, &matmul->loops, &variants)
                         : TF_NO_VALUE;
  tilefit_status_t status = TILEFIT_OK;
  for (int32_t i = 0; i < variants.count && status == TILEFIT_OK; ++i) {
    tf_scope_t is_chosen =
        tf_begin_if(b, choice.ptr ? tf_is_equal_to(b, choice, i) : TF_NO_VALUE);
    status = launch_plan(launcher, *matmul, &variants.plans[i], out_error);
    tf_end_if(b, is_chosen);
  }
  return status;
}

/// Shows the kernels that `factor` divides a dynamic value, which is so if
/// `holds`.
static void assume_multiple(tf_builder_t *b, MlirValue *value, int64_t factor,
                            MlirValue *holds) {
  if (tf_known_value(*value) != TF_DYNAMIC ||
      tf_is_known_multiple(*value, factor))
    return;
  *holds =
      tf_both(b, *holds, tf_is_equal_to(b, tf_rem_by(b, *value, factor), 0));
  *value = tf_mul_by(b, tf_div_by(b, *value, factor), factor);
}

static void assume_whole_vectors(tf_builder_t *b, tf_matmul_t *matmul,
                                 tilefit_operand_t operand, MlirValue *holds) {
  tf_iteration_t *loops = &matmul->loops;
  tf_array_t *array = operand == TILEFIT_OPERAND_ACC ? &matmul->epilogue.result
                                                     : &matmul->inputs[operand];
  int32_t row = loops->tiled[tf_problem_major(&matmul->env->problem, operand)];
  if (array->im2col.count || !tf_array_row_alignment(array, loops, row))
    return;
  int64_t factor = TF_VECTOR_BYTES / tf_bytes_of_scalar(array->element);
  if (operand == TILEFIT_OPERAND_ACC)
    assume_multiple(b, &loops->sizes[row], factor, holds);
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (tf_array_has_loop(array, loop))
      assume_multiple(b, &array->strides[loop], factor, holds);
}

/// TMA needs rows of whole vectors. Those of a dynamic length mostly are, and
/// then need no copy. The other lengths get only a few kernels.
static tilefit_status_t launch_by_alignment(launcher_t *launcher,
                                            const tf_matmul_t *matmul,
                                            tilefit_error_t *out_error) {
  enum { UNALIGNED_VARIANTS = 4 };
  tf_builder_t *b = &launcher->host->builder;
  tf_matmul_t aligned = *matmul;
  MlirValue holds = TF_NO_VALUE;
  if (tf_plan_copies_by_tma(&launcher->usual))
    for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
      assume_whole_vectors(b, &aligned, operand, &holds);
  tf_scope_t is_aligned = tf_begin_if(b, holds);
  tilefit_status_t status =
      launch_variants(launcher, &aligned, TF_MAX_VARIANTS, out_error);
  if (status == TILEFIT_OK && holds.ptr) {
    tf_begin_else(b, is_aligned);
    status = launch_variants(launcher, matmul, UNALIGNED_VARIANTS, out_error);
  }
  tf_end_if(b, is_aligned);
  return status;
}

/// Other kernels take the inputs that are beyond TMA, even as a copy.
static tilefit_status_t rule_out_tma(tf_query_t *query,
                                     const tf_matmul_t *matmul,
                                     tilefit_error_t *out_error) {
  int32_t *tma = &query->request.options[TF_CODEGEN_TMA];
  TF_FOR_EACH_INPUT (input) {
    if (tf_tma_can_address(&matmul->inputs[input], &matmul->loops))
      continue;
    if (*tma == TF_TRUE)
      return TF_UNSUPPORTED(
          out_error, "TMA takes at most %d dimensions, of sizes below 2^31",
          TF_MAX_MAP_RANK);
    *tma = TF_ZERO;
  }
  return TILEFIT_OK;
}

tilefit_status_t tf_host_multiply(tf_host_t *host, MlirOperation op,
                                  tf_query_t *query, tf_matmul_t *matmul,
                                  const char *kind,
                                  tilefit_error_t *out_error) {
  launcher_t launcher = {host, query, .kind = kind};
  query->env.epilogue_instructions =
      tf_epilogue_instructions(&matmul->epilogue);
  TF_TRY(rule_out_tma(query, matmul, out_error));
  TF_TRY(tf_host_plan(host, op, query, &launcher.usual, out_error));
  matmul->env = &query->env;
  matmul->units = tf_host_ask(host, "units", TF_NO_VALUES);
  tilefit_status_t status = launch_by_alignment(&launcher, matmul, out_error);
  return status == TILEFIT_UNSUPPORTED && launcher.has_launched
             ? TILEFIT_INVALID_ARGUMENT
             : status;
}
