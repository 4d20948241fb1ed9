//===- Cost.c - How long a problem takes with a kernel --------------------===//

#include "Cost/Cost.h"

#include "Cost/Attention.h"
#include "Cost/Decoding.h"
#include "Cost/Specialized.h"
#include "Layout/Shared.h"
#include "Support/Math.h"

#include <math.h>

/// How many windows each element of an image lies in.
static double window_overlap(const tf_convolution_t *convolution) {
  double overlap = 1;
  for (int dim = 0; dim < TF_MAX_SPATIAL_DIMS; ++dim) {
    const tf_window_t *window = &convolution->windows[dim];
    overlap *= tf_greater((double)window->filter / (double)window->stride, 1);
  }
  return overlap;
}

tf_workload_t tf_workload_of(const tf_problem_t *problem) {
  const int64_t *size = problem->size;
  tf_workload_t workload = {
      .batch = problem->batch == TF_DYNAMIC ? TF_ASSUMED_BATCH
                                            : (double)tf_max(problem->batch, 1),
      .loop_dim = tf_problem_loop_dim(problem),
      .is_causal = problem->is_causal,
      .has_whole_waves =
          problem->batch != TF_DYNAMIC && size[TF_M] != TF_DYNAMIC &&
          (size[TF_N] != TF_DYNAMIC || problem->op == TF_ATTENTION)};
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    workload.size[dim] = size[dim] == TF_DYNAMIC ? TF_ASSUMED_SIZE
                                                 : (double)tf_max(size[dim], 1);
  double m = workload.size[TF_M], n = workload.size[TF_N],
         k = workload.size[TF_K];
  double elements[TF_OPERAND_COUNT] = {m * k, k * n, m * n};
  if (problem->op == TF_ATTENTION) {
    double values = problem->value_dim ? (double)problem->value_dim : k;
    elements[TILEFIT_OPERAND_B] += n * values;
    elements[TILEFIT_OPERAND_ACC] = m * values;
  } else if (problem->op == TF_CONV) {
    elements[TILEFIT_OPERAND_A] /= window_overlap(&problem->convolution);
  }
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    workload.bytes[i] =
        elements[i] *
        tf_type_bytes(tf_operand_loaded_type(&problem->operands[i]));
  for (int i = 0; i < TF_OPERAND_COUNT; ++i) {
    int64_t row = size[tf_problem_major(problem, i)];
    workload.row_alignment[i] =
        tf_lesser((double)tf_gcd(tf_max(row, 1),
                                 (int64_t)TF_LINE_BYTES * TF_BITS_PER_BYTE) *
                      tf_type_bytes(problem->operands[i].type),
                  TF_LINE_BYTES);
  }
  return workload;
}

/// As ceil, which plain x86-64 has to call libm for. `x` is positive.
static double round_up(double x) {
  const double all_whole_from = 0x1p52;
  double whole = x < all_whole_from ? (double)(int64_t)x : x;
  return whole + (whole < x);
}

/// How a problem falls into blocks, and those onto the chip.
typedef struct launch {
  /// The blocks of one product, down and across, and the steps that each takes.
  double rows, columns, steps;

  /// In all, and as many as run side by side, one to a unit.
  double blocks, concurrent;
  /// The blocks of the busiest unit, and the waves in which it runs them.
  double share, waves;
  /// The partial sums that the busiest unit stores or loads.
  double partial_sums;
} launch_t;

/// Under stream-K the units take equal ranges of all the steps, so no wave is
/// partial. A unit stores a partial sum where its range ends within an output
/// tile, and the one that finishes that tile loads them all.
static void share_steps(const tf_machine_t *machine, launch_t *launch) {
  const double least_steps = 8;
  double ranges = launch->blocks * launch->steps / least_steps;
  launch->concurrent =
      tf_greater(launch->concurrent, tf_lesser(ranges, machine->units));
  launch->waves = launch->share = launch->blocks / launch->concurrent;
  if (launch->share != round_up(launch->share))
    launch->partial_sums = 1 + round_up(1 / launch->share);
}

/// The blocks, or steps, that cover a dimension, in whole clusters.
static double count_along(const tf_workload_t *workload,
                          const tf_block_cost_t *cost, tf_dim_t dim) {
  double together = dim == TF_K ? 1 : cost->cluster[dim];
  return round_up(workload->size[dim] / (cost->block[dim] * together)) *
         together;
}

