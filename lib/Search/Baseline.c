//===- Baseline.c - A valid tile, whatever its speed ----------------------===//
//
// The backend completes a tile that has a block. This finds it one: the nearest
// to a block that suits the problem, unless one further off runs better.
//
//===----------------------------------------------------------------------===//

#include "Search/Baseline.h"

#include "Search/Sizes.h"
#include "Support/Math.h"

#include <float.h>

/// A block of 128 x 128 and 128 bytes of K, or as much as the problem needs.
static int64_t suitable_extent(const tf_problem_t *problem, tf_dim_t dim) {
  enum { LEAST = 16, MOST = 128, MOST_K_BITS = 128 * TF_BITS_PER_BYTE };
  if (problem->op == TF_ATTENTION && dim == TF_K &&
      problem->size[dim] != TF_DYNAMIC)
    return problem->size[dim];
  int64_t most =
      dim == TF_K ? MOST_K_BITS / tf_type_bits(problem->a.type) : MOST;
  int64_t extent = LEAST;
  while (2 * extent <= most &&
         (problem->size[dim] == TF_DYNAMIC || extent < problem->size[dim]))
    extent *= 2;
  return extent;
}

/// How much further from the suitable block it is worth going to avoid this
/// plan.
static double penalty(const tf_env_t *env, const tf_plan_t *plan,
                      const tf_report_t *report) {
  enum {
    EACH_ERROR = 1 << 30,
    SPILLS = 256,
    LESSER_INSTRUCTION = 5,
    NO_PIPELINE = 3
  };
  double factor = 1;
  for (tf_rule_set_t errors = report->errors; errors; errors &= errors - 1)
    factor *= EACH_ERROR;
  if (report->warnings & TF_RULE_BIT(TF_RULE_REGISTERS))
    factor *= SPILLS;
  if (plan->forms &&
      plan->instruction.form != tf_env_best_form(env, plan->forms))
    factor *= LESSER_INSTRUCTION;
  tf_dim_t dim = tf_problem_loop_dim(&env->problem);
  int64_t size = env->problem.size[dim];
  if (plan->tile.stages == 1 &&
      (size == TF_DYNAMIC || size > plan->tile.block[dim]))
    factor *= NO_PIPELINE;
  return factor;
}

typedef struct search {
  const tf_env_t *env;
  tf_plan_t request;
  int64_t suitable[TF_DIM_COUNT];
  tf_sizes_t sizes[TF_DIM_COUNT];
  double best_cost;
  int32_t best_block[TF_DIM_COUNT];
} search_t;

static void try_block(search_t *search, double distance) {
  tf_plan_t plan = search->request;
  tf_report_t report = {0};
  search->env->backend->judge(search->env, &plan, &report);
  double cost = distance * penalty(search->env, &plan, &report);
  if (cost >= search->best_cost)
    return;
  search->best_cost = report.errors & TF_RULES_BEYOND_BLOCK ? 0 : cost;
  memcpy(search->best_block, plan.tile.block, sizeof search->best_block);
}

/// Tries the extents of `dim` and the dimensions after it. K comes last, so of
/// equally good blocks the one with the shorter K is found first.
static void try_extents(search_t *search, int dim, double distance) {
  if (dim == TF_DIM_COUNT) {
    try_block(search, distance);
    return;
  }
  for (int i = 0; i < search->sizes[dim].count; ++i) {
    int32_t extent = search->sizes[dim].at[i];
    double further = distance * tf_ratio(extent, search->suitable[dim]);
    if (further >= search->best_cost)
      return;
    search->request.tile.block[dim] = extent;
    try_extents(search, dim + 1, further);
  }
}

static void choose_block(const tf_env_t *env, tf_plan_t *plan) {
  search_t search = {.env = env, .request = *plan, .best_cost = DBL_MAX};
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    int32_t given = plan->tile.block[dim];
    search.suitable[dim] = given ? given : suitable_extent(&env->problem, dim);
    search.sizes[dim] =
        given ? (tf_sizes_t){1, {given}}
              : tf_sizes_near(&plan->tile, dim, search.suitable[dim]);
    search.best_block[dim] = (int32_t)search.suitable[dim];
  }
  try_extents(&search, TF_M, 1);
  memcpy(plan->tile.block, search.best_block, sizeof search.best_block);
}

void tf_complete_block(const tf_env_t *env, tf_plan_t *plan) {
  const int32_t *block = plan->tile.block;
  if (!block[TF_M] || !block[TF_N] || !block[TF_K])
    choose_block(env, plan);
}

void tf_complete_baseline(const tf_env_t *env, tf_plan_t *plan,
                          tf_report_t *report) {
  tf_complete_block(env, plan);
  tf_plan_judge(env, plan, report);
}
