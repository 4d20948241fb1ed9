//===- Staging.c - Storing the result through shared memory ---------------===//
//
// Each warp cuts its rows of the accumulator into pieces of one panel, which
// take turns in buffers of its own. So it never waits for another warp.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Emit/Store.h"

#include "Backend/Codegen/Codegen.h"

/// A lane has up to two neighbours at a time, and so many runs of a piece.
enum { MAX_RUN = 2, MAX_RUNS = 32 };

typedef struct stager {
  const tf_output_t *output;
  tf_builder_t *b;
  const tf_registers_t *acc;
  tf_shared_layout_t shared;
  /// Where the warp's first element lies in the block, where the lane's does,
  /// and where that lies in a piece.
  tf_coordinate_t warp, first, lane;
  int64_t run, runs;
} stager_t;

static tf_offset_t offset_of(const stager_t *stager, int64_t run) {
  return tf_digits_offset(&stager->acc->layout.index[TF_ELEMENT],
                          run * stager->run);
}

static void load_inputs(const stager_t *stager, int64_t piece,
                        tf_epilogue_inputs_t *out_inputs) {
  for (int64_t i = 0; i < stager->runs; ++i)
    out_inputs[i] = tf_output_load(stager->output, stager->run, stager->first,
                                   offset_of(stager, piece * stager->runs + i));
}

static void compute(const stager_t *stager, int64_t piece,
                    const tf_epilogue_inputs_t *inputs, MlirValue *out_runs) {
  const tf_output_t *output = stager->output;
  for (int64_t i = 0; i < stager->runs; ++i) {
    MlirValue sums =
        tf_registers_run(stager->b, stager->acc,
                         (piece * stager->runs + i) * stager->run, stager->run);
    out_runs[i] =
        tf_epilogue_apply(output->kernel, output->epilogue, sums, &inputs[i]);
  }
}

static void fill(const stager_t *stager, const MlirValue *runs,
                 MlirValue buffer) {
  for (int64_t i = 0; i < stager->runs; ++i)
    tf_store(stager->b, runs[i],
             tf_shared_address(stager->b, &stager->shared, buffer, stager->lane,
                               offset_of(stager, i)),
             stager->run * stager->shared.element_bytes);
}

/// Neighbouring lanes store neighbouring vectors, as wide as the rows allow.
static void copy_rows(const stager_t *stager, MlirValue buffer,
                      tf_offset_t piece) {
  tf_builder_t *b = stager->b;
  const tf_kernel_t *kernel = stager->output->kernel;
  const tf_view_t *view = &stager->output->result;
  const tf_shared_layout_t *shared = &stager->shared;
  int64_t bytes = tf_max(view->vector_bytes, shared->element_bytes);
  int64_t count = bytes / shared->element_bytes;
  int64_t lanes = tf_plan_warp_size(kernel->env, kernel->plan);
  int64_t across = tf_min(lanes, shared->pitch / bytes);
  tf_layout_t order = {0};
  tf_layout_add(&order, TF_LANE, across, TF_COLUMN, count);
  tf_layout_add(&order, TF_LANE, tf_min(lanes / across, shared->rows), TF_ROW,
                1);
  tf_layout_add(&order, TF_ELEMENT, shared->columns / (across * count),
                TF_COLUMN, across * count);
  tf_layout_repeat(&order, TF_ELEMENT,
                   shared->rows / tf_layout_extent(&order, TF_ROW), TF_ROW);
  tf_coordinate_t from =
      tf_coordinate_of(b, &order.index[TF_LANE], kernel->lane);
  tf_coordinate_t to = tf_coordinate_add(
      b,
      tf_coordinate_move(b, stager->warp, &order.index[TF_LANE], kernel->lane),
      piece);
  MlirValue vectors[MAX_RUNS * MAX_RUN];
  int64_t passes = tf_layout_count(&order, TF_ELEMENT);
  for (int64_t i = 0; i < passes; ++i)
    vectors[i] = tf_load(
        b, tf_vector_of(count, view->element),
        tf_shared_address(b, shared, buffer, from,
                          tf_digits_offset(&order.index[TF_ELEMENT], i)),
        bytes);
  for (int64_t i = 0; i < passes; ++i) {
    tf_offset_t offset = tf_digits_offset(&order.index[TF_ELEMENT], i);
    MlirValue address = tf_view_address(b, view, to, offset);
    tf_scope_t exists = tf_begin_if(b, tf_view_contains(b, view, to, offset));
    tf_store(b, vectors[i], address, bytes);
    tf_end_if(b, exists);
  }
}

