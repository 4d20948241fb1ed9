//===- Spills.h - What a compiled kernel spills -------------------*- C -*-===//

#ifndef TILEFIT_MLIR_PASSES_SPILLS_H
#define TILEFIT_MLIR_PASSES_SPILLS_H

#include "MLIR/Support/IR.h"

/// Warns if the kernel in a gpu.binary spills more than slightly. PTX and
/// bitcode have no registers yet, so they never get the warning.
void tf_warn_of_compiled_spills(MlirOperation binary);

#endif // TILEFIT_MLIR_PASSES_SPILLS_H
