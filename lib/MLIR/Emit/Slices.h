//===- Slices.h - Adding up an output tile's parts on the chip ----*- C -*-===//
//
// A plan's slices divide each step of K among the warps of a block, and the
// blocks of a cluster along K divide the steps. Their sums meet in shared
// memory, in a fixed order, so they take neither a workspace nor a second
// kernel.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_SLICES_H
#define TILEFIT_MLIR_EMIT_SLICES_H

#include "MLIR/Emit/Store.h"

/// Every thread must come here first.
void tf_slices_begin(tf_kernel_t *kernel);

/// As tf_output_store, for the total of `acc` over all slices and the cluster.
/// Every thread must come here. It overwrites the pipeline's buffers.
void tf_slices_store(const tf_output_t *output, tf_registers_t *acc);

#endif // TILEFIT_MLIR_EMIT_SLICES_H
