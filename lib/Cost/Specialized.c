//===- Specialized.c - The cost of tilefit's own TMA kernels --------------===//

#include "Cost/Specialized.h"

#include "Backend/Backends.h"
#include "Backend/Codegen/Codegen.h"
#include "Cost/Decoding.h"
#include "Support/Math.h"
#include "Tile/Registers.h"

#include <math.h>

/// The warps at which an epilogue's rates hold.
enum { USUAL_WARPS = 8 };

bool tf_plan_is_specialized(const tf_env_t *env, const tf_plan_t *plan) {
  return env->backend == &tf_codegen_backend && tf_plan_copies_by_tma(plan);
}

static double eighth_power(double x) { return tf_fourth_power(x * x); }

/// The time for three things at once: their 8-norm. One must be positive.
static double together(double a, double b, double c) {
  double most = tf_greater(tf_greater(a, b), c);
  return most * sqrt(sqrt(sqrt(eighth_power(a / most) + eighth_power(b / most) +
                               eighth_power(c / most))));
}

/// Returns the clocks that TMA takes to deliver a stage.
static double set_traffic(const tf_machine_t *machine, const tf_env_t *env,
                          const tf_plan_t *plan, tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  const tf_tile_t *tile = &plan->tile;
  double delivered = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    tf_placement_t placement = tf_place(env, plan, input);
    double pitch =
        tf_codegen_decodes(env, input)
            ? tf_lesser(tf_decoding_row_bytes(env, plan, input), TF_LINE_BYTES)
            : (double)tf_max(placement.swizzle_bytes, TF_VECTOR_BYTES);
    double bytes =
        tile->block[dim] * tile->block[TF_K] *
        tf_type_bytes(env->problem.operands[input].type) *
        (1 + constants->tma_partial_line_cost * (TF_LINE_BYTES / pitch - 1));
    delivered += bytes;
    bytes /= (double)tf_codegen_sharers(tile, input);
    cost->requested[tf_codegen_swaps(tile) ? tf_operand_swapped(input)
                                           : input] = bytes;
  }
  return delivered / constants->tma_bytes_per_clock;
}

static void set_step(const tf_machine_t *machine, const tf_env_t *env,
                     const tf_plan_t *plan, tf_block_cost_t *cost) {
  const tf_constants_t *constants = machine->constants;
  const tf_tile_t *tile = &plan->tile;
  const tf_instruction_t *instruction = &plan->instruction;
  double m = tile->block[TF_M], n = tile->block[TF_N], k = tile->block[TF_K];
  double count = m * n * k / instruction->m / instruction->n / instruction->k;
  double bytes = tf_type_bytes(instruction->a);
  double groups =
      (double)tf_tile_warp_count(tile) / instruction->form->family->warps;
  tf_step_cost_t *step = &cost->step;
  step->softmax = step->spills = 0;
  step->matrix = m * n * k * constants->matrix_efficiency / machine->async_rate;
  step->shared_memory =
      (count * (instruction->m + instruction->n) * instruction->k +
       (m + n) * k * constants->tma_shared_write_cost) *
      bytes / constants->tma_shared_bytes_per_clock;
  step->issue = constants->tma_step_clocks +
                count / groups * constants->tma_instruction_clocks;
  double busy = together(step->matrix, step->shared_memory, step->issue);
  int32_t interval =
      tf_env_sums_in_blocks(env) ? 1 : tile->options[TF_CODEGEN_PROMOTE_EVERY];
  if (interval > 0)
    busy += constants->matrix_drain_clocks / interval;
  if (tf_plan_decodes(env, plan))
    busy += tf_decoding_clocks_under_tma(machine, env, plan);
  step->alone = together(
      busy, set_traffic(machine, env, plan, cost),
      (constants->tma_latency_clocks + busy * constants->tma_held_steps) /
          plan->pipeline.depth);
  step->latency = step->alone - busy;
}

