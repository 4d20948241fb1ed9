//===- AMD.h - Holding LLVM's AMDGPU backend to an order ----------*- C -*-===//

#ifndef TILEFIT_MLIR_EMIT_AMD_H
#define TILEFIT_MLIR_EMIT_AMD_H

#include "MLIR/Emit/Builder.h"

/// The scheduler moves no instruction across this.
void tf_amdgpu_keep_order(tf_builder_t *b);

/// The same value, in the same vector registers and at no cost. What computes
/// it stays above this point, and what uses the result stays below.
MlirValue tf_amdgpu_pin(tf_builder_t *b, MlirValue value);

/// The first lane's i32, in a scalar register.
MlirValue tf_amdgpu_scalar(tf_builder_t *b, MlirValue value);

#endif // TILEFIT_MLIR_EMIT_AMD_H
