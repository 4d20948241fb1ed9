//===- AttentionTiles.c - The tile that suits an attention ----------------===//
//
// Few tiles are worth having, so they are listed. Of those that fit, the one is
// taken whose busiest unit would finish first.
//
//===----------------------------------------------------------------------===//

#include "Backend/Codegen/Attention.h"

#include "Tile/Registers.h"
#include "Tile/Resources.h"

#include <math.h>

typedef struct shape {
  int32_t queries, keys, warps, stages;
  /// Of a block that has a unit to itself, beside the best of its list.
  double speed;
  /// If it is not 0, the blocks are not persistent, and two that share a unit
  /// have this speed together.
  double paired_speed;
} shape_t;

// The speeds with TMA were measured on an H100, with long sequences, but for
// that of 32 keys. The others only put the larger tiles first. Each list ends
// with an empty shape.
// clang-format off
static const shape_t narrow_heads[] = {
  {192, 128, 12, 3, 1, 0}, {128, 128, 8, 3, 0.9, 0}, {64, 128, 4, 2, 0.68, 0.96}, {0}};
static const shape_t usual_heads[] = {
  {128, 128, 8, 2, 1, 0}, {64, 128, 4, 2, 0.76, 0}, {0}};
static const shape_t wide_heads[] = {
  {128, 80, 8, 2, 1, 0}, {128, 64, 8, 2, 0.97, 0}, {64, 64, 4, 2, 0.83, 0},
  {64, 32, 4, 2, 0.4, 0}, {0}};
static const shape_t without_tma[] = {
  {128, 64, 4, 0, 1, 0}, {128, 64, 8, 0, 0.9, 0}, {64, 64, 4, 0, 0.8, 0},
  {64, 32, 4, 0, 0.6, 0}, {128, 16, 8, 0, 0.5, 0}, {64, 16, 4, 0, 0.4, 0},
  {32, 32, 2, 0, 0.3, 0}, {16, 16, 1, 0, 0.1, 0}, {0}};
// clang-format on

enum {
  NARROW_HEAD = 64,
  USUAL_HEAD = 128,
  /// A head is padded to this, which keeps its swizzle wide.
  HEAD_GRANULE = 32,
  /// The most that leave registers for a mask.
  MASKED_KEYS = 64,
  /// What stands for a size that is not known.
  USUAL_UNITS = 128,
  USUAL_HEADS = 32,
  USUAL_LENGTH = 4096,
  /// What it costs to begin and end a task, and to merge parts, in keys.
  TASK_KEYS = 128,
  MERGE_KEYS = 512,
  MOST_PARTS = 32,
};

static double or_usual(int64_t size, int64_t usual) {
  return (double)(size > 0 ? size : usual);
}

static double units_of(const tf_env_t *env) {
  return or_usual(env->target->specs.compute_units, USUAL_UNITS);
}

static double task_count(const tf_problem_t *problem, const shape_t *shape) {
  return or_usual(problem->batch, USUAL_HEADS) *
         ceil(or_usual(problem->size[TF_M], USUAL_LENGTH) / shape->queries);
}

/// In scores at the best speed, for the busiest unit.
static double time_of(const tf_env_t *env, const shape_t *shape,
                      int32_t parts) {
  const tf_problem_t *problem = &env->problem;
  double keys = or_usual(problem->size[TF_N], USUAL_LENGTH),
         queries = or_usual(problem->size[TF_M], USUAL_LENGTH);
  double share = task_count(problem, shape) * parts / units_of(env);
  bool is_paired = shape->paired_speed > 0 && share > 1;
  double overhead = TASK_KEYS * (1 + is_paired);
  if (problem->is_causal)
    keys = fmin(keys, queries);
  double longest = ceil(keys / shape->keys / parts) * shape->keys;
  double all = ceil(share) * (longest + overhead);
  if (problem->is_causal)
    all = share * (longest * (1 - keys / queries / 2) + shape->queries / 2.0 +
                   overhead);
  double time = fmax((longest + TASK_KEYS) / shape->speed,
                     all / (is_paired ? shape->paired_speed : shape->speed));
  return shape->queries * (time + (parts > 1) * MERGE_KEYS);
}