static launch_t launch_of(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost) {
  launch_t launch = {0};
  launch.rows = count_along(workload, cost, TF_M);
  launch.columns = count_along(workload, cost, TF_N);
  launch.steps = count_along(workload, cost, TF_K);
  double splits = cost->grid.split_k;
  if (splits > 1)
    launch.steps = round_up(launch.steps / splits);
  launch.blocks = workload->batch * launch.rows * launch.columns * splits;
  launch.concurrent = tf_lesser(launch.blocks, machine->units);
  launch.share = launch.blocks / launch.concurrent;
  if (workload->has_whole_waves)
    launch.share = round_up(launch.share);
  launch.waves = tf_greater(launch.share / cost->occupancy, 1);
  if (workload->has_whole_waves)
    launch.waves = round_up(launch.waves);
  if (cost->grid.scheduler == TF_STREAM_K)
    share_steps(machine, &launch);
  // Each block's sum is stored and loaded again, or added atomically.
  if (splits > 1)
    launch.partial_sums +=
        launch.share * tf_lesser(workload->size[TF_M] / cost->block[TF_M], 1) *
        2;
  return launch;
}

/// The rows of output tiles that a wave covers.
static double rows_of_wave(const tf_block_cost_t *cost,
                           const launch_t *launch) {
  return tf_lesser(
      launch->rows,
      tf_greater(cost->grid.band_rows, launch->concurrent / launch->columns));
}

/// B comes from DRAM, as weights do. A and C stay in L2, as activations do, if
/// there is room. Whatever does not fit is read again for each band, or wave.
static double dram_bytes(const tf_machine_t *machine,
                         const tf_workload_t *workload,
                         const tf_block_cost_t *cost, const launch_t *launch) {
  double a = workload->bytes[TILEFIT_OPERAND_A],
         b = workload->bytes[TILEFIT_OPERAND_B],
         c = workload->bytes[TILEFIT_OPERAND_ACC];
  double rows = rows_of_wave(cost, launch);
  double bands = launch->rows / rows;
  double sweeps = tf_greater(launch->columns * rows / launch->concurrent, 1);
  double band = a / bands;
  // Under TMA, L2 drops B first.
  double held = cost->teams ? machine->constants->tma_l2_footprint * (a + c)
                            : 2 * (a + b + c);
  double evicted = tf_miss_rate(machine, workload->batch * held);
  double a_reads =
      evicted + (sweeps - 1) * tf_miss_rate(machine, band + b / sweeps);
  double b_reads = 1 + (bands - 1) * tf_miss_rate(machine, band + b);
  return workload->batch * (a * a_reads * cost->waste[TF_M] +
                            b * b_reads * cost->waste[TF_N] + c * evicted);
}

/// The blocks along N ask for the same rows of A at the same time, and L2
/// serves one line to one of them at a time. Rows that wrap around multiply
/// that.
static double contention(const tf_machine_t *machine,
                         const tf_workload_t *workload,
                         const tf_block_cost_t *cost, const launch_t *launch) {
  double m = workload->size[TF_M];
  double repeats = cost->wraps_edges ? tf_greater(cost->block[TF_M] / m, 1) : 1;
  double products_concurrent =
      tf_greater(launch->concurrent / (launch->rows * launch->columns), 1);
  return workload->batch * launch->columns * repeats *
         workload->bytes[TILEFIT_OPERAND_A] /
         (m * products_concurrent * machine->l2_row_rate);
}

static void break_down(const tf_block_cost_t *cost, const launch_t *launch,
                       tf_breakdown_t *breakdown) {
  double steps = launch->steps;
  double *terms = breakdown->terms;
  terms[TF_TERM_MATRIX] = launch->share * steps * cost->step.matrix;
  terms[TF_TERM_SHARED_MEMORY] =
      launch->share * steps * cost->step.shared_memory;
  terms[TF_TERM_SPILLS] = launch->share * steps * cost->step.spills;
  terms[TF_TERM_ISSUE] = launch->waves * steps * cost->step.issue;
  terms[TF_TERM_LATENCY] = launch->waves * steps * cost->step.latency;
  breakdown->blocks = launch->blocks;
  breakdown->waves = launch->waves;
}

static double estimate_specialized(const tf_machine_t *machine,
                                   const tf_workload_t *workload,
                                   const tf_block_cost_t *cost,
                                   const launch_t *launch,
                                   tf_breakdown_t *out_breakdown) {
  double rows = rows_of_wave(cost, launch);
  tf_rounds_t rounds = {
      launch->blocks, launch->share, launch->steps,
      dram_bytes(machine, workload, cost, launch) / machine->dram_rate,
      .sharers = {tf_lesser(launch->columns, launch->concurrent / rows), rows}};
  tf_breakdown_t breakdown = {0};
  double clocks =
      tf_specialized_clocks(machine, workload, cost, rounds, breakdown.terms);
  if (out_breakdown) {
    break_down(cost, launch, &breakdown);
    *out_breakdown = breakdown;
  }
  return clocks;
}

