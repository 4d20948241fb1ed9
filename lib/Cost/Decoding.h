//===- Decoding.h - The cost of kernels that decode an input ------*- C -*-===//
//
// Decoding and multiplying were measured to take turns, so their clocks add up.
// With few rows that sum competes with DRAM for being the limit, and much
// depends on how evenly the blocks cover the units.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_COST_DECODING_H
#define TILEFIT_COST_DECODING_H

#include "Cost/Cost.h"

/// Whether it is such a plan of tilefit's own, with or without TMA.
bool tf_plan_decodes(const tf_env_t *env, const tf_plan_t *plan);

/// What decoding adds to a step of an oriented plan with TMA.
double tf_decoding_clocks_under_tma(const tf_machine_t *machine,
                                    const tf_env_t *env, const tf_plan_t *plan);

/// The neighbouring bytes of an input that are copied together.
double tf_decoding_row_bytes(const tf_env_t *env, const tf_plan_t *plan,
                             tilefit_operand_t input);

/// Without TMA: as tf_block_cost_of, once `out_cost` has its shape.
void tf_decoding_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                         const tf_plan_t *plan, tf_block_cost_t *out_cost);

/// For such a cost, in clocks. `blocks` have so many `steps` each, and
/// DRAM takes `dram` over A, B and C.
double tf_decoding_clocks(const tf_machine_t *machine,
                          const tf_workload_t *workload,
                          const tf_block_cost_t *cost, double blocks,
                          double steps, double dram,
                          tf_breakdown_t *out_breakdown);

#endif // TILEFIT_COST_DECODING_H
