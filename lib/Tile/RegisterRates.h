//===- RegisterRates.h - What compilers spend registers on --------*- C -*-===//
//
// A backend has a row of rates for each kind of loop that it was fitted to.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_TILE_REGISTERRATES_H
#define TILEFIT_TILE_REGISTERRATES_H

#include "Tile/Plan.h"

/// The kinds of main loop that compilers treat differently.
typedef enum tf_loop_kind {
  TF_LOOP_TENSOR_MEMORY,
  TF_LOOP_ASYNC_MATRIX,
  TF_LOOP_MMA,
  TF_LOOP_MFMA,
  /// That of a wave which has more registers than its other instructions can
  /// name, and so keeps its accumulators in AGPRs.
  TF_LOOP_AGPR_MFMA,
  TF_LOOP_WMMA,
  /// RDNA3's, in which each half of a wave holds all of A and B.
  TF_LOOP_REPLICATED_WMMA,
  /// With no matrix instruction: on NVIDIA, there with inputs that are narrower
  /// than their sum, and on AMD.
  TF_LOOP_FMA,
  TF_LOOP_WIDENING_FMA,
  TF_LOOP_AMD_FMA,
  TF_LOOP_KIND_COUNT,
} tf_loop_kind_t;

/// The registers that one backend's kernels spend. A slice is the fragments of
/// a warp's whole part of the block, for one instruction's K.
typedef struct tf_register_rates {
  /// Whatever the tile. 0 in a row that has not been fitted.
  double base;
  /// For each register of one slice, and more for those of its smaller input.
  double per_slice_register, per_held_register;
  /// For each register of all the slices of a step: of A and of B, and more or
  /// fewer of both with a single stage.
  double per_step_register[TF_INPUT_COUNT], per_lone_step_register;
  /// More for each register that has to be decoded, of a slice and of a step.
  double per_decoded_register, per_decoded_step_register;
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
  /// What the compiler loses in placing each accumulator, in a pipeline whose
  /// accumulators fill the AGPRs, and for each that finds no room there.
  double per_accumulator, full_agprs, per_excess_accumulator;
  /// The share of a second set of accumulators that is not live at one time.
  double dead_second_sums;
  /// Attention: for each register of scores (less than 0 if P soon frees them),
  /// more under a mask (half as much again if its length is dynamic), and for
  /// the softmax of each instruction's rows.
  double per_score, per_masked_score, per_softmax;
  /// For each slice of the second product. Then either for P, if it goes
  /// through shared memory, or for each register of the Q that a warp keeps.
  double per_value_slice, shared_p, per_query_register;
  /// What storing the result takes beside the accumulators, and more for each
  /// of them if TMA cannot store it since its rows have a dynamic length.
  double epilogue, per_dynamic_accumulator;
  /// The share of the budget by which the count may fall short. It is a
  /// quarter more for ragged or decoded inputs, ragged results and
  /// convolutions.
  double uncertainty;
  /// Loads wait in registers even where the target has direct ones.
  bool stages_all_loads;
  /// With a single stage, K and V wait in the same registers.
  bool stages_in_turn;
  /// All the sums leave tensor memory before any is used.
  bool drains_tensor_memory;
  /// The compiler reads a whole step's fragments ahead, even if it then spills,
  /// so the kernel orders its reads where they might not fit.
  bool orders_reads;
  /// If these rates put a kernel at risk, or it has a mask, it recomputes its
  /// addresses, and those apply. NULL for kernels that tilefit does not write.
  const struct tf_register_rates *thrifty;
} tf_register_rates_t;

#endif // TILEFIT_TILE_REGISTERRATES_H