/// In clocks, as are the terms.
static double estimate_gemm(const tf_machine_t *machine,
                            const tf_workload_t *workload,
                            const tf_block_cost_t *cost,
                            tf_breakdown_t *out_breakdown) {
  const tf_constants_t *constants = machine->constants;
  const tf_step_cost_t *step = &cost->step;
  launch_t launch = launch_of(machine, workload, cost);
  if (cost->teams)
    return estimate_specialized(machine, workload, cost, &launch,
                                out_breakdown);
  if (cost->parts)
    return tf_decoding_clocks(
        machine, workload, cost, launch.blocks * cost->parts,
        round_up(launch.steps / cost->parts),
        dram_bytes(machine, workload, cost, &launch) / machine->dram_rate,
        out_breakdown);
  double steps = launch.steps;

  // Each wave takes at least a lone block's time, and the blocks that join it
  // compete for the unit, though never so that taking turns would be faster.
  double alone = launch.waves * steps * step->alone;
  double shared =
      steps *
      tf_lesser(tf_greater(step->matrix, step->shared_memory) + step->spills,
                step->alone);
  double fetch = steps * cost->fetched /
                 (machine->unit_width * constants->l2_bytes_per_clock);
  double unit =
      tf_fourth_power(alone) + tf_fourth_power(launch.share * fetch) +
      (tf_fourth_power(launch.share) - tf_fourth_power(launch.waves)) *
          tf_fourth_power(shared);

  double l2 = launch.blocks / machine->units * fetch;
  double hot = contention(machine, workload, cost, &launch);
  double dram =
      dram_bytes(machine, workload, cost, &launch) / machine->dram_rate;
  double chip =
      tf_fourth_power(l2) + tf_fourth_power(hot) + tf_fourth_power(dram);

  // Resources overlap, but never perfectly: those of a unit, and those of the
  // chip, combine as a 4-norm, and the two groups as a 2-norm.
  double loop = sqrt(sqrt(unit) + sqrt(chip));
  double starts = tf_greater(launch.waves, 1);
  double prologue = starts * (constants->block_overhead_clocks +
                              tf_lesser(cost->prefetched, steps) * cost->fill);
  double epilogue =
      starts * cost->store + launch.partial_sums * cost->partial_sum;
  // A split of K takes a second kernel, to clear the result or to add it up.
  double startup = (cost->grid.split_k > 1 ? 2 : 1) *
                   constants->launch_microseconds *
                   machine->clocks_per_microsecond;
  if (out_breakdown) {
    *out_breakdown = (tf_breakdown_t){
        .terms = {[TF_TERM_L2] = tf_greater(launch.share * fetch, hot),
                  [TF_TERM_DRAM] = dram,
                  [TF_TERM_PROLOGUE] = prologue,
                  [TF_TERM_EPILOGUE] = epilogue,
                  [TF_TERM_LAUNCH] = startup}};
    break_down(cost, &launch, out_breakdown);
  }
  return startup + prologue + loop + epilogue;
}

/// Turns the terms into microseconds, and adds what follows from them.
static void finish_breakdown(const tf_machine_t *machine,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *cost,
                             tf_breakdown_t *breakdown) {
  double *terms = breakdown->terms;
  breakdown->bound = TF_TERM_MATRIX;
  for (tf_term_t term = 0; term < TF_TERM_COUNT; ++term) {
    terms[term] /= machine->clocks_per_microsecond;
    if (terms[term] > terms[breakdown->bound])
      breakdown->bound = term;
  }
  double used = 1;
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    used *= workload->size[dim] /
            (count_along(workload, cost, dim) * cost->block[dim]);
  breakdown->padding = 1 - used;
}

double tf_estimate(const tf_machine_t *machine, const tf_workload_t *workload,
                   const tf_block_cost_t *cost, tf_breakdown_t *out_breakdown) {
  double clocks =
      workload->loop_dim == TF_K
          ? estimate_gemm(machine, workload, cost, out_breakdown)
          : tf_attention_estimate(machine, workload, cost, out_breakdown);
  if (out_breakdown)
    finish_breakdown(machine, workload, cost, out_breakdown);
  return clocks / machine->clocks_per_microsecond;
}

double tf_estimate_plan(const tf_machine_t *machine, const tf_env_t *env,
                        const tf_plan_t *plan) {
  tf_workload_t workload = tf_workload_of(&env->problem);
  tf_block_cost_t cost;
  tf_block_cost_of(machine, env, plan, &cost);
  return tf_estimate(machine, &workload, &cost, NULL);
}
