//===- Scheduler.c - Which block computes what ----------------------------===//

#include "MLIR/Emit/Scheduler.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/AMD.h"

/// What a task covers of M or N.
static int64_t task_extent(const tf_plan_t *plan, tf_dim_t dim) {
  return plan->tile.block[dim] * tf_or_one(plan->tile.cluster[dim]);
}

static MlirValue tasks_along(tf_builder_t *b, const tf_plan_t *plan,
                             const tf_iteration_t *loops, tf_dim_t dim) {
  return tf_ceil_div_by(b, tf_size_along(b, loops, dim),
                        task_extent(plan, dim));
}

MlirValue tf_task_count(tf_builder_t *b, const tf_plan_t *plan,
                        const tf_iteration_t *loops) {
  MlirValue count = tasks_along(b, plan, loops, TF_M);
  count = tf_mul(b, count, tasks_along(b, plan, loops, TF_N));
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (!tf_is_tiled(loops, loop))
      count = tf_mul(b, count, loops->sizes[loop]);
  return count;
}

/// How many blocks share an output tile's K.
static int64_t count_parts(const tf_plan_t *plan) {
  return plan->grid.split_k * tf_or_one(plan->tile.cluster[TF_K]);
}

MlirValue tf_task_steps(tf_builder_t *b, const tf_plan_t *plan,
                        const tf_iteration_t *loops) {
  int64_t extent = plan->tile.block[TF_K] * count_parts(plan);
  return tf_resize(b, tf_ceil_div_by(b, tf_size_along(b, loops, TF_K), extent),
                   b->i32);
}

tf_launch_t tf_plan_launch(tf_builder_t *host, const tf_env_t *env,
                           const tf_plan_t *plan, const tf_iteration_t *loops,
                           MlirValue units) {
  int64_t cluster = tf_tile_cluster_size(&plan->tile);
  MlirValue clusters = tf_task_count(host, plan, loops);
  if (plan->grid.scheduler == TF_PERSISTENT)
    clusters = tf_binary(
        host, "arith.minui", clusters,
        tf_binary_by(host, "arith.maxui", tf_div_by(host, units, cluster), 1));
  return (tf_launch_t){.blocks = tf_mul_by(host, clusters, cluster),
                       .threads = tf_plan_all_threads(env, plan),
                       .shared_memory = plan->shared_memory,
                       .cluster = cluster};
}

/// "gpu.block_id" or "gpu.grid_dim", in clusters.
static MlirValue in_clusters(tf_builder_t *b, const tf_plan_t *plan,
                             const char *name) {
  return tf_div_by(b, tf_index_along_x(b, name),
                   tf_tile_cluster_size(&plan->tile));
}

MlirValue tf_cluster_rank(tf_builder_t *b, const tf_plan_t *plan) {
  return tf_rem_by(b, tf_index_along_x(b, "gpu.block_id"),
                   tf_tile_cluster_size(&plan->tile));
}

MlirValue tf_scheduler_rounds(tf_builder_t *b, const tf_plan_t *plan,
                              const tf_iteration_t *loops) {
  if (plan->grid.scheduler == TF_DATA_PARALLEL)
    return tf_constant(b, b->i32, 1);
  MlirValue count = tf_resize(b, tf_task_count(b, plan, loops), b->i32);
  MlirValue later =
      tf_sub(b, count, tf_add_by(b, in_clusters(b, plan, "gpu.block_id"), 1));
  return tf_add_by(b, tf_div(b, later, in_clusters(b, plan, "gpu.grid_dim")),
                   1);
}

/// Takes the lowest digit off `number`.
static MlirValue take_digit(tf_builder_t *b, MlirValue *number,
                            MlirValue base) {
  MlirValue digit = tf_rem(b, *number, base);
  *number = tf_div(b, *number, base);
  return digit;
}

tf_dim_t tf_band_dim(const tf_plan_t *plan) {
  return tf_codegen_swaps(&plan->tile) ? TF_N : TF_M;
}

int64_t tf_band_extent(const tf_plan_t *plan) {
  return plan->grid.band_rows * task_extent(plan, tf_band_dim(plan));
}

