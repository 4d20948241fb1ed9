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

#include "Tile/Plan.h"
#include "Tile/Report.h"

/// The kinds of main loop that compilers treat differently.
typedef enum tf_loop_kind {
  TF_LOOP_ASYNC_MATRIX,
  TF_LOOP_MMA,
  TF_LOOP_MFMA,
  TF_LOOP_WMMA,
  /// RDNA3's, in which each half of a wave holds all of A and B.
  TF_LOOP_REPLICATED_WMMA,
  TF_LOOP_KIND_COUNT,
} tf_loop_kind_t;

/// The registers that one backend's kernels spend. A slice is the fragments of
/// a warp's whole part of the block, for one instruction's K.
typedef struct tf_register_rates {
  /// Whatever the tile. 0 in a row that has not been fitted.
  double base;
  /// For each register of one slice.
  double per_slice_register;
  /// For each register of all the slices of a step: of A and of B, and more of
  /// both with a single stage.
  double per_step_register[TF_INPUT_COUNT], per_lone_step_register;
  /// More for each register of a slice that has to be decoded.
  double per_decoded_register;
  /// For each element that has to be read on its own, of a slice and of a step.
  double per_gathered_element, per_gathered_step_element;
  /// For the address of each 16-byte load from global memory, more for each
  /// past the 24th, and for that of each slice.
  double per_load, per_late_load, per_slice;
  /// To transpose an input on its way to shared memory.
  double transposing;
  /// For the path that copies element by element, if an input's rows may not
  /// be whole vectors.
  double ragged_rows;
  /// What the compiler loses in placing each accumulator, and in a pipeline
  /// whose accumulators fill the 256 registers that CDNA has for them.
  double per_accumulator, full_accumulators;
  /// Attention: for each register of scores, and for the softmax of each
  /// instruction's rows.
  double per_score, per_softmax;
  /// What storing the result takes beside the accumulators.
  double epilogue;
  /// The share of the budget by which the count may fall short. It is a
  /// quarter more for ragged inputs or results, and for decoded inputs.
  double uncertainty;
  /// Loads wait in registers even where the target has direct ones.
  bool stages_all_loads;
  /// The compiler reads a whole step's fragments ahead, even if it then spills,
  /// so the kernel orders its reads where they might not fit.
  bool orders_reads;
} tf_register_rates_t;

/// What a kernel does to keep its compiler from wasting registers. Each
/// includes the one before.
typedef enum tf_thrift {
  TF_THRIFT_NONE,
  /// It reads fragments only just ahead of the instructions that take them.
  TF_THRIFT_ORDERS_READS,
  /// It computes addresses anew at each step, which takes instructions.
  TF_THRIFT_RECOMPUTES_ADDRESSES,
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

/// Schedules the plan, and warns if it spills. It must have an instruction and
/// arranged warps, as for the next.
void tf_warn_of_spills(const tf_env_t *env, tf_plan_t *plan,
                       tf_report_t *report);

/// An error if one instruction does not fit, and else the same.
void tf_check_registers(const tf_env_t *env, tf_plan_t *plan,
                        tf_report_t *report);

/// Fails for a scheduled plan that spills so much that a compiler would take
/// minutes over it.
tilefit_status_t tf_require_registers(const tf_env_t *env,
                                      const tf_plan_t *plan,
                                      tilefit_error_t *out_error);

#endif // TILEFIT_TILE_REGISTERS_H
