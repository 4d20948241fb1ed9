//===- Pipeline.c - Overlapping copies with multiplication ----------------===//

#include "MLIR/Emit/Pipeline.h"

#include "MLIR/Emit/TMA.h"

#include <inttypes.h>

typedef tf_pipeline_state_t state_t;

static bool is_async(const tf_plan_t *plan) {
  return plan->pipeline.copies[TILEFIT_OPERAND_A] == TF_COPY_ASYNC;
}

/// A codegen plan's first buffers are those of A and B, and equally many.
static int32_t buffer_count(const tf_plan_t *plan) {
  return plan->buffers[TILEFIT_OPERAND_A].stages;
}

static void find_buffers(const state_t *pipeline, MlirValue step,
                         MlirValue *out_buffers) {
  tf_builder_t *b = &pipeline->kernel->builder;
  const tf_plan_t *plan = pipeline->kernel->plan;
  MlirValue turn = tf_rem_by(b, step, buffer_count(plan));
  TF_FOR_EACH_INPUT (input)
    out_buffers[input] =
        tf_pointer_add(b, pipeline->first[input],
                       tf_mul_by(b, turn, plan->buffers[input].size));
}

static void barrier(tf_builder_t *b) {
  tf_build(b, "gpu.barrier", TF_NO_RESULT, TF_NO_VALUES);
}

/// Fills the buffers of the next step, or finishes doing so, if it exists.
static void commit(const state_t *pipeline) {
  tf_builder_t *b = &pipeline->kernel->builder;
  bool is_group = is_async(pipeline->kernel->plan);
  tf_scope_t exists =
      tf_begin_if(b, is_group ? tf_is_less(b, pipeline->next, pipeline->steps)
                              : pipeline->has_next);
  MlirValue buffers[TF_INPUT_COUNT];
  find_buffers(pipeline, pipeline->next, buffers);
  tf_indices_t old = tf_kernel_renew_indices(pipeline->kernel);
  TF_FOR_EACH_INPUT (input)
    tf_copy_commit(&pipeline->copiers[input], pipeline->next, buffers[input]);
  tf_kernel_restore_indices(pipeline->kernel, old);
  tf_end_if(b, exists);
  // Past the last step the group is empty, so that the count of groups holds.
  if (is_group)
    tf_build(b, "nvvm.cp.async.commit.group", TF_NO_RESULT, TF_NO_VALUES);
  else
    barrier(b);
}

/// Without cp.async, the next step waits in registers during this one.
static void prefetch(state_t *pipeline, MlirValue step) {
  pipeline->next = step;
  pipeline->has_next =
      tf_is_less(&pipeline->kernel->builder, step, pipeline->steps);
  tf_indices_t old = tf_kernel_renew_indices(pipeline->kernel);
  TF_FOR_EACH_INPUT (input)
    tf_copy_load(&pipeline->copiers[input], step, pipeline->has_next);
  tf_kernel_restore_indices(pipeline->kernel, old);
}

/// With cp.async, all buffers but one are being filled at any time.
static void wait_for_group(state_t *pipeline, MlirValue step) {
  tf_builder_t *b = &pipeline->kernel->builder;
  const tf_plan_t *plan = pipeline->kernel->plan;
  int64_t ahead = buffer_count(plan) - 1;
  pipeline->next = tf_add_by(b, step, ahead);
  if (ahead == 0) {
    barrier(b);
    commit(pipeline);
  }
  tf_build_with(b, "nvvm.cp.async.wait.group", TF_NO_RESULT, TF_NO_VALUES,
                "n = %" PRId64 " : i32", tf_max(ahead - 1, 0));
  // An asynchronous instruction reads shared memory through another proxy.
  if (tf_plan_has_async_matrix(plan))
    tf_fence_async_proxy(b);
  barrier(b);
  // Every warp is now done with the buffers of the step before.
  if (ahead > 0 && !tf_plan_has_async_matrix(plan))
    commit(pipeline);
}

state_t tf_pipeline_begin(tf_kernel_t *kernel, const tf_view_t *views,
                          const tf_placement_t *placements) {
  state_t pipeline = {.kernel = kernel};
  TF_FOR_EACH_INPUT (input) {
    pipeline.copiers[input] =
        tf_copier_begin(kernel, input, &views[input], &placements[input]);
    pipeline.first[input] = tf_kernel_buffer(kernel, input);
  }
  return pipeline;
}

void tf_pipeline_fill(state_t *pipeline, const tf_task_t *task) {
  tf_builder_t *b = &pipeline->kernel->builder;
  const tf_plan_t *plan = pipeline->kernel->plan;
  MlirValue steps =
      tf_ceil_div_by(b, task->sizes[TF_K], plan->tile.block[TF_K]);
  pipeline->steps = tf_resize(b, steps, b->i32);
  if (!is_async(plan)) {
    prefetch(pipeline, tf_constant(b, b->i32, 0));
    commit(pipeline);
    return;
  }
  MlirValue ahead = tf_constant(b, b->i32, buffer_count(plan) - 1);
  tf_scope_t prologue = tf_begin_for(b, ahead, TF_NO_VALUES);
  pipeline->next = prologue.counter;
  commit(pipeline);
  tf_end_for(b, prologue, TF_NO_VALUES);
}

const MlirValue *tf_pipeline_wait(state_t *pipeline, MlirValue step) {
  if (is_async(pipeline->kernel->plan))
    wait_for_group(pipeline, step);
  else
    prefetch(pipeline, tf_add_by(&pipeline->kernel->builder, step, 1));
  find_buffers(pipeline, step, pipeline->current);
  return pipeline->current;
}

void tf_pipeline_release(state_t *pipeline) {
  const tf_plan_t *plan = pipeline->kernel->plan;
  bool has_one_buffer = buffer_count(plan) == 1;
  if (is_async(plan) && (has_one_buffer || !tf_plan_has_async_matrix(plan)))
    return;
  // The next step goes into buffers that other warps may still be reading.
  if (is_async(plan) || has_one_buffer)
    barrier(&pipeline->kernel->builder);
  commit(pipeline);
}
