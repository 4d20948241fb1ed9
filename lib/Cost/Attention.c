//===- Attention.c - How long attention takes -----------------------------===//
//
// Unlike a GEMM's, a step of attention is a chain: a product, the softmax, and
// another product, each waiting for the last. A lone block leaves the matrix
// cores idle for most of it, and the blocks that share its unit fill the gaps.
//
//===----------------------------------------------------------------------===//

#include "Cost/Attention.h"

#include "Cost/Demand.h"
#include "Tile/Geometry.h"
#include "Tile/Registers.h"
#include "Tile/Resources.h"

static double square(double x) { return x * x; }

//===----------------------------------------------------------------------===//
// One block
//===----------------------------------------------------------------------===//

/// Returns the bytes of one stage, which is whole rows of K and V.
static double set_traffic(const tf_machine_t *machine, const tf_env_t *env,
                          const tf_plan_t *plan, tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  double values = (double)tf_value_dim(env, &plan->tile),
         element = tf_type_bytes(env->problem.a.type);
  double queries = cost->block[TF_M] * cost->block[TF_K] * element;
  double stage = cost->block[TF_N] * (cost->block[TF_K] + values) * element;
  cost->fetched = stage / cost->cluster[TF_M];
  // Whatever the result's type, the kernels round it to that of Q.
  cost->fetched_once = queries + cost->block[TF_M] * values * element;
  cost->start = constants->attention_start_clocks +
                cost->fetched_once / constants->attention_once_bytes_per_clock;
  cost->fill = stage / constants->attention_fill_bytes_per_clock;
  return stage;
}

/// What P x V asks.
static tf_demand_t chained_demand(const tf_machine_t *machine,
                                  const tf_env_t *env, const tf_plan_t *plan) {
  tf_env_t chained_env;
  tf_plan_t chained_plan;
  tf_plan_view_chained(env, plan, &chained_env, &chained_plan);
  if (!chained_plan.tile.block[TF_N])
    chained_plan.tile.block[TF_N] = (int32_t)tf_value_dim(env, &plan->tile);
  tf_demand_t demand = tf_demand_of(machine, &chained_env, &chained_plan);
  // All that it reads is V, unless P passes through shared memory.
  if (plan->chained.a_storage != TF_IN_SHARED_MEMORY)
    demand.read_bytes *= 1 - demand.a_share;
  return demand;
}

/// The warps that have a part of each row of the scores. Those that read tensor
/// memory take 16 rows each, for as long as there are any.
static double row_sharers(const tf_plan_t *plan) {
  enum { WARP_ROWS = 16 };
  const tf_tile_t *tile = &plan->tile;
  return plan->storage[TILEFIT_OPERAND_ACC] == TF_IN_TENSOR_MEMORY
             ? tf_greater((double)tf_tile_warp_count(tile) * WARP_ROWS /
                              tile->block[TF_M],
                          1)
             : (double)tf_or_one(tile->warps[TF_N]);
}

/// The rows of the scores that one warpgroup multiplies, or 0 without wgmma.
static double warpgroup_rows(const tf_plan_t *plan) {
  const tf_form_t *form = plan->instruction.form;
  if (!tf_plan_has_async_matrix(plan) || !tf_form_divides_by_warps(form))
    return 0;
  double groups = (double)plan->tile.warps[TF_M] / form->family->warps;
  return tf_greater(plan->tile.block[TF_M] / tf_greater(groups, 1),
                    plan->instruction.m);
}

/// The clocks of a unit's lanes for all of a step that is no product.
static double softmax_clocks(const tf_machine_t *machine, const tf_env_t *env,
                             const tf_plan_t *plan, const tf_demand_t *scores,
                             const tf_demand_t *output) {
  // The lanes of a warp that share one row.
  enum { ROW_LANES = 4 };
  const tf_constants_t *constants = machine->constants;
  double each_score =
      constants->attention_score_clocks +
      (env->problem.is_causal ? constants->attention_mask_clocks : 0);
  double parts = scores->rows * ROW_LANES * row_sharers(plan);
  return (scores->rows * scores->columns * each_score +
          parts * constants->attention_row_clocks +
          output->rows * output->columns *
              constants->attention_rescale_clocks) /
         machine->vector_lanes;
}

