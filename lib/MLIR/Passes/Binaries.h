//===- Binaries.h - From gpu.module to gpu.binary -----------------*- C -*-===//

#ifndef TILEFIT_MLIR_PASSES_BINARIES_H
#define TILEFIT_MLIR_PASSES_BINARIES_H

#include "MLIR/Support/IR.h"

/// Adds the dialects that writing and compiling a kernel take.
void tf_add_kernel_dialects(MlirDialectRegistry registry);
void tf_add_binary_dialects(MlirDialectRegistry registry);

/// Runs upstream passes on `op`. They must be registered.
bool tf_run_pipeline(MlirOperation op, const char *format, ...) TF_PRINTF(2);

/// Says at `op` if a user's `format` is none of those below. It may be NULL.
bool tf_check_format(MlirOperation op, const char *format);

/// Whether two gpu.modules differ only in their names.
bool tf_modules_are_alike(MlirOperation x, MlirOperation y);

/// Replaces each gpu.module, in the array and in its block if it has one, by a
/// gpu.binary of the same name. `format` is isa, llvm or bin. Modules that
/// differ only in their names are compiled once, and the others in parallel.
/// Warns of each kernel that its compiler is seen to spill.
/// Returns false, with a diagnostic, and then leaves the modules as they were.
bool tf_compile_modules(MlirOperation *modules, size_t count,
                        const char *format);

#endif // TILEFIT_MLIR_PASSES_BINARIES_H
