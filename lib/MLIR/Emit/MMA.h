//===- MMA.h - Multiplying into an accumulator --------------------*- C -*-===//

#ifndef TILEFIT_MLIR_EMIT_MMA_H
#define TILEFIT_MLIR_EMIT_MMA_H

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/Decode.h"
#include "MLIR/Emit/Registers.h"

/// One product of a kernel.
typedef struct tf_mma {
  tf_kernel_t *kernel;
  const struct tf_mma_family *family;
  /// With its A and B as the hardware sees them.
  tf_instruction_t instruction;
  /// By tilefit_operand_t.
  const tf_placement_t *placements;
  /// As tf_codegen_repeats, and the elements of one instruction's accumulator.
  int64_t repeats[TF_DIM_COUNT], fragment_size;
  /// Set for one multiplication: A, if it is in registers already, and whether
  /// the accumulator holds nothing yet.
  const tf_registers_t *a;
  bool overwrites;
  /// How many of the buffers' repeats along K it skips at their start, and
  /// unless it is wgmma at their end.
  int64_t first_k, omitted_k;
  /// Null for an input that is multiplied as it is stored.
  const tf_decoder_t *decoders[TF_INPUT_COUNT];
} tf_mma_t;

tf_mma_t tf_mma_begin(tf_kernel_t *kernel, const tf_placement_t *placements);

/// An accumulator of zeros.
tf_registers_t tf_mma_zero(const tf_mma_t *mma);

/// Adds the product of one buffer of A and one of B to `acc`.
void tf_mma_multiply(const tf_mma_t *mma, const MlirValue *buffers,
                     tf_registers_t *acc);

/// The same into a new accumulator, which wgmma need not zero first.
tf_registers_t tf_mma_product(const tf_mma_t *mma, const MlirValue *buffers);

/// The same for an A of 16-bit pairs that has the layout of its placement.
void tf_mma_multiply_registers(const tf_mma_t *mma, const tf_registers_t *a,
                               MlirValue b_buffer, tf_registers_t *acc);

/// Waits until at most `pending` multiplications are still running.
void tf_mma_wait(const tf_mma_t *mma, tf_registers_t *acc, int pending);

/// LLVM does not know that wgmma is asynchronous. This keeps what computes the
/// registers above it, and what uses them below.
void tf_wgmma_pin(tf_builder_t *b, tf_registers_t *registers);

/// What differs between families of instructions.
typedef struct tf_mma_family {
  tf_packing_t (*packing)(const tf_mma_t *mma);
  /// With inputs in registers: issues one instruction, and updates `acc`. `a`
  /// and `b` are vectors of integers that hold the fragments' bits.
  void (*issue)(const tf_mma_t *mma, MlirValue a, MlirValue b, tf_values_t acc);
  /// Its compiler can be told to keep reads and instructions in their order.
  bool can_keep_order;
  /// With inputs in shared memory: the two functions above.
  void (*multiply)(const tf_mma_t *mma, const MlirValue *buffers,
                   tf_registers_t *acc);
  void (*wait)(const tf_mma_t *mma, tf_registers_t *acc, int pending);
} tf_mma_family_t;

extern const tf_mma_family_t tf_mma_sync_family, tf_wgmma_family,
    tf_amdgpu_family;

#endif // TILEFIT_MLIR_EMIT_MMA_H