/// A team's time from its last step to its last store.
static double store_clocks(const tf_machine_t *machine, const tf_env_t *env,
                           const tf_plan_t *plan) {
  const tf_constants_t *constants = machine->constants;
  const tf_tile_t *tile = &plan->tile;
  bool is_split = plan->grid.split_k > 1;
  double bytes = tf_type_bytes(is_split ? plan->instruction.form->acc
                                        : env->problem.result.type);
  tf_shared_layout_t staging = tf_codegen_staging(env, plan);
  double each = bytes / constants->tma_direct_store_bytes_per_clock;
  if (staging.rows)
    each = bytes / constants->tma_store_bytes_per_clock *
           (1 + constants->tma_narrow_store_cost *
                    (TF_LINE_BYTES / (double)staging.pitch - 1));
  if (!is_split)
    each += env->epilogue_instructions / constants->tma_epilogue_lanes;
  return constants->tma_epilogue_clocks +
         (is_split && tf_codegen_swaps(tile)) *
             constants->tma_swapped_part_clocks +
         each * tile->block[TF_M] * tile->block[TF_N] *
             sqrt(USUAL_WARPS / (double)tf_tile_warp_count(tile));
}

void tf_specialized_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                            const tf_plan_t *plan, tf_block_cost_t *out_cost) {
  out_cost->registers = (double)tf_plan_registers(env, plan).allocated;
  out_cost->occupancy = out_cost->waste[TF_M] = out_cost->waste[TF_N] = 1;
  out_cost->teams = tf_codegen_teams(&plan->tile);
  // A block that is not persistent starts anew for each task.
  out_cost->fill = plan->grid.scheduler == TF_PERSISTENT
                       ? 0
                       : machine->constants->tma_start_clocks;
  tf_env_t oriented_env = *env;
  tf_plan_t oriented = *plan;
  tf_codegen_orient(&oriented_env, &oriented);
  set_step(machine, &oriented_env, &oriented, out_cost);
  out_cost->store = store_clocks(machine, &oriented_env, &oriented);
}

double tf_packing_clocks(const tf_machine_t *machine, double bytes) {
  return machine->constants->tma_next_kernel_clocks +
         bytes / machine->dram_rate;
}

/// The kernels that copy inputs whose rows TMA cannot address.
static double packing_clocks(const tf_machine_t *machine,
                             const tf_workload_t *workload) {
  double clocks = 0;
  TF_FOR_EACH_INPUT (input)
    if (workload->row_alignment[input] < TF_VECTOR_BYTES)
      clocks += tf_packing_clocks(machine,
                                  2 * workload->batch * workload->bytes[input]);
  return clocks;
}

/// The blocks of a cluster that get one copy of an input.
static double receivers(const tf_block_cost_t *cost, tilefit_operand_t input) {
  return cost->cluster[tf_outer_dim(tf_operand_swapped(input))];
}

/// A step's requests to L2. A row that straddles two lines takes longer, and so
/// does one past the edge, above all in a multicast.
static double request_clocks(const tf_constants_t *constants,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *cost) {
  double bytes = 0;
  TF_FOR_EACH_INPUT (input) {
    double alignment = workload->row_alignment[input];
    double straddling =
        alignment < TF_VECTOR_BYTES ? 0 : 1 - alignment / TF_LINE_BYTES;
    tf_dim_t dim = tf_outer_dim(input);
    double missing = tf_greater(1 - workload->size[dim] / cost->block[dim], 0);
    if (receivers(cost, input) > 1)
      missing *= constants->tma_missing_multicast_factor;
    bytes += cost->requested[input] *
             (1 + straddling * constants->tma_straddling_penalty +
              missing * constants->tma_missing_row_penalty);
  }
  return bytes / constants->tma_request_bytes_per_clock;
}

/// The share of an input's readers that are beyond a block's own cluster.
static double beyond_cluster(const tf_block_cost_t *cost, tf_rounds_t rounds,
                             tilefit_operand_t input) {
  return tf_greater(1 - receivers(cost, input) / rounds.sharers[input], 0);
}

