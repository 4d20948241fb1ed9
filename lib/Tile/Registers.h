//===- Registers.h - The registers that a thread needs ------------*- C -*-===//
//
// The plan says what a thread holds in the main loop: accumulators, fragments,
// and loads on their way to shared memory. What a compiler keeps beside those
// is an estimate, from rates that were fitted to its output. The warning, the
// occupancy and the cost model all use this one count.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_TILE_REGISTERS_H
#define TILEFIT_TILE_REGISTERS_H

#include "Tile/RegisterRates.h"

/// What a kernel does to keep its compiler from wasting registers.
typedef struct tf_thrift {
  /// It reads fragments only just ahead of the instructions that take them.
  bool orders_reads;
  /// It computes addresses anew at each step, which takes instructions, and
  /// stores its result in smaller batches.
  bool recomputes_addresses;
} tf_thrift_t;

/// Of a thread that multiplies.
typedef struct tf_register_count {
  int64_t accumulators, fragments, staging, addresses;
  /// Their sum, and the most that the thread may have; 0 if that is unknown.
  int64_t needed, budget;
  /// What a compiler takes: it reads ahead, if there is room.
  int64_t allocated;
  /// Those that spill, or may within the count's uncertainty.
  int64_t at_risk;
  /// Whether `at_risk` might be another number if only the sizes changed.
  bool depends_on_sizes;
  /// What the kernel must do for the count to hold.
  tf_thrift_t thrift;
} tf_register_count_t;

/// The most that a thread that multiplies may have, or 0 if that is unknown.
int64_t tf_plan_register_budget(const tf_env_t *env, const tf_plan_t *plan);

/// Those of A and B for one instruction.
int64_t tf_plan_fragment_registers(const tf_plan_t *plan, int32_t lanes);

/// The plan must have been scheduled.
tf_register_count_t tf_plan_registers(const tf_env_t *env,
                                      const tf_plan_t *plan);

/// Whether the warps that only load hand their registers to the others, and
/// keep TF_PRODUCER_REGISTERS. setmaxnreg does so for whole warpgroups.
static inline bool tf_plan_hands_over_registers(const tf_env_t *env,
                                                const tf_plan_t *plan) {
  enum { WARPGROUP = 4 };
  return plan->producer_warps && plan->producer_warps % WARPGROUP == 0 &&
         env->target->arch->has_tma;
}

/// PTX ISA, "setmaxnreg": the least that it takes.
enum { TF_PRODUCER_REGISTERS = 24 };

#endif // TILEFIT_TILE_REGISTERS_H
