//===- FlashTasks.c - Which block attends to what -------------------------===//
//
// Causal tasks differ in length. A band of heads gives its tasks in the order
// of their length, and every other band in reverse, so that the last ends with
// its shortest. Persistent blocks take each other round in reverse too, and so
// all get much the same number of steps.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Kernels/Flash.h"

static MlirValue minimum(tf_builder_t *b, MlirValue x, MlirValue y) {
  return tf_binary(b, "arith.minui", x, y);
}

/// Counts down from `count` rather than up, if `turn` is odd.
static MlirValue reverse_if_odd(tf_builder_t *b, MlirValue turn,
                                MlirValue index, MlirValue count) {
  MlirValue is_even = tf_is_equal_to(b, tf_rem_by(b, turn, 2), 0);
  return tf_select(b, is_even, index,
                   tf_add_by(b, tf_sub(b, count, index), -1));
}

static MlirValue task_count(const tf_flash_t *flash) {
  tf_builder_t *b = &flash->kernel->builder;
  return tf_resize(
      b, tf_task_count(b, &flash->views.output.plan, &flash->own.output_loops),
      b->i32);
}

static MlirValue task_number(tf_builder_t *b, MlirValue round) {
  MlirValue block = tf_index_along_x(b, "gpu.block_id");
  if (mlirValueIsNull(round))
    return block;
  MlirValue blocks = tf_index_along_x(b, "gpu.grid_dim");
  return tf_add(b, tf_mul(b, round, blocks),
                reverse_if_odd(b, round, block, blocks));
}

MlirValue tf_flash_rounds(const tf_flash_t *flash) {
  tf_builder_t *b = &flash->kernel->builder;
  if (flash->views.output.plan.grid.scheduler == TF_DATA_PARALLEL)
    return tf_constant(b, b->i32, 1);
  MlirValue count = task_count(flash);
  MlirValue full = tf_div(b, count, tf_index_along_x(b, "gpu.grid_dim"));
  MlirValue has_more = tf_is_less(b, task_number(b, full), count);
  return tf_add(b, full, tf_resize(b, has_more, b->i32));
}

/// Sets where a task starts along the queries and the loops that are not tiled.
static void locate(const tf_flash_t *flash, MlirValue number, tf_task_t *task) {
  tf_builder_t *b = &flash->kernel->builder;
  const tf_iteration_t *loops = task->loops;
  int32_t band = flash->views.scores.plan.grid.band_rows;
  MlirValue tiles = tf_resize(
      b, tf_ceil_div_by(b, task->sizes[TF_M], task->block[TF_M]), b->i32);
  MlirValue head = tf_div(b, number, tiles), tile = tf_rem(b, number, tiles);
  if (flash->views.scores.env.problem.is_causal) {
    MlirValue heads = tf_div(b, task_count(flash), tiles);
    MlirValue top = tf_mul_by(b, tf_div_by(b, head, band), band);
    MlirValue left = tf_sub(b, heads, top);
    MlirValue height = tf_binary_by(b, "arith.minui", left, band);
    MlirValue index = tf_sub(b, number, tf_mul(b, top, tiles));
    head = tf_add(b, top, tf_rem(b, index, height));
    tile = reverse_if_odd(b, tf_ceil_div_by(b, left, band),
                          tf_div(b, index, height), tiles);
  }
  task->starts[loops->tiled[TF_M]] =
      tf_mul_by(b, tf_task_start(flash->kernel, tile), task->block[TF_M]);
  for (int32_t loop = loops->count - 1; loop >= 0; --loop) {
    if (tf_is_tiled(loops, loop))
      continue;
    MlirValue size = tf_resize(b, loops->sizes[loop], b->i32);
    task->starts[loop] = tf_task_start(flash->kernel, tf_rem(b, head, size));
    head = tf_div(b, head, size);
  }
}