/// The compiler runs short of registers before the count reaches the budget.
static double spill_clocks(const tf_machine_t *machine, const tf_env_t *env,
                           const tf_plan_t *plan) {
  const tf_constants_t *constants = machine->constants;
  tf_register_count_t count = tf_plan_registers(env, plan);
  double room = (double)count.budget * constants->attention_register_share;
  double excess = count.budget ? tf_greater((double)count.needed - room, 0) : 0;
  double bytes =
      (double)tf_bytes(tf_plan_threads(env, plan) * TF_REGISTER_BITS);
  double clocks = excess * bytes / constants->attention_spill_bytes_per_clock;
  // Those constants were fitted to wgmma. Other kernels keep a GEMM's margin.
  if (tf_plan_has_async_matrix(plan))
    return clocks;
  return tf_greater(clocks, (double)count.at_risk * bytes /
                                constants->spill_bytes_per_clock);
}

/// What a step waits at its barriers, and for its instructions to issue.
static double issue_clocks(const tf_constants_t *constants,
                           const tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  double clocks = constants->attention_step_clocks;
  if (plan->chained.a_storage == TF_IN_SHARED_MEMORY || row_sharers(plan) > 1)
    clocks += constants->attention_exchange_clocks;
  double rows = warpgroup_rows(plan);
  if (rows == 0)
    return clocks;
  // Q x K' walks along the head, and P x V along the keys.
  double instructions = (double)(tile->block[TF_K] + tile->block[TF_N]) /
                        plan->instruction.k * rows / plan->instruction.m;
  return clocks + instructions * constants->attention_instruction_clocks;
}

/// Warpgroups that share a partition, and its barriers, want the same pipes at
/// the same time. The wider and shorter their scores, the more they lose.
static double lockstep_penalty(const tf_constants_t *constants,
                               const tf_plan_t *plan) {
  double rows = warpgroup_rows(plan);
  // Those that have a producer take turns.
  if (rows == 0 || plan->producer_warps ||
      tf_tile_warp_count(&plan->tile) <= plan->instruction.form->family->warps)
    return 0;
  return constants->attention_lockstep_penalty *
         square(plan->tile.block[TF_N] / rows);
}

void tf_attention_block_cost(const tf_machine_t *machine, const tf_env_t *env,
                             const tf_plan_t *plan, tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  const tf_pipeline_t *pipeline = &plan->pipeline;
  int64_t warps = tf_max(tf_tile_warp_count(&plan->tile), 1);
  double threads = (double)(warps * tf_plan_warp_size(env, plan));
  double stage = set_traffic(machine, env, plan, cost);
  double loads = pipeline->copies[TILEFIT_OPERAND_B] == TF_COPY_TMA
                     ? 0
                     : stage / TF_LOAD_BYTES;
  tf_demand_t scores = tf_demand_of(machine, env, plan),
              output = chained_demand(machine, env, plan);
  double read = (scores.read_bytes + output.read_bytes) / machine->shared_rate;

  tf_step_cost_t *step = &cost->step;
  step->matrix = scores.matrix + output.matrix;
  double load_clocks = constants->load_issue_clocks;
  if (warpgroup_rows(plan) > 0) {
    step->matrix *= constants->attention_wgmma_share;
    load_clocks = constants->attention_wgmma_load_clocks;
  }
  step->shared_memory = read + stage / machine->shared_rate;
  step->softmax = softmax_clocks(machine, env, plan, &scores, &output) +
                  loads * load_clocks / machine->vector_lanes;
  tf_set_occupancy(env, plan, cost);
  step->spills = spill_clocks(machine, env, plan);
  step->issue = issue_clocks(constants, plan);
  step->latency = 0;
  double share = tf_utilization(&env->target->limits, warps);
  double chain = tf_overlap(step->matrix / share, read) + step->softmax / share;
  step->alone = chain * (1 + lockstep_penalty(constants, plan)) + step->spills +
                step->issue;
  cost->prefetched = cost->depth = pipeline->depth;
  cost->transfer = stage / constants->attention_load_bytes_per_clock;
  if (pipeline->depth == 0)
    cost->transfer +=
        loads / threads * constants->attention_blocking_load_clocks;

  double outputs = output.rows * output.columns;
  cost->store = outputs * constants->attention_store_clocks / threads;
  cost->store_issue =
      outputs * constants->attention_store_issue_clocks / machine->vector_lanes;
}