/// Enough parts to give each unit a task, if that is worth the merge.
static int32_t choose_parts(const tf_env_t *env, const shape_t *shape) {
  int32_t parts = (int32_t)fmin(
      units_of(env) / task_count(&env->problem, shape), MOST_PARTS);
  return parts > 1 && time_of(env, shape, parts) < time_of(env, shape, 1)
             ? parts
             : 0;
}

/// The request, with what it leaves open taken from `shape`.
static tf_tile_t tile_of(const tf_env_t *env, const tf_tile_t *request,
                         const shape_t *shape) {
  tf_tile_t tile = *request;
  tile.block[TF_M] = shape->queries;
  tile.block[TF_N] = shape->keys;
  tile.block[TF_K] = (int32_t)tf_round_up(
      tf_min(env->problem.size[TF_K], TF_MAX_NUMBER), HEAD_GRANULE);
  if (!tile.warps[TF_M]) {
    tile.warps[TF_M] = shape->warps;
    tile.warps[TF_N] = 1;
  }
  tile.stages = tile.stages ? tile.stages : shape->stages;
  tile.split_k = tile.split_k ? tile.split_k : choose_parts(env, shape);
  int32_t *options = tile.options;
  if (!options[TF_CODEGEN_TMA] && tf_attention_has_tma(env))
    options[TF_CODEGEN_TMA] = TF_TRUE;
  if (!options[TF_CODEGEN_PERSISTENT] && options[TF_CODEGEN_TMA] == TF_TRUE &&
      shape->paired_speed == 0)
    options[TF_CODEGEN_PERSISTENT] = TF_TRUE;
  return tile;
}

/// The registers that may spill, or INT64_MAX if the tile does not fit or will
/// spill. Under TMA the count needs a margin only for a mask.
static int64_t risk_of(const tf_env_t *env, const tf_tile_t *tile) {
  enum { MASK_MARGIN = 24 };
  tf_plan_t plan;
  tf_report_t report = {0};
  tf_plan_begin(env, tile, &plan);
  tf_plan_check(env, &plan, &report);
  if (report.errors)
    return INT64_MAX;
  tf_plan_schedule(env, &plan);
  tf_register_count_t count = tf_plan_registers(env, &plan);
  if (count.budget && count.needed > count.budget)
    return INT64_MAX;
  if (!tf_plan_copies_by_tma(&plan))
    return count.at_risk;
  return tf_max(
      count.needed + env->problem.is_masked * MASK_MARGIN - count.budget, 0);
}

static const shape_t *shapes_for(const tf_env_t *env,
                                 const tf_tile_t *request) {
  int64_t head = tf_max(env->problem.size[TF_K], env->problem.value_dim);
  if (!tf_attention_has_tma(env) || request->options[TF_CODEGEN_TMA] == TF_ZERO)
    return without_tma;
  if (env->problem.is_masked || head > USUAL_HEAD)
    return wide_heads;
  return head > NARROW_HEAD ? usual_heads : narrow_heads;
}

void tf_codegen_suggest_attention(const tf_env_t *env, tf_tile_t *request) {
  if (env->problem.op != TF_ATTENTION || request->block[TF_M])
    return;
  const tf_tile_t asked = *request;
  double least_time = INFINITY;
  int64_t least_risk = INT64_MAX;
  for (const shape_t *shape = shapes_for(env, &asked); shape->queries;
       ++shape) {
    tf_tile_t tile = tile_of(env, &asked, shape);
    double time = time_of(env, shape, (int32_t)tf_or_one(tile.split_k));
    if ((time >= least_time && !least_risk) ||
        (env->problem.is_masked && shape->keys > MASKED_KEYS))
      continue;
    int64_t risk = risk_of(env, &tile);
    if (risk < least_risk || !risk) {
      least_time = time;
      least_risk = risk;
      *request = tile;
    }
  }
}