/// What a step takes from L2. Plain loads of one line by many blocks cost less
/// than as many multicasts.
static double l2_bytes(const tf_constants_t *constants,
                       const tf_block_cost_t *cost, tf_rounds_t rounds) {
  double bytes = 0;
  TF_FOR_EACH_INPUT (input) {
    bool is_multicast = receivers(cost, input) > 1;
    bytes += cost->requested[input] *
             (1 + is_multicast * constants->tma_multicast_penalty *
                      beyond_cluster(cost, rounds, input));
  }
  return bytes;
}

static bool has_clusters(const tf_block_cost_t *cost) {
  return cost->cluster[TF_M] * cost->cluster[TF_N] > 1;
}

static double dram_clocks(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost, tf_rounds_t rounds) {
  const tf_constants_t *constants = machine->constants;
  // With more than half of the units in use and some idle, those that share a
  // path to DRAM fall behind the others. So does a last round that is not full.
  double idle = 1 - rounds.tasks / (rounds.share * machine->units);
  double slowed = rounds.share > 1 ? constants->tma_last_round_cost * idle
                  : 2 * idle < 1   ? constants->tma_idle_unit_cost * idle
                                   : 0;
  // Clusters that share a part of B lie apart, which is as if it came again.
  double again = has_clusters(cost) * constants->tma_distant_reader_penalty *
                 beyond_cluster(cost, rounds, TILEFIT_OPERAND_B);
  return rounds.dram / constants->tma_dram_efficiency * (1 + slowed) +
         again * workload->batch * workload->bytes[TILEFIT_OPERAND_B] /
             machine->dram_rate;
}

double tf_specialized_clocks(const tf_machine_t *machine,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *cost, tf_rounds_t rounds,
                             double out_terms[TF_TERM_COUNT]) {
  const tf_constants_t *constants = machine->constants;
  double splits = cost->grid.split_k, store = cost->store;
  if (splits == 1 &&
      workload->row_alignment[TILEFIT_OPERAND_ACC] < TF_VECTOR_BYTES)
    store *= 1 + constants->tma_odd_row_penalty;
  // Two teams keep the matrix cores busy, unless storing takes them longer.
  double loop =
      rounds.steps *
      together(cost->step.alone, request_clocks(constants, workload, cost), 0);
  double period = cost->teams > 1 && cost->fill == 0
                      ? together(loop, (loop + store) / 2, 0)
                      : loop + store + cost->fill;
  double unit = loop + (rounds.share - 1) * period;

  double steps = rounds.tasks * rounds.steps;
  double parts = splits > 1 ? workload->batch * workload->size[TF_M] *
                                  workload->size[TF_N] * splits * sizeof(float)
                            : 0;
  double l2 = steps / machine->units * l2_bytes(constants, cost, rounds) /
              constants->tma_l2_bytes_per_clock;
  double dram = dram_clocks(machine, workload, cost, rounds);
  // Loads from L2 delay those from DRAM, and their power slows the clock.
  double chip = together(l2, dram + l2 * constants->tma_l2_dram_cost,
                         steps / machine->units * cost->step.matrix +
                             l2 * constants->tma_l2_power_cost);

  out_terms[TF_TERM_L2] = l2;
  out_terms[TF_TERM_DRAM] = dram;
  out_terms[TF_TERM_PROLOGUE] = packing_clocks(machine, workload);
  // Nothing hides the last round's stores.
  double last = workload->batch * workload->bytes[TILEFIT_OPERAND_ACC] /
                (rounds.share * machine->units);
  out_terms[TF_TERM_EPILOGUE] =
      store + last / constants->tma_last_store_bytes_per_clock;
  if (splits > 1)
    out_terms[TF_TERM_EPILOGUE] +=
        constants->tma_next_kernel_clocks +
        parts / (constants->tma_sum_bytes_per_clock * machine->units);
  out_terms[TF_TERM_LAUNCH] = constants->tma_start_clocks;
  if (has_clusters(cost))
    out_terms[TF_TERM_LAUNCH] += constants->tma_cluster_clocks;
  return out_terms[TF_TERM_LAUNCH] + out_terms[TF_TERM_PROLOGUE] +
         sqrt(sqrt(tf_fourth_power(unit) + tf_fourth_power(chip))) +
         out_terms[TF_TERM_EPILOGUE];
}
