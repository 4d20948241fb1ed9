//===- Block.c - What one thread block costs ------------------------------===//

#include "Cost/Block.h"

#include "Cost/Attention.h"
#include "Cost/Decoding.h"
#include "Cost/Demand.h"
#include "Cost/Specialized.h"
#include "Tile/Backend.h"

enum {
  LINE_BYTES = 128,
  /// More warps than this on a unit issue their loads no faster.
  SATURATING_WARPS = 8,
  /// What a thread needs beside its accumulators, at the least.
  LEAST_OTHER_REGISTERS = 20,
};

/// Lowers `occupancy` to the blocks that `capacity` holds, if it is known.
static void limit_occupancy(double *occupancy, double capacity, double each) {
  if (capacity > 0 && each > 0 && capacity < *occupancy * each)
    *occupancy = tf_greater((double)(int64_t)(capacity / each), 1);
}

/// Fills in all that follows from the block and the cluster. Returns the bytes
/// of one stage.
static double set_traffic(const tf_machine_t *machine, const tf_env_t *env,
                          tf_block_cost_t *cost) {
  const tf_problem_t *problem = &env->problem;
  const tf_constants_t *constants = machine->constants;
  double stage = 0;
  cost->fetched = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    const tf_operand_t *operand = &problem->operands[input];
    double size = tf_type_bytes(tf_operand_loaded_type(operand));
    double run = size * cost->block[tf_problem_major(problem, input)];
    cost->waste[dim] =
        1 + constants->partial_line_cost * tf_greater(LINE_BYTES / run - 1, 0);
    double elements = cost->block[dim] * cost->block[TF_K];
    stage += elements * tf_type_bytes(operand->type);
    // The blocks of a cluster that need the same rows fetch them once.
    cost->fetched += elements * size * cost->waste[dim] /
                     cost->cluster[dim == TF_M ? TF_N : TF_M];
  }
  cost->store = cost->block[TF_M] * cost->block[TF_N] *
                tf_type_bytes(problem->result.type) /
                constants->store_bytes_per_clock;
  cost->fill = stage / constants->fill_bytes_per_clock;
  cost->partial_sum = cost->store * tf_type_bytes(problem->acc) /
                      tf_type_bytes(problem->result.type);
  return stage;
}

static void set_shape(const tf_plan_t *plan, tf_block_cost_t *cost) {
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    cost->block[dim] = plan->tile.block[dim];
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim)
    cost->cluster[dim] = (double)tf_or_one(plan->tile.cluster[dim]);
  cost->grid = plan->grid;
  cost->teams = 0;
  cost->parts = 0;
}

/// The part of a step's wait for its loads that the pipeline does not hide. A
/// buffer is busy for one latency and one step, and `depth` of them take turns.
static double exposed_latency(const tf_machine_t *machine, int32_t depth,
                              double busy) {
  double latency = machine->constants->memory_latency_microseconds *
                   machine->clocks_per_microsecond;
  // With no pipeline at all, B's loads wait for A's.
  return depth > 0 ? tf_overlap(busy, (latency + busy) / depth) - busy
                   : 2 * latency;
}

static void set_step(const tf_machine_t *machine, const tf_env_t *env,
                     const tf_plan_t *plan, double stage,
                     tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  const tf_pipeline_t *pipeline = &plan->pipeline;
  tf_demand_t demand = tf_demand_of(machine, env, plan);
  int64_t warps = tf_max(tf_plan_warps(plan), 1);
  double loads = pipeline->copies[TILEFIT_OPERAND_A] == TF_COPY_TMA
                     ? 0
                     : stage / TF_LOAD_BYTES /
                           (double)(warps * tf_plan_warp_size(env, plan));
  tf_step_cost_t *step = &cost->step;
  double read = demand.read_bytes / machine->shared_read_rate;
  step->matrix = demand.matrix;
  step->softmax = 0;
  step->spills =
      tf_set_occupancy(env, plan, cost) / constants->spill_bytes_per_clock;
  step->shared_memory = (demand.read_bytes + stage) / machine->shared_rate;
  double multiply = step->matrix / tf_utilization(&env->target->limits, warps);
  step->issue =
      loads * constants->load_issue_clocks *
      tf_greater((double)warps / SATURATING_WARPS / machine->unit_width, 1);
  if (pipeline->drains_matrix)
    step->issue += constants->matrix_drain_clocks;
  double busy = tf_overlap(multiply, read) + step->issue + step->spills;
  step->latency = exposed_latency(machine, pipeline->depth, busy);
  step->alone = busy + step->latency;
  cost->prefetched = pipeline->depth;
  cost->wraps_edges = pipeline->wraps_edges;
}

