//===- Scheduler.h - Which block computes what --------------------*- C -*-===//
//
// A task is an output tile for each block of a cluster, and a range of K. If
// the plan splits K, the last of the loops counts its parts.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_SCHEDULER_H
#define TILEFIT_MLIR_EMIT_SCHEDULER_H

#include "MLIR/Emit/Kernel.h"

/// The running block's share of a task.
typedef struct tf_task {
  const tf_iteration_t *loops;
  const int32_t *block;
  /// Where it starts along each loop, as i64.
  MlirValue starts[TF_MAX_LOOPS];
  /// All of M and N, and the task's own range of K, as i64.
  MlirValue sizes[TF_DIM_COUNT];
  /// How much of its first step lies within the problem, as i32. TF_NO_VALUE
  /// along a dimension that the block divides.
  MlirValue limits[TF_DIM_COUNT];
  /// False for a block of a cluster that lies past the edge.
  MlirValue exists;
} tf_task_t;

/// As i64.
MlirValue tf_task_count(tf_builder_t *b, const tf_plan_t *plan,
                        const tf_iteration_t *loops);

/// The steps of the longest task, as i32.
MlirValue tf_task_steps(tf_builder_t *b, const tf_plan_t *plan,
                        const tf_iteration_t *loops);

/// The shape of a plan's launch on a device with so many compute `units`.
tf_launch_t tf_plan_launch(tf_builder_t *host, const tf_env_t *env,
                           const tf_plan_t *plan, const tf_iteration_t *loops,
                           MlirValue units);

/// Tasks go down a band before they move right. That is along the M of the
/// problem, also for a plan that has swapped it with N: blocks that share their
/// part of B, which comes from DRAM, get it sooner if they are neighbours.
tf_dim_t tf_band_dim(const tf_plan_t *plan);

/// The elements of a band along that dimension.
int64_t tf_band_extent(const tf_plan_t *plan);

/// How many tasks the running block has, as i32.
MlirValue tf_scheduler_rounds(tf_builder_t *b, const tf_plan_t *plan,
                              const tf_iteration_t *loops);

/// One of them. TF_NO_VALUE is the first.
tf_task_t tf_scheduler_task(tf_kernel_t *kernel, const tf_iteration_t *loops,
                            MlirValue round);

/// An i32 that the block's number was divided into, as one of a task's starts.
MlirValue tf_task_start(tf_kernel_t *kernel, MlirValue index);

/// The running block's place in its cluster, as i32.
MlirValue tf_cluster_rank(tf_builder_t *b, const tf_plan_t *plan);

/// How many of `extent` elements from `start` on lie within `size`, as i32.
MlirValue tf_clamp_extent(tf_builder_t *b, int64_t extent, MlirValue start,
                          MlirValue size);

/// For an elementwise kernel: how many runs of the size `block` cover the loops
/// that index `array`, as i64.
MlirValue tf_run_count(tf_builder_t *b, const tf_iteration_t *loops,
                       const tf_array_t *array, const int32_t *block);

/// The running thread's run, which need not exist. Neighbouring threads go
/// along `first`, and a block has so many `threads`.
tf_task_t tf_scheduler_run(tf_builder_t *b, const tf_iteration_t *loops,
                           const tf_array_t *array, const int32_t *block,
                           tf_dim_t first, int64_t threads);

#endif // TILEFIT_MLIR_EMIT_SCHEDULER_H
