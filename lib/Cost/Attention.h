//===- Attention.h - How long attention takes ---------------------*- C -*-===//

#ifndef TILEFIT_COST_ATTENTION_H
#define TILEFIT_COST_ATTENTION_H

#include "Cost/Cost.h"

/// As tf_block_cost_of and tf_block_cost_bound, for a cost that has its block,
/// cluster and grid.
void tf_attention_block_cost(const tf_machine_t *machine, const tf_env_t *env,
                             const tf_plan_t *plan, tf_block_cost_t *cost);
void tf_attention_block_bound(const tf_machine_t *machine, const tf_env_t *env,
                              const tf_plan_t *plan, tf_block_cost_t *cost);

/// As tf_estimate, but in clocks, and with no bound or padding in the
/// breakdown.
double tf_attention_estimate(const tf_machine_t *machine,
                             const tf_workload_t *workload,
                             const tf_block_cost_t *block,
                             tf_breakdown_t *out_breakdown);

#endif // TILEFIT_COST_ATTENTION_H
