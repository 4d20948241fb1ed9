//===- Cost.h - How long a problem takes with a kernel ------------*- C -*-===//
//
// docs/picking.md explains the model. It uses no function of libm that rounds
// differently from one platform to the next.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_COST_COST_H
#define TILEFIT_COST_COST_H

#include "Cost/Block.h"

/// What a dynamic size is timed as.
enum { TF_ASSUMED_SIZE = 4096, TF_ASSUMED_BATCH = 16 };

/// A problem, in the terms that every estimate needs.
typedef struct tf_workload {
  double batch, size[TF_DIM_COUNT];
  /// Of one product, by tilefit_operand_t.
  double bytes[TF_OPERAND_COUNT];
  /// The main loop walks along this one. Blocks divide the other two.
  tf_dim_t loop_dim;
  bool is_causal;
  /// The bytes, up to a cache line's, that each operand's rows are aligned to.
  double row_alignment[TF_OPERAND_COUNT];
  /// False if the number of blocks is dynamic, and so is the last wave.
  bool has_whole_waves;
} tf_workload_t;

tf_workload_t tf_workload_of(const tf_problem_t *problem);

/// Those before TF_TERM_PROLOGUE overlap.
typedef enum tf_term {
  TF_TERM_MATRIX,
  TF_TERM_SHARED_MEMORY,
  TF_TERM_SOFTMAX,
  TF_TERM_SPILLS,
  TF_TERM_ISSUE,
  TF_TERM_LATENCY,
  TF_TERM_L2,
  TF_TERM_DRAM,
  TF_TERM_PROLOGUE,
  TF_TERM_EPILOGUE,
  TF_TERM_LAUNCH,
  TF_TERM_COUNT
} tf_term_t;

/// Where an estimate comes from.
typedef struct tf_breakdown {
  /// Microseconds that each would take by itself, on the busiest unit.
  double terms[TF_TERM_COUNT];
  /// The largest of them.
  tf_term_t bound;
  double blocks, waves;
  /// The share of the blocks' multiply-adds that lies outside the problem.
  double padding;
} tf_breakdown_t;

/// In microseconds. `out_breakdown` may be NULL.
double tf_estimate(const tf_machine_t *machine, const tf_workload_t *workload,
                   const tf_block_cost_t *cost, tf_breakdown_t *out_breakdown);

/// The same, for a valid plan.
double tf_estimate_plan(const tf_machine_t *machine, const tf_env_t *env,
                        const tf_plan_t *plan);

#endif // TILEFIT_COST_COST_H