void tf_attention_block_bound(const tf_machine_t *machine, const tf_env_t *env,
                              const tf_plan_t *plan, tf_block_cost_t *cost) {
  set_traffic(machine, env, plan, cost);
  double area = cost->block[TF_M] * cost->block[TF_N];
  cost->step = (tf_step_cost_t){
      .matrix = area * cost->block[TF_K] / machine->best_rate *
                machine->constants->attention_wgmma_share,
      .softmax = area * machine->constants->attention_score_clocks /
                 machine->vector_lanes};
  cost->step.alone = cost->step.matrix + cost->step.softmax;
  cost->occupancy = TF_MOST_OCCUPANCY;
  cost->depth = INFINITY;
  cost->prefetched = cost->transfer = cost->store = cost->store_issue = 0;
}

//===----------------------------------------------------------------------===//
// The grid
//===----------------------------------------------------------------------===//

/// The clocks in which a unit runs `count` blocks side by side. One takes
/// `longest` steps, and the others `steps`. Each of those adds what it asks of
/// the unit, and none of its waits.
static double wave_clocks(const tf_block_cost_t *cost, double count,
                          double steps, double longest) {
  const tf_step_cost_t *step = &cost->step;
  // Stages that are past the last key are filled too, with zeros.
  double alone = cost->start + cost->prefetched * cost->fill +
                 longest * step->alone + cost->store;
  double shared = sqrt(square(step->matrix) + square(step->softmax) +
                       square(step->shared_memory)) +
                  step->spills;
  return alone + (count - 1) * (steps * tf_lesser(shared, step->alone) +
                                cost->store_issue);
}

/// How the blocks fall onto the busiest unit.
typedef struct launch {
  /// In all, for the mean unit and for the busiest.
  double blocks, mean, share;
  /// Those of one head.
  double rows;
  /// Of the mean block, the shortest and the longest.
  double steps, shortest, longest;
} launch_t;

static launch_t launch_of(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost) {
  double m = cost->block[TF_M], n = cost->block[TF_N];
  double rows = ceil(workload->size[TF_M] / m);
  launch_t launch = {.blocks = workload->batch * rows, .rows = rows};
  launch.mean = launch.blocks / machine->units;
  launch.share = workload->has_whole_waves ? ceil(launch.mean)
                                           : tf_greater(launch.mean, 1);
  launch.steps = launch.shortest = launch.longest =
      ceil(workload->size[TF_N] / n);
  if (!workload->is_causal)
    return launch;
  // A block skips the keys after its last query. Those of the rows that reach
  // the last key take all of them.
  double partial = tf_lesser(rows, floor(launch.longest * n / m));
  double skipping = (partial + 1) / 2 * m / n + tf_greater(1 - m / n, 0) / 2;
  launch.shortest = tf_lesser(launch.longest, ceil(m / n));
  launch.longest = tf_lesser(launch.longest, ceil(rows * m / n));
  launch.steps =
      (partial * skipping + (rows - partial) * launch.longest) / rows;
  return launch;
}