MlirValue tf_task_start(tf_kernel_t *kernel, MlirValue index) {
  tf_builder_t *b = &kernel->builder;
  // AMD's chips divide only in vector registers, and all that follows from the
  // quotient would stay in those.
  if (kernel->env->target->arch->vendor == TF_AMD &&
      tf_known_value(index) == TF_DYNAMIC)
    index = tf_amdgpu_scalar(b, index);
  return tf_resize(b, index, b->i64);
}

/// Where task `number` starts along M, N and the loops that are not tiled.
/// There are fewer than 2^31 tasks, so the divisions are 32 bits wide.
static void locate(tf_kernel_t *kernel, MlirValue number, tf_task_t *task,
                   MlirValue out_starts[TF_DIM_COUNT]) {
  tf_builder_t *b = &kernel->builder;
  const tf_plan_t *plan = kernel->plan;
  const tf_iteration_t *loops = task->loops;
  tf_dim_t down = tf_band_dim(plan), across = down == TF_M ? TF_N : TF_M;
  MlirValue rows = tf_resize(b, tasks_along(b, plan, loops, down), b->i32);
  MlirValue columns = tf_resize(b, tasks_along(b, plan, loops, across), b->i32);
  MlirValue index = take_digit(b, &number, tf_mul(b, rows, columns));

  int32_t band = plan->grid.band_rows;
  MlirValue top = tf_div_by(b, tf_div(b, index, columns), band);
  top = tf_mul_by(b, top, band);
  MlirValue height = tf_binary_by(b, "arith.minui", tf_sub(b, rows, top), band);
  index = tf_sub(b, index, tf_mul(b, top, columns));
  MlirValue position[TF_DIM_COUNT];
  position[down] = tf_add(b, top, take_digit(b, &index, height));
  position[across] = index;

  MlirValue rank = tf_cluster_rank(b, plan);
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim) {
    int64_t blocks = tf_or_one(plan->tile.cluster[dim]);
    MlirValue block =
        tf_add(b, tf_mul_by(b, position[dim], blocks),
               take_digit(b, &rank, tf_constant(b, b->i32, blocks)));
    out_starts[dim] =
        tf_mul_by(b, tf_task_start(kernel, block), plan->tile.block[dim]);
  }
  for (int32_t loop = loops->count - 1; loop >= 0; --loop) {
    if (tf_is_tiled(loops, loop))
      continue;
    MlirValue size = tf_resize(b, loops->sizes[loop], b->i32);
    task->starts[loop] = tf_task_start(kernel, take_digit(b, &number, size));
  }
}

MlirValue tf_clamp_extent(tf_builder_t *b, int64_t extent, MlirValue start,
                          MlirValue size) {
  MlirValue left = tf_sub(b, size, start);
  return tf_resize(b, tf_binary_by(b, "arith.minui", left, extent), b->i32);
}

/// Narrows K to the task's part, and returns where that starts. The last parts
/// may be short or empty.
static MlirValue take_part(tf_builder_t *b, const tf_plan_t *plan,
                           tf_task_t *task) {
  MlirValue part = tf_constant(b, b->i64, 0);
  if (count_parts(plan) == 1)
    return part;
  if (plan->grid.split_k > 1)
    part = task->starts[tf_max(task->loops->count - 1, 0)];
  if (plan->tile.cluster[TF_K] > 1)
    part = tf_add(b, tf_mul_by(b, part, plan->tile.cluster[TF_K]),
                  tf_resize(b, tf_cluster_rank(b, plan), b->i64));
  MlirValue steps = tf_resize(b, tf_task_steps(b, plan, task->loops), b->i64);
  MlirValue length = tf_mul_by(b, steps, plan->tile.block[TF_K]);
  MlirValue start = tf_mul(b, part, length);
  MlirValue left =
      tf_binary_by(b, "arith.maxsi", tf_sub(b, task->sizes[TF_K], start), 0);
  task->sizes[TF_K] = tf_binary(b, "arith.minui", left, length);
  return start;
}

