//===- Encoding.h - Triton's names for register layouts -----------*- C -*-===//

#ifndef TILEFIT_BACKEND_TRITON_ENCODING_H
#define TILEFIT_BACKEND_TRITON_ENCODING_H

#include "Backend/Triton/Bases.h"
#include "Tile/Plan.h"

typedef enum tf_dot_kind {
  /// No matrix instruction.
  TF_DOT_FMA,
  TF_DOT_MMA,
  TF_DOT_WGMMA,
  TF_DOT_TCGEN05,
  TF_DOT_MFMA,
  TF_DOT_WMMA,
  /// An instruction that Triton has no encoding for.
  TF_DOT_FOREIGN,
} tf_dot_kind_t;

/// `form` may be NULL.
tf_dot_kind_t tf_dot_kind(const tf_env_t *env, const tf_form_t *form);

/// Triton's 4x64 and 64x4 MFMAs are the 4x4 one with its 16 blocks side by
/// side.
enum {
  TF_NARROW_MFMA = 4,
  TF_NARROW_MFMA_BLOCKS = 16,
  TF_NARROW_MFMA_SPAN = 64
};

/// The K of such an instruction: it is issued once for each block, which then
/// supplies the narrow operand. Triton issues CDNA1's bf16 one only once.
static inline int32_t tf_narrow_mfma_k(const tf_instruction_t *instruction) {
  bool is_cdna1_bf16 =
      instruction->a == TF_BF16 && instruction->form->needs == TF_ISA_CDNA1;
  return instruction->k * (is_cdna1_bf16 ? 1 : TF_NARROW_MFMA_BLOCKS);
}

/// The parameters of an accumulator's encoding and of its two dot operands.
typedef struct tf_encoding {
  tf_dot_kind_t kind;
  int32_t version;
  int32_t block[TF_DIM_COUNT];
  /// Triton's instrShape, which is what one warp covers at a time.
  int32_t shape[TF_DIM_COUNT];
  int32_t warps[2], tiles_per_warp[2];
  /// Of A and B. They differ only for a scaled instruction.
  int32_t k_width[2];
  int32_t warp_size, acc_bits;
  bool is_transposed, is_paired;
  /// A warp's own tiles come before any other repeat among a lane's elements.
  /// By tilefit_operand_t.
  bool has_tiles_first[TF_OPERAND_COUNT];
} tf_encoding_t;

/// The plan's sizes must be powers of two, and its warps arranged.
tf_encoding_t tf_encoding_of(const tf_env_t *env, const tf_plan_t *plan);

/// The neighbours along K that Triton gives a lane, unless kpack says
/// otherwise. The instruction must take its inputs from registers.
int32_t tf_triton_k_width(const tf_env_t *env,
                          const tf_instruction_t *instruction,
                          tilefit_operand_t operand);

/// With no matrix instruction, each thread computes squares of this side.
int32_t tf_fma_side(const int32_t block[2], int32_t threads);

/// All the rows and columns that a thread then computes. With an instruction,
/// 0.
void tf_fma_extents(const tf_encoding_t *encoding, int32_t out_extents[2]);

/// An operand in registers. For tcgen05, that is as warps read or write it in
/// tensor memory.
void tf_encoding_bases(const tf_encoding_t *encoding, tilefit_operand_t operand,
                       tf_bases_t *out_bases);

/// The layout in which a block reads or writes global memory: each lane takes
/// `run` neighbours along `axis`. `bases` must have just been begun.
void tf_coalesced_bases(tf_bases_t *bases, tf_axis_t axis, int32_t run,
                        int32_t warps, int32_t warp_size);

#endif // TILEFIT_BACKEND_TRITON_ENCODING_H
