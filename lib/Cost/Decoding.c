//===- Decoding.c - The cost of kernels that decode an input --------------===//

#include "Cost/Decoding.h"

#include "Backend/Backends.h"
#include "Backend/Codegen/Codegen.h"
#include "Cost/Demand.h"
#include "Tile/Occupancy.h"
#include "Tile/Registers.h"

bool tf_plan_decodes(const tf_env_t *env, const tf_plan_t *plan) {
  return env->backend == &tf_codegen_backend && plan->instruction.form &&
         tf_codegen_decodes_any(env);
}

double tf_decoding_row_bytes(const tf_env_t *env, const tf_plan_t *plan,
                             tilefit_operand_t input) {
  int64_t bytes =
      tf_codegen_stored_extent(env, &plan->tile, input,
                               tf_problem_major(&env->problem, input)) *
      tf_codegen_unit(env, input).bytes;
  return (double)(bytes & -bytes);
}

/// Each warp decodes all that it multiplies.
static double decode_clocks(const tf_machine_t *machine, const tf_env_t *env,
                            const tf_plan_t *plan) {
  const tf_constants_t *constants = machine->constants;
  const tf_tile_t *tile = &plan->tile;
  double clocks = 0;
  TF_FOR_EACH_INPUT (input) {
    if (!tf_codegen_decodes(env, input))
      continue;
    double each = tf_type_is_integer(env->problem.operands[input].type)
                      ? constants->decoding_integer_clocks
                      : constants->decoding_float_clocks;
    if (!tf_codegen_scales_sums(env, plan))
      each += constants->decoding_scale_clocks;
    each += constants->decoding_load_clocks /
            (double)tf_codegen_load_elements(env, plan, input);
    clocks += each * tile->block[tf_outer_dim(input)] * tile->block[TF_K] *
              tile->warps[tf_outer_dim(tf_operand_swapped(input))];
  }
  return clocks / machine->vector_lanes;
}

double tf_decoding_clocks_under_tma(const tf_machine_t *machine,
                                    const tf_env_t *env,
                                    const tf_plan_t *plan) {
  double groups =
      (double)(tf_plan_warps(plan) * tf_codegen_teams(&plan->tile)) /
      plan->instruction.form->family->warps;
  return decode_clocks(machine, env, plan) +
         machine->constants->decoding_drain_clocks / groups;
}

/// The entries of an input's table of scales, at each step.
static double count_entries(const tf_env_t *env, const tf_plan_t *plan,
                            tilefit_operand_t input) {
  return (double)(tf_codegen_scale_table(env, plan, input).blocks *
                  plan->tile.block[tf_outer_dim(input)]);
}

/// Sets what a step fetches, and returns the clocks of issuing those loads.
static double set_traffic(const tf_machine_t *machine, const tf_env_t *env,
                          const tf_plan_t *plan, tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  double clocks = cost->fetched = cost->fill = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    double bytes = cost->block[dim] * cost->block[TF_K] *
                   tf_type_bytes(env->problem.operands[input].type);
    double entries = count_entries(env, plan, input),
           row = tf_decoding_row_bytes(env, plan, input);
    cost->requested[input] =
        bytes * (1 + constants->decoding_partial_line_factor *
                         tf_greater(TF_LINE_BYTES / row - 1, 0));
    cost->waste[dim] = 1 + constants->decoding_row_bytes / row +
                       entries * constants->decoding_entry_bytes / bytes;
    cost->fetched += bytes;
    if (entries > 0)
      cost->fill = constants->decoding_table_latency_clocks;
    clocks += entries * constants->decoding_entry_clocks;
  }
  return clocks / machine->vector_lanes;
}

/// As tf_set_occupancy. ptxas takes far more registers than a kernel needs, to
/// load ahead. These rates were fitted to 379 kernels, to within 12%.
static double set_occupancy(const tf_env_t *env, const tf_plan_t *plan,
                            tf_block_cost_t *cost) {
  enum { BASE = 56, PER_ENTRY = 19 };
  double spilled = tf_set_occupancy(env, plan, cost);
  if (plan->pipeline.copies[TILEFIT_OPERAND_A] != TF_COPY_ASYNC)
    return spilled;
  tf_register_count_t count = tf_plan_registers(env, plan);
  double entries = count_entries(env, plan, TILEFIT_OPERAND_A) +
                   count_entries(env, plan, TILEFIT_OPERAND_B);
  int64_t taken = BASE + count.accumulators +
                  (int64_t)(PER_ENTRY * entries) / tf_plan_threads(env, plan);
  tf_block_usage_t usage =
      tf_plan_block_usage(env, plan, tf_min(taken, count.budget));
  cost->registers = (double)usage.registers;
  cost->occupancy = (double)tf_max(
      tf_occupancy_within(env->target, &usage, TF_MOST_OCCUPANCY).blocks, 1);
  return spilled;
}