tf_task_t tf_scheduler_task(tf_kernel_t *kernel, const tf_iteration_t *loops,
                            MlirValue round) {
  tf_builder_t *b = &kernel->builder;
  const tf_plan_t *plan = kernel->plan;
  tf_task_t task = {loops, .block = plan->tile.block};
  MlirValue number = in_clusters(b, plan, "gpu.block_id");
  if (!mlirValueIsNull(round))
    number = tf_add(b, number,
                    tf_mul(b, round, in_clusters(b, plan, "gpu.grid_dim")));
  MlirValue starts[TF_DIM_COUNT];
  locate(kernel, number, &task, starts);
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    MlirValue size = task.sizes[dim] = tf_size_along(b, loops, dim);
    if (dim == TF_K)
      starts[dim] = take_part(b, plan, &task);
    else if (plan->tile.cluster[dim] > 1 &&
             !tf_is_known_multiple(size, task_extent(plan, dim)))
      task.exists = tf_both(b, task.exists, tf_is_less(b, starts[dim], size));
    bool is_whole = tf_is_known_multiple(size, task.block[dim]);
    if (dim != TF_K && loops->overlaps[dim]) {
      MlirValue last = tf_binary_by(b, "arith.maxsi",
                                    tf_add_by(b, size, -task.block[dim]), 0);
      starts[dim] = tf_binary(b, "arith.minui", starts[dim], last);
      is_whole = tf_known_value(size) >= task.block[dim];
    }
    if (loops->tiled[dim] != TF_NO_LOOP)
      task.starts[loops->tiled[dim]] = starts[dim];
    if (!is_whole)
      task.limits[dim] =
          tf_clamp_extent(b, task.block[dim],
                          dim == TF_K ? tf_constant(b, b->i64, 0) : starts[dim],
                          task.sizes[dim]);
  }
  return task;
}

//===----------------------------------------------------------------------===//
// Elementwise kernels
//===----------------------------------------------------------------------===//

static int64_t run_extent(const tf_iteration_t *loops, const int32_t *block,
                          int32_t loop) {
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    if (loop == loops->tiled[dim])
      return block[dim];
  return 1;
}

static MlirValue runs_along(tf_builder_t *b, const tf_iteration_t *loops,
                            const int32_t *block, int32_t loop) {
  return tf_ceil_div_by(b, loops->sizes[loop], run_extent(loops, block, loop));
}

MlirValue tf_run_count(tf_builder_t *b, const tf_iteration_t *loops,
                       const tf_array_t *array, const int32_t *block) {
  MlirValue count = tf_constant(b, b->i64, 1);
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (tf_array_has_loop(array, loop))
      count = tf_mul(b, count, runs_along(b, loops, block, loop));
  return count;
}

tf_task_t tf_scheduler_run(tf_builder_t *b, const tf_iteration_t *loops,
                           const tf_array_t *array, const int32_t *block,
                           tf_dim_t first, int64_t threads) {
  MlirValue number = tf_add(
      b,
      tf_mul_by(b, tf_resize(b, tf_index_along_x(b, "gpu.block_id"), b->i64),
                threads),
      tf_resize(b, tf_index_along_x(b, "gpu.thread_id"), b->i64));
  tf_task_t task = {
      loops, block,
      .exists = tf_is_less(b, number, tf_run_count(b, loops, array, block))};
  for (int32_t i = loops->count; i >= 0; --i) {
    int32_t loop = i == loops->count ? loops->tiled[first] : i;
    if (tf_array_has_loop(array, loop) && mlirValueIsNull(task.starts[loop]))
      task.starts[loop] = tf_mul_by(
          b, take_digit(b, &number, runs_along(b, loops, block, loop)),
          run_extent(loops, block, loop));
  }
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    int32_t loop = loops->tiled[dim];
    task.sizes[dim] = tf_size_along(b, loops, dim);
    if (!tf_is_known_multiple(task.sizes[dim], block[dim]))
      task.limits[dim] = tf_clamp_extent(
          b, block[dim],
          loop == TF_NO_LOOP ? tf_constant(b, b->i64, 0) : task.starts[loop],
          task.sizes[dim]);
  }
  return task;
}