/// Narrows the keys to those that the task's queries see, and then to its part
/// of them. An empty part starts at the first key, which exists.
static void take_keys(const tf_flash_t *flash, tf_task_t *task) {
  tf_builder_t *b = &flash->kernel->builder;
  const tf_iteration_t *loops = task->loops;
  int32_t parts = flash->views.scores.plan.grid.split_k;
  MlirValue *keys = &task->sizes[TF_N];
  if (flash->views.scores.env.problem.is_causal)
    *keys = minimum(
        b, *keys,
        tf_add_by(b, task->starts[loops->tiled[TF_M]], task->block[TF_M]));
  if (parts == 1)
    return;
  MlirValue steps = tf_ceil_div_by(b, *keys, task->block[TF_N]), bounds[2];
  for (int i = 0; i < 2; ++i) {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there are loops
    MlirValue part = tf_add_by(b, task->starts[loops->count - 1], i);
    MlirValue step = tf_div_by(b, tf_mul(b, part, steps), parts);
    bounds[i] = tf_mul_by(b, step, task->block[TF_N]);
  }
  task->starts[loops->tiled[TF_N]] = bounds[0];
  *keys = tf_sub(b, minimum(b, bounds[1], *keys), bounds[0]);
}

/// Gives a task the limits of the dimensions that its block may not divide.
static void set_limits(tf_builder_t *b, tf_task_t *task, tf_dim_t walked) {
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    int32_t loop = task->loops->tiled[dim];
    task->limits[dim] = TF_NO_VALUE;
    if (!tf_is_known_multiple(task->loops->sizes[loop], task->block[dim]))
      task->limits[dim] = tf_clamp_extent(
          b, task->block[dim],
          dim == walked ? tf_constant(b, b->i64, 0) : task->starts[loop],
          task->sizes[dim]);
  }
}

static void count_steps(const tf_flash_t *flash, tf_flash_task_t *task) {
  tf_builder_t *b = &flash->kernel->builder;
  const tf_task_t *scores = &task->scores;
  const int32_t *tiled = scores->loops->tiled;
  int64_t extent = scores->block[TF_N];
  task->keys = tf_resize(b, scores->sizes[TF_N], b->i32);
  task->steps =
      tf_resize(b, tf_ceil_div_by(b, scores->sizes[TF_N], extent), b->i32);
  MlirValue seen = task->keys;
  if (flash->views.scores.env.problem.is_causal) {
    MlirValue ahead =
        tf_sub(b, scores->starts[tiled[TF_M]], scores->starts[tiled[TF_N]]);
    task->diagonal = tf_add_by(b, tf_resize(b, ahead, b->i32), 1);
    seen = minimum(b, seen, tf_binary_by(b, "arith.maxsi", task->diagonal, 0));
  } else if (mlirValueIsNull(scores->limits[TF_N]) &&
             flash->views.scores.plan.grid.split_k == 1) {
    return;
  }
  task->whole_steps = tf_div_by(b, seen, extent);
}

tf_flash_task_t tf_flash_task(const tf_flash_t *flash, MlirValue round) {
  tf_builder_t *b = &flash->kernel->builder;
  const tf_iteration_t *loops = &flash->own.attention.loops;
  tf_flash_task_t task = {
      .scores = {loops, .block = flash->views.scores.plan.tile.block}};
  tf_task_t *scores = &task.scores, *output = &task.output;
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    scores->sizes[dim] = tf_size_along(b, loops, dim);
    scores->starts[loops->tiled[dim]] = tf_constant(b, b->i64, 0);
  }
  locate(flash, task_number(b, round), scores);
  take_keys(flash, scores);
  set_limits(b, scores, TF_N);
  count_steps(flash, &task);

  *output = *scores;
  output->loops = &flash->own.output_loops;
  output->block = flash->views.output.plan.tile.block;
  output->sizes[TF_N] = tf_size_along(b, output->loops, TF_N);
  output->sizes[TF_K] = scores->sizes[TF_N];
  set_limits(b, output, TF_K);
  return task;
}