void tf_decoding_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                         const tf_plan_t *plan, tf_block_cost_t *out_cost) {
  const tf_constants_t *constants = machine->constants;
  tf_demand_t demand = tf_demand_of(machine, env, plan);
  double decode = decode_clocks(machine, env, plan);
  double threads = (double)tf_plan_threads(env, plan),
         area = demand.rows * demand.columns;
  double spans =
      tf_codegen_sums_spans(env, plan)
          ? out_cost->block[TF_K] / (double)tf_codegen_span(env, plan)
          : 0;
  tf_step_cost_t *step = &out_cost->step;
  *step = (tf_step_cost_t){
      .matrix = demand.matrix * constants->decoding_matrix_factor,
      .spills =
          set_occupancy(env, plan, out_cost) / constants->spill_bytes_per_clock,
      .issue = decode + set_traffic(machine, env, plan, out_cost) +
               (threads * constants->decoding_step_clocks +
                spans * area * constants->decoding_sum_clocks) /
                   machine->vector_lanes};
  step->shared_memory =
      (demand.read_bytes + out_cost->fetched) / machine->shared_rate;
  step->alone = step->matrix + step->issue + step->spills +
                step->shared_memory * constants->decoding_shared_share;
  // With many rows the instructions take their usual time, and hide the rest.
  step->alone = tf_greater(step->alone, demand.matrix + decode / 2);
  const tf_limits_t *limits = &env->target->limits;
  out_cost->warps =
      (double)tf_plan_warps(plan) /
      (double)tf_max(limits->partitions_per_unit * limits->units_per_block, 1);
  out_cost->parts = (double)tf_or_one(plan->tile.cluster[TF_K]);
  out_cost->prefetched = plan->pipeline.depth;
  double exchanged = plan->slices - 1 +
                     (out_cost->parts - 1) * constants->decoding_remote_factor;
  out_cost->store = area * (tf_type_bytes(env->problem.result.type) /
                                constants->decoding_store_bytes_per_clock +
                            exchanged * sizeof(float) /
                                constants->decoding_exchange_bytes_per_clock);
  if (out_cost->parts > 1)
    out_cost->store += constants->decoding_cluster_clocks;
}

/// The clocks of a step of `blocks` that share a unit.
static double step_of_wave(const tf_constants_t *constants,
                           const tf_block_cost_t *cost, double blocks,
                           double fetch) {
  double busy = ceil(blocks * cost->warps) / cost->warps * cost->step.alone +
                constants->decoding_barrier_clocks / blocks;
  // A buffer is free for the next load while all others are in use.
  double wait = (constants->decoding_latency_clocks + fetch) /
                tf_greater(cost->prefetched - 1, 1);
  return tf_overlap(tf_overlap(busy, blocks * fetch),
                    tf_overlap(wait, cost->fill));
}

double tf_decoding_clocks(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost, double blocks,
                          double steps, double dram,
                          tf_breakdown_t *out_breakdown) {
  const tf_constants_t *constants = machine->constants;
  double fetched = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    fetched += cost->requested[input] *
               tf_lesser(workload->size[dim] / cost->block[dim], 1);
  }
  double fetch = fetched / (machine->unit_width *
                            constants->decoding_fetch_bytes_per_clock);

  // A cluster stays within a group of units, and so leaves some of them idle.
  const double usable = 0.86;
  double units = machine->units * (cost->parts > 2 ? usable : 1);
  double share = tf_greater(blocks / units, 1);
  if (workload->has_whole_waves)
    share = ceil(share);
  double waves = ceil(share / cost->occupancy),
         last = tf_greater(share - (waves - 1) * cost->occupancy, 1);
  double turnover = cost->store + constants->decoding_turnover_clocks;
  double step = step_of_wave(constants, cost, last, fetch);
  // Blocks that start while the kernel before still runs may crowd on the units
  // that are free first.
  if (waves == 1 && last + 1 <= cost->occupancy)
    step += constants->decoding_crowding_share *
            (step_of_wave(constants, cost, last + 1, fetch) - step);
  double unit = steps * step +
                (waves - 1) * (steps * step_of_wave(constants, cost,
                                                    cost->occupancy, fetch) +
                               turnover / cost->occupancy);

  double prologue = constants->decoding_start_clocks +
                    fetch * constants->decoding_fill_factor;
  double epilogue = cost->store, splits = cost->grid.split_k;
  if (splits > 1)
    epilogue += constants->tma_next_kernel_clocks +
                workload->batch * workload->size[TF_M] * workload->size[TF_N] *
                    splits * sizeof(float) /
                    (constants->tma_sum_bytes_per_clock * machine->units);
  if (out_breakdown)
    *out_breakdown = (tf_breakdown_t){
        .terms = {[TF_TERM_MATRIX] = share * steps * cost->step.matrix,
                  [TF_TERM_SHARED_MEMORY] =
                      share * steps * cost->step.shared_memory,
                  [TF_TERM_SPILLS] = share * steps * cost->step.spills,
                  [TF_TERM_ISSUE] = share * steps * cost->step.issue,
                  [TF_TERM_L2] = share * steps * fetch,
                  [TF_TERM_DRAM] = dram,
                  [TF_TERM_PROLOGUE] = prologue,
                  [TF_TERM_EPILOGUE] = epilogue},
        .blocks = blocks,
        .waves = waves};
  return prologue + tf_overlap(unit, dram) + epilogue;
}
