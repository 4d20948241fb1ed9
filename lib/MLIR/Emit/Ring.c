//===- Ring.c - A pipeline between warps that load and multiply -----------===//

#include "MLIR/Emit/Ring.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/Decode.h"
#include "MLIR/Emit/MBarrier.h"

#include <inttypes.h>

static MlirValue buffer_at(const tf_ring_t *ring, int buffer, int64_t bytes,
                           MlirValue position) {
  tf_kernel_t *kernel = ring->kernel;
  tf_builder_t *b = &kernel->builder;
  MlirValue stage = tf_rem_by(b, position, kernel->plan->tile.stages);
  return tf_pointer_add(b, tf_kernel_buffer(kernel, buffer),
                        tf_mul_by(b, stage, bytes));
}

static MlirValue stage_at(const tf_ring_t *ring, tilefit_operand_t input,
                          MlirValue position) {
  return buffer_at(ring, input, ring->kernel->plan->buffers[input].size,
                   position);
}

/// The barriers are a plan's last buffer.
static MlirValue barrier_at(const tf_ring_t *ring, tf_signal_t signal,
                            MlirValue position) {
  MlirValue pair = buffer_at(ring, ring->kernel->plan->buffer_count - 1,
                             TF_STAGE_BARRIER_BYTES, position);
  return tf_pointer_add_by(&ring->kernel->builder, pair,
                           signal * TF_STAGE_BARRIER_BYTES / 2);
}

static void wait_for(const tf_ring_t *ring, tf_signal_t signal,
                     MlirValue position) {
  tf_builder_t *b = &ring->kernel->builder;
  MlirValue lap = tf_div_by(b, position, ring->kernel->plan->tile.stages);
  tf_mbarrier_wait(b, barrier_at(ring, signal, position), signal, lap);
}

static void initialize(const tf_ring_t *ring) {
  tf_builder_t *b = &ring->kernel->builder;
  const tf_tile_t *tile = &ring->kernel->plan->tile;
  const int64_t arrivals[] = {[TF_FULL] = 1,
                              [TF_EMPTY] = tf_tile_warp_count(tile) *
                                           tf_tile_cluster_size(tile)};
  MlirValue thread = ring->kernel->thread;
  tf_scope_t has_stage = tf_begin_if(
      b, tf_is_less(b, thread, tf_constant(b, b->i32, tile->stages)));
  for (tf_signal_t signal = TF_FULL; signal <= TF_EMPTY; ++signal)
    tf_mbarrier_init(b, barrier_at(ring, signal, thread), arrivals[signal]);
  tf_build(b, "nvvm.fence.mbarrier.init", TF_NO_RESULT, TF_NO_VALUES);
  TF_FOR_EACH_INPUT (input)
    tf_tensor_prefetch(b, &ring->tensors[input]);
  tf_end_if(b, has_stage);
}

/// The problem's B, which is usually weights.
static tilefit_operand_t weights_of(const tf_plan_t *plan) {
  return tf_codegen_swaps(&plan->tile) ? TILEFIT_OPERAND_A : TILEFIT_OPERAND_B;
}

/// A single band reads B once, so that it should not push A out of L2, or the
/// parts of a split K.
static void stream_weights(tf_ring_t *ring, tf_builder_t *host,
                           const tf_iteration_t *loops) {
  tf_kernel_t *kernel = ring->kernel;
  tf_builder_t *b = &kernel->builder;
  MlirValue rows = tf_size_along(host, loops, tf_band_dim(kernel->plan));
  int64_t band = tf_band_extent(kernel->plan);
  if (tf_known_value(rows) <= band)
    tf_tensor_evict_first(b, &ring->tensors[weights_of(kernel->plan)],
                          tf_is_less(b, tf_kernel_capture(kernel, rows),
                                     tf_constant(b, b->i64, band + 1)));
}

tf_ring_t tf_ring_begin(tf_kernel_t *kernel, tf_builder_t *host,
                        const tf_array_t *inputs, const tf_iteration_t *loops,
                        const tf_placement_t *placements) {
  tf_builder_t *b = &kernel->builder;
  tf_ring_t ring = {kernel, .placements = placements};
  TF_FOR_EACH_INPUT (input) {
    const tf_placement_t *placement = &placements[input];
    // Rows that no block has are not loaded. What stands in their place goes
    // only into sums that are not stored.
    ring.rows[input] = placement->shared.rows;
    tf_iteration_t units = tf_loops_in_units(host, kernel->env, input, loops);
    int64_t size =
        tf_known_value(tf_size_along(host, &units, tf_outer_dim(input)));
    int64_t box =
        tf_codegen_box_rows(&kernel->plan->tile, input, ring.rows[input]);
    if (placement->major == TF_K && box == ring.rows[input] && size > 0 &&
        size < box)
      box = ring.rows[input] = size;
    ring.tensors[input] =
        tf_tensor_capture(kernel, host, &inputs[input], &units, input,
                          placement->major, &placement->shared, box);
  }
  stream_weights(&ring, host, loops);
  initialize(&ring);
  tf_build(b, "gpu.barrier", TF_NO_RESULT, TF_NO_VALUES);
  if (tf_tile_cluster_size(&kernel->plan->tile) > 1) {
    tf_build(b, "nvvm.cluster.arrive.relaxed", TF_NO_RESULT, TF_NO_VALUES);
    tf_build(b, "nvvm.cluster.wait", TF_NO_RESULT, TF_NO_VALUES);
  }
  return ring;
}

