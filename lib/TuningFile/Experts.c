//===- Experts.c - How long a layer of experts takes ----------------------===//

#include "TuningFile/Experts.h"

#include "Tile/Resources.h"

#include <math.h>

/// The binomial distribution of one expert's rows.
typedef struct rows {
  double mean, deviation, chance_of_any;
} rows_t;

static rows_t rows_of(tf_routing_t routing) {
  double chance =
      tf_lesser((double)routing.routes / (double)routing.experts, 1);
  double mean = (double)routing.tokens * chance, none = 1, factor = 1 - chance;
  // As pow, which rounds differently from one platform to the next.
  for (int64_t rest = routing.tokens; rest; rest /= 2) {
    none *= rest % 2 ? factor : 1;
    factor *= factor;
  }
  return (rows_t){mean, sqrt(mean * (1 - chance)), 1 - none};
}

/// The integral of ceil from 0 to `x`.
static double integral_of_ceil(double x) {
  double whole = floor(x);
  return (whole + 1) * (x - whole / 2);
}

/// The mean blocks of an expert, if its rows are spread evenly about their mean
/// with the same deviation.
static double mean_blocks(rows_t rows, double extent) {
  const double half_row = 0.5, half_width = sqrt(3) * rows.deviation + half_row;
  double least = (rows.mean - half_row - half_width) / extent,
         most = (rows.mean - half_row + half_width) / extent;
  // The first block is counted by its own chance.
  double others = integral_of_ceil(tf_greater(most - 1, 0)) -
                  integral_of_ceil(tf_greater(least - 1, 0));
  return rows.chance_of_any + others / (most - least);
}

static int64_t whole_size(double size) {
  return (int64_t)tf_lesser(tf_greater(round(size), 1), TF_MAX_PROBLEM_SIZE);
}

int64_t tf_routing_batch(tf_routing_t routing) {
  return whole_size((double)routing.experts * rows_of(routing).chance_of_any);
}

int64_t tf_routing_rows(tf_routing_t routing) {
  rows_t rows = rows_of(routing);
  return whole_size(rows.mean / rows.chance_of_any + rows.deviation);
}

/// To gather its rows takes a block more instructions and longer waits than the
/// model's GEMM has. On an H200, vLLM's kernel lost about this much if it had
/// few threads to issue them, or a shallow pipeline.
static double gathering_penalty(const tf_env_t *env, const tf_plan_t *plan) {
  enum { ENOUGH_THREADS = 128, ENOUGH_DEPTH = 2 };
  const double each = 0.1;
  return each * (double)((tf_plan_threads(env, plan) < ENOUGH_THREADS) +
                         tf_max(ENOUGH_DEPTH - plan->pipeline.depth, 0));
}

double tf_estimate_experts(const tf_machine_t *machine, const tf_env_t *env,
                           const tf_plan_t *plan, tf_routing_t routing,
                           tf_dim_t dim) {
  tf_block_cost_t cost;
  tf_block_cost_of(machine, env, plan, &cost);
  // The kernels mask the rows that pad a block.
  cost.wraps_edges = false;
  rows_t rows = rows_of(routing);
  tf_problem_t problem = env->problem;
  problem.size[dim] = whole_size(rows.mean / rows.chance_of_any);
  tf_workload_t workload = tf_workload_of(&problem);
  // The model takes equal products, so it gets as many as make these blocks,
  // which share the bytes of the experts that there are.
  double blocks = mean_blocks(rows, cost.block[dim]);
  double each = round(blocks / rows.chance_of_any), products = blocks / each;
  workload.batch = (double)routing.experts * products;
  workload.size[dim] = each * cost.block[dim];
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
    workload.bytes[operand] *= rows.chance_of_any / products;
  return (1 + gathering_penalty(env, plan)) *
         tf_estimate(machine, &workload, &cost, NULL);
}
