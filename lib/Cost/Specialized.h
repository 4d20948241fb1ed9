//===- Specialized.h - The cost of tilefit's own TMA kernels ------*- C -*-===//
//
// Their producer never stops for an epilogue, and one block stays on each unit,
// so they have a model and constants of their own.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_COST_SPECIALIZED_H
#define TILEFIT_COST_SPECIALIZED_H

#include "Cost/Cost.h"

/// Whether a scheduled plan is such a kernel's.
bool tf_plan_is_specialized(const tf_env_t *env, const tf_plan_t *plan);

/// Completes a cost that has its block, cluster and grid.
void tf_specialized_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                            const tf_plan_t *plan, tf_block_cost_t *out_cost);

/// The clocks of a kernel that reads and writes so many bytes before the GEMM.
double tf_packing_clocks(const tf_machine_t *machine, double bytes);

/// How the problem falls onto the chip.
typedef struct tf_rounds {
  /// The output tiles of all parts of K, and those of the busiest unit.
  double tasks, share;
  /// Of each task, and the clocks that DRAM takes over all of them.
  double steps, dram;
  /// The blocks that read one part of A, and of B, at the same time.
  double sharers[TF_INPUT_COUNT];
} tf_rounds_t;

/// In clocks. Sets the terms from TF_TERM_L2 on, in clocks too.
double tf_specialized_clocks(const tf_machine_t *machine,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *cost, tf_rounds_t rounds,
                             double out_terms[TF_TERM_COUNT]);

#endif // TILEFIT_COST_SPECIALIZED_H