/// Loads the block's slice of each panel: only into L2, if there is no
/// position.
static void load_input(const tf_ring_t *ring, tilefit_operand_t input,
                       MlirValue position, const tf_task_t *task,
                       MlirValue step) {
  tf_builder_t *b = &ring->kernel->builder;
  const tf_plan_t *plan = ring->kernel->plan;
  const tf_tensor_t *tensor = &ring->tensors[input];
  const tf_shared_layout_t *shared = &ring->placements[input].shared;
  int64_t sharers = tf_codegen_sharers(&plan->tile, input);
  int64_t rows = ring->rows[input] / sharers;
  MlirValue top =
      tf_mul_by(b, tf_rem_by(b, tf_cluster_rank(b, plan), sharers), rows);
  tf_coordinate_t first = {{top, tf_constant(b, b->i32, 0)}};
  MlirValue *k = &first.at[tf_codegen_axis(&ring->placements[input], TF_K)];
  *k = tf_add(b, *k,
              tf_mul_by(b, step,
                        tf_codegen_stored_extent(ring->kernel->env, &plan->tile,
                                                 input, TF_K)));
  tf_task_t units = tf_task_in_units(ring->kernel, input, task);
  for (int64_t column = 0; column < shared->columns;
       column += tf_panel_columns(shared))
    for (int64_t row = 0; row < rows; row += tensor->box_rows) {
      tf_offset_t offset = {{row, column}};
      tf_coordinate_t box = tf_coordinate_add(b, first, offset);
      if (mlirValueIsNull(position)) {
        tf_tma_prefetch(b, tensor, &units, box);
        continue;
      }
      MlirValue bytes = tf_add_by(b, tf_mul_by(b, top, shared->pitch),
                                  tf_shared_layout_byte(shared, offset));
      tf_tma_load(b, tensor, &units, box,
                  tf_pointer_add(b, stage_at(ring, input, position), bytes),
                  barrier_at(ring, TF_FULL, position), sharers);
    }
}

void tf_ring_prefetch(const tf_ring_t *ring, const tf_iteration_t *loops) {
  tf_kernel_t *kernel = ring->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_plan_t *plan = kernel->plan;
  int64_t k = tf_known_value(tf_size_along(b, loops, TF_K));
  if (k == TF_DYNAMIC || k > (int64_t)plan->tile.stages *
                                 plan->tile.block[TF_K] * plan->grid.split_k)
    return;
  tf_scope_t first_warp = tf_begin_if(b, tf_is_equal_to(b, kernel->warp, 0));
  tf_scope_t first_lane = tf_begin_if(b, tf_elect_one(b));
  tf_task_t task = tf_scheduler_task(kernel, loops, TF_NO_VALUE);
  tf_scope_t steps =
      tf_begin_for(b, tf_task_steps(b, plan, loops), TF_NO_VALUES);
  load_input(ring, weights_of(plan), TF_NO_VALUE, &task, steps.counter);
  tf_end_for(b, steps, TF_NO_VALUES);
  tf_end_if(b, first_lane);
  tf_end_if(b, first_warp);
}

void tf_ring_load(const tf_ring_t *ring, MlirValue position,
                  const tf_task_t *task, MlirValue step) {
  int64_t bytes = 0;
  TF_FOR_EACH_INPUT (input) {
    const tf_shared_layout_t *shared = &ring->placements[input].shared;
    bytes += ring->rows[input] * shared->columns * shared->element_bytes;
  }
  wait_for(ring, TF_EMPTY, position);
  tf_mbarrier_expect(&ring->kernel->builder,
                     barrier_at(ring, TF_FULL, position), bytes);
  TF_FOR_EACH_INPUT (input)
    load_input(ring, input, position, task, step);
}

const MlirValue *tf_ring_wait(tf_ring_t *ring, MlirValue position) {
  wait_for(ring, TF_FULL, position);
  TF_FOR_EACH_INPUT (input)
    ring->current[input] = stage_at(ring, input, position);
  return ring->current;
}

void tf_ring_release(const tf_ring_t *ring, MlirValue position) {
  tf_builder_t *b = &ring->kernel->builder;
  int64_t blocks = tf_tile_cluster_size(&ring->kernel->plan->tile);
  // Lane i tells block i.
  tf_ptx(b, TF_VALUES(barrier_at(ring, TF_EMPTY, position), ring->kernel->lane),
         "{ .reg .pred tells; setp.lt.u32 tells, $1, %" PRId64 "; %s }", blocks,
         blocks == 1 ? "@tells mbarrier.arrive.shared::cta.b64 _, [$0];"
                     : ".reg .b32 remote; "
                       "@tells mapa.shared::cluster.u32 remote, $0, $1; "
                       "@tells mbarrier.arrive.shared::cluster.b64 _, "
                       "[remote];");
}

void tf_ring_drain(const tf_ring_t *ring, MlirValue end) {
  tf_builder_t *b = &ring->kernel->builder;
  const tf_tile_t *tile = &ring->kernel->plan->tile;
  if (tf_tile_cluster_size(tile) == 1)
    return;
  // A block's barriers have to outlive the arrivals of the other blocks.
  tf_scope_t stages =
      tf_begin_for(b, tf_constant(b, b->i32, tile->stages), TF_NO_VALUES);
  wait_for(ring, TF_EMPTY, tf_add(b, end, stages.counter));
  tf_end_for(b, stages, TF_NO_VALUES);
}