void tf_block_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                      const tf_plan_t *plan, tf_block_cost_t *out_cost) {
  set_shape(plan, out_cost);
  if (env->problem.op == TF_ATTENTION) {
    tf_attention_block_cost(machine, env, plan, out_cost);
    return;
  }
  if (tf_plan_is_specialized(env, plan)) {
    tf_specialized_cost_of(machine, env, plan, out_cost);
    return;
  }
  if (tf_plan_decodes(env, plan)) {
    tf_decoding_cost_of(machine, env, plan, out_cost);
    return;
  }
  double stage = set_traffic(machine, env, out_cost);
  set_step(machine, env, plan, stage, out_cost);
}

/// The least that a step's warps can read from shared memory.
static double least_read_bytes(const tf_machine_t *machine, const tf_env_t *env,
                               const double block[TF_DIM_COUNT], double stage,
                               int64_t warps) {
  if (machine->has_async_matrix)
    return stage;
  // Warps that each have a square part of the block share the most.
  double side = sqrt(block[TF_M] * block[TF_N] * (double)warps *
                     tf_type_bytes(env->problem.a.type) *
                     tf_type_bytes(env->problem.b.type));
  return tf_greater(2 * side * block[TF_K], stage);
}

bool tf_block_cost_bound(const tf_machine_t *machine, const tf_env_t *env,
                         const tf_plan_t *plan, int64_t warps,
                         int32_t max_stages, tf_block_cost_t *out_cost) {
  const tf_limits_t *limits = &env->target->limits;
  set_shape(plan, out_cost);
  if (env->problem.op == TF_ATTENTION) {
    tf_attention_block_bound(machine, env, plan, out_cost);
    return true;
  }
  double stage = set_traffic(machine, env, out_cost);
  // A kernel may keep only one operand of a stage in shared memory.
  double room = (double)limits->shared_memory_per_block;
  if (room > 0 && stage > 2 * room)
    return false;
  int32_t depth = tf_copy_limit_depth(tf_usual_copy(env->target), max_stages);
  if (room > 0 && room < depth * stage)
    depth = (int32_t)(room / stage) + 1;
  const double *block = out_cost->block;
  double width = machine->unit_width, area = block[TF_M] * block[TF_N];
  double matrix = area * block[TF_K] / machine->best_rate;
  double read_bytes = least_read_bytes(machine, env, block, stage, warps);
  double busy = tf_overlap(matrix / (warps ? tf_utilization(limits, warps) : 1),
                           read_bytes / machine->shared_read_rate);
  out_cost->step = (tf_step_cost_t){
      .matrix = matrix,
      .shared_memory = (read_bytes + stage) / machine->shared_rate,
      .alone = busy + exposed_latency(machine, depth, busy)};
  out_cost->occupancy = TF_MOST_OCCUPANCY;
  limit_occupancy(&out_cost->occupancy,
                  width * (double)limits->shared_memory_per_unit, stage / 2);
  if (!(env->catalog.isa & TF_ISA_TCGEN05))
    limit_occupancy(
        &out_cost->occupancy, width * (double)limits->registers_per_unit,
        area * tf_type_bytes(env->problem.acc) / TF_REGISTER_BYTES +
            LEAST_OTHER_REGISTERS * (double)(warps * limits->warp_size));
  out_cost->prefetched = 0;
  out_cost->wraps_edges = false;
  return true;
}