tf_tensor_t tf_staging_tensor(tf_kernel_t *kernel, tf_builder_t *host,
                              const tf_array_t *result,
                              const tf_iteration_t *loops) {
  tf_shared_layout_t shared = tf_codegen_staging(kernel->env, kernel->plan);
  tf_dim_t major = tf_problem_major(&kernel->env->problem, TILEFIT_OPERAND_ACC);
  // Stores that end within a vector are left to the warp.
  if (!shared.rows ||
      !tf_tma_can_copy(result, loops, TILEFIT_OPERAND_ACC, major) ||
      !tf_is_known_multiple(tf_size_along(host, loops, major),
                            TF_VECTOR_BYTES / shared.element_bytes))
    return (tf_tensor_t){0};
  return tf_tensor_capture(kernel, host, result, loops, TILEFIT_OPERAND_ACC,
                           major, &shared, shared.rows);
}

void tf_output_stage(const tf_output_t *output, const tf_registers_t *acc,
                     const tf_tensor_t *tensor, const tf_task_t *task,
                     MlirValue warp) {
  tf_kernel_t *kernel = output->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_digits_t *digits = acc->layout.index;
  stager_t stager = {output, b, acc,
                     .shared = tf_codegen_staging(kernel->env, kernel->plan)};
  stager.warp = tf_coordinate_of(b, &digits[TF_WARP], kernel->warp);
  stager.first =
      tf_coordinate_move(b, stager.warp, &digits[TF_LANE], kernel->lane);
  stager.lane = tf_coordinate_of(b, &digits[TF_LANE], kernel->lane);
  stager.run = tf_layout_run(&acc->layout, MAX_RUN);
  stager.runs = stager.shared.rows * stager.shared.columns /
                (tf_layout_count(&acc->layout, TF_LANE) * stager.run);
  int64_t pieces =
      tf_layout_count(&acc->layout, TF_ELEMENT) / stager.run / stager.runs;
  bool has_map = !mlirValueIsNull(tensor->map);
  int64_t bytes = tf_panel_bytes(&stager.shared);
  MlirValue buffers =
      tf_pointer_add(b, tf_kernel_buffer(kernel, TF_STAGING_INDEX),
                     tf_mul_by(b, warp, TF_STAGING_BUFFERS * bytes));

  tf_epilogue_inputs_t inputs[MAX_RUNS];
  load_inputs(&stager, 0, inputs);
  for (int64_t piece = 0; piece < pieces; ++piece) {
    MlirValue runs[MAX_RUNS];
    compute(&stager, piece, inputs, runs);
    // The next piece's loads cannot move above this one's stores by themselves.
    if (piece + 1 < pieces)
      load_inputs(&stager, piece + 1, inputs);
    MlirValue buffer =
        tf_pointer_add_by(b, buffers, piece % TF_STAGING_BUFFERS * bytes);
    // The last task's last piece may have been in the first buffer.
    if (has_map)
      tf_tma_wait_for_stores(b, piece ? TF_STAGING_BUFFERS - 1 : 0);
    tf_sync_warp(b);
    fill(&stager, runs, buffer);
    if (has_map)
      tf_fence_async_proxy(b);
    tf_sync_warp(b);
    tf_offset_t offset = offset_of(&stager, piece * stager.runs);
    if (has_map)
      tf_tma_store(b, tensor, task, tf_coordinate_add(b, stager.warp, offset),
                   buffer);
    else
      copy_rows(&stager, buffer, offset);
  }
}
