//===- RewriteShim.h - Upstream's rewrites that are no passes -----*- C -*-===//
//
// From MLIR 22.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_SUPPORT_REWRITESHIM_H
#define TILEFIT_MLIR_SUPPORT_REWRITESHIM_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Replaces an op like linalg.softmax by structured ones, if it can.
bool tf_shim_decompose(MlirOperation op);

/// Replaces the f32 math ops within `root` for which upstream has polynomials.
void tf_shim_approximate_math(MlirOperation root);

#ifdef __cplusplus
}
#endif

#endif // TILEFIT_MLIR_SUPPORT_REWRITESHIM_H