static double unit_clocks(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost, const launch_t *launch) {
  const tf_constants_t *constants = machine->constants;
  double most = cost->occupancy, steps = launch->steps;
  // The busiest unit is the one that was dealt the longest blocks.
  if (launch->share <= most)
    return wave_clocks(cost, launch->share,
                       steps + constants->attention_imbalance_share *
                                   (launch->longest - steps),
                       launch->longest);
  double wave = wave_clocks(cost, most, steps, steps);
  // Causal blocks end at different times, so there are no waves, but the last
  // block to start is the longest.
  if (workload->is_causal)
    return tf_greater(
               (launch->mean / most - constants->attention_tail_share) * wave,
               wave_clocks(cost, most, launch->shortest, launch->shortest)) +
           wave_clocks(cost, most, steps, launch->longest);
  if (!workload->has_whole_waves)
    return launch->share / most * wave;
  double waves = floor(launch->share / most),
         rest = launch->share - waves * most;
  if (rest == 0)
    return waves * wave;
  // The last blocks go to the first units to have room. The nearer they come to
  // one for each, the likelier it is that some unit takes another.
  rest += constants->attention_bunching_share *
          tf_fourth_power(launch->mean + 1 - launch->share);
  return waves * wave + wave_clocks(cost, rest, steps, steps);
}

/// Adds the waits for K and V, of which `miss_rate` come from DRAM. A buffer is
/// loaded again when its step ends, so it takes a second one to hide anything.
/// With no pipeline at all, V's loads wait for K's.
static tf_block_cost_t with_waits(const tf_constants_t *constants,
                                  tf_block_cost_t cost, double miss_rate) {
  double latency = constants->attention_latency_clocks +
                   miss_rate * constants->attention_miss_clocks;
  double wait = latency + cost.transfer, busy = cost.step.alone;
  if (cost.depth > 1)
    cost.step.latency = tf_overlap(busy, (busy + wait) / cost.depth) - busy;
  else
    cost.step.latency = cost.depth > 0 ? wait : wait + latency;
  cost.step.alone += cost.step.latency;
  cost.start += cost.depth > 0 ? wait : 0;
  return cost;
}

double tf_attention_estimate(const tf_machine_t *machine,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *block,
                             tf_breakdown_t *out_breakdown) {
  const tf_constants_t *constants = machine->constants;
  launch_t launch = launch_of(machine, workload, block);
  double bytes = 0;
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
    bytes += workload->batch * workload->bytes[operand];
  double miss_rate = tf_miss_rate(machine, bytes);
  // Only the first of a head's blocks to want some keys goes to DRAM for them.
  const tf_block_cost_t cost =
      with_waits(constants, *block, miss_rate / launch.rows);
  double l2 = launch.mean * (launch.steps * cost.fetched + cost.fetched_once) /
              (machine->unit_width * constants->attention_l2_bytes_per_clock);
  double dram = bytes * miss_rate / machine->dram_rate;
  double chip = tf_overlap(unit_clocks(machine, workload, &cost, &launch), l2);
  if (out_breakdown) {
    const tf_step_cost_t *step = &cost.step;
    double waves = ceil(launch.share / cost.occupancy),
           all = launch.share * launch.steps, own = waves * launch.steps;
    *out_breakdown = (tf_breakdown_t){
        .terms = {[TF_TERM_MATRIX] = all * step->matrix,
                  [TF_TERM_SHARED_MEMORY] = all * step->shared_memory,
                  [TF_TERM_SOFTMAX] = all * step->softmax,
                  [TF_TERM_SPILLS] = all * step->spills,
                  [TF_TERM_ISSUE] = own * step->issue,
                  [TF_TERM_LATENCY] = own * step->latency,
                  [TF_TERM_L2] = l2,
                  [TF_TERM_DRAM] = dram,
                  [TF_TERM_PROLOGUE] =
                      waves * (cost.start + cost.prefetched * cost.fill),
                  [TF_TERM_EPILOGUE] = waves * cost.store,
                  [TF_TERM_LAUNCH] = constants->attention_launch_clocks},
        .blocks = launch.blocks,
        .waves = waves};
  }
  return constants->attention_launch_clocks +
         sqrt(sqrt(tf_fourth_power(chip) + tf_fourth_power(dram)));
}
