//===- Block.h - What one thread block costs ----------------------*- C -*-===//
//
// A block walks along K in steps. Each step waits for a stage of A and B,
// multiplies it, and issues the loads of a later stage. This is the half of the
// cost model that does not depend on the problem's sizes.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_COST_BLOCK_H
#define TILEFIT_COST_BLOCK_H

#include "Cost/Machine.h"

/// Clocks that one step spends.
typedef struct tf_step_cost {
  /// On what the blocks of a unit have to share.
  double matrix, shared_memory, softmax, spills;
  /// On work that other blocks can overlap: issuing loads, and waiting for
  /// them.
  double issue, latency;
  /// In all, for a block that has the unit to itself.
  double alone;
} tf_step_cost_t;

typedef struct tf_block_cost {
  double block[TF_DIM_COUNT], cluster[2];
  /// Estimated for each thread, and the blocks that a unit holds at once.
  double registers, occupancy;
  tf_step_cost_t step;
  /// The bytes that a step asks of L2.
  double fetched;
  /// What a byte of A and of B costs to fetch: more than 1 if lines are split.
  double waste[2];
  /// The steps whose loads are issued before the first one starts.
  double prefetched;
  /// Clocks to load one of those, and to store the result.
  double fill, store;
  /// Clocks to store or load the accumulators, as a partial sum.
  double partial_sum;
  /// Attention: the bytes of Q and of the output; the clocks before the first
  /// step, apart from the fill; and those of the store that blocks must share.
  double fetched_once, start, store_issue;
  /// Attention: the pipeline's depth, and the clocks in which a stage arrives.
  /// The waits depend on the sizes, so `step` and `start` are without them.
  double depth, transfer;
  bool wraps_edges;
  /// For a kernel of Specialized.h, its teams of consumers, and otherwise 0.
  int32_t teams;
  /// For the same: the bytes of A and of B that a step asks of L2.
  double requested[TF_INPUT_COUNT];
  /// For a kernel of Decoding.h, which has those too: the blocks of its
  /// cluster, and otherwise 0. And its warps for each partition of a unit.
  double parts, warps;
  tf_grid_t grid;
} tf_block_cost_t;

/// The plan must have been scheduled.
void tf_block_cost_of(const tf_machine_t *machine, const tf_env_t *env,
                      const tf_plan_t *plan, tf_block_cost_t *out_cost);

/// A cost that no plan with the block, cluster and grid of `plan` can beat,
/// short of spilling. `warps` is 0 for any number. Returns false if not even
/// one stage fits.
bool tf_block_cost_bound(const tf_machine_t *machine, const tf_env_t *env,
                         const tf_plan_t *plan, int64_t warps,
                         int32_t max_stages, tf_block_cost_t *out_cost);

#endif // TILEFIT_COST_BLOCK_H
