//===- Decode.h - From quantized bits to a fragment's floats ------*- C -*-===//
//
// A quantized input goes through shared memory as it is stored. Each lane
// decodes its own elements, two at a time, just before the instruction takes
// them.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_DECODE_H
#define TILEFIT_MLIR_EMIT_DECODE_H

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/Terms.h"

enum { TF_PAIR = 2 };

typedef struct tf_decoder {
  const tf_term_set_t *terms;
  tf_storage_unit_t unit;
  /// The axis along which a unit's elements lie, the map of the elements, and
  /// that of the units.
  tf_axis_t axis;
  tf_layout_t map, stored;
  /// If lanes share a unit: the bits of a field's number that the lane decides,
  /// and the shift that clears them.
  int64_t by_lane;
  MlirValue shift;
  /// It gives a multiple of each value, for the sums' scale to undo.
  bool keeps_unit;
} tf_decoder_t;

/// It may change the factor of `terms`.
tf_decoder_t tf_decoder_of(tf_terms_t *terms, tilefit_operand_t input,
                           const tf_placement_t *placement);

/// The first bit of one of a lane's elements, in all the units that it loads.
int64_t tf_decoder_locate(const tf_decoder_t *decoder, int64_t element);

/// An element that starts at `bit` of an i32.
typedef struct tf_field {
  MlirValue word;
  int32_t bit;
} tf_field_t;

/// The element at `bit` of a word that the lane has loaded.
tf_field_t tf_decoder_field(const tf_decoder_t *decoder, MlirValue word,
                            int64_t bit);

/// The lane's `element` and the one after it, as an i32.
MlirValue tf_decode_pair(const tf_decoder_t *decoder,
                         const tf_field_t fields[TF_PAIR], int64_t element);

/// The low halves of two words, or the high ones.
MlirValue tf_pick_halves(tf_kernel_t *kernel, const MlirValue words[TF_PAIR],
                         bool are_high);

/// These count an input's storage units in place of its elements. The task
/// keeps its loops and its block.
tf_iteration_t tf_loops_in_units(tf_builder_t *b, const tf_env_t *env,
                                 tilefit_operand_t input,
                                 const tf_iteration_t *loops);
tf_task_t tf_task_in_units(tf_kernel_t *kernel, tilefit_operand_t input,
                           const tf_task_t *task);
tf_view_t tf_view_stored(tf_kernel_t *kernel, const tf_array_t *array,
                         const tf_task_t *task, tilefit_operand_t input,
                         tf_dim_t major);

/// Brings the steps of that view that fill the pipeline into L2.
void tf_prefetch_stored(tf_kernel_t *kernel, const tf_view_t *view,
                        const tf_placement_t *placement);

#endif // TILEFIT_MLIR_EMIT_DECODE_H
