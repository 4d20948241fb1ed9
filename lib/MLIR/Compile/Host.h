//===- Host.h - Writing a function's host code --------------------*- C -*-===//
//
// The host code only computes sizes and addresses, and calls the runtime
// (Runtime/Call.h). Its tensors and memrefs stand for memory on the device.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_COMPILE_HOST_H
#define TILEFIT_MLIR_COMPILE_HOST_H

#include "MLIR/Compile/Artifact.h"
#include "MLIR/Emit/Array.h"
#include "MLIR/Passes/PassState.h"

typedef struct tf_host {
  tf_artifact_t *artifact;
  const tf_pass_state_t *pass;
  /// A func.func, whose one argument is the tf_call_t.
  MlirOperation body;
  tf_builder_t builder;
} tf_host_t;

/// Moves the builder ahead of `op`, and returns it.
tf_builder_t *tf_host_before(tf_host_t *host, MlirOperation op);

/// Calls `visit` on each op of the host code, in order: ops inside loops and
/// branches too, but not those inside a kernel's op. `visit` may erase the op
/// that it is given, and earlier ones. Returns false if any visit did.
bool tf_host_visit(tf_host_t *host,
                   bool (*visit)(tf_host_t *host, MlirOperation op));

/// Calls tf_call_`name`. The arguments may be integers, indices or pointers.
void tf_host_call(tf_host_t *host, const char *name, tf_values_t arguments);

/// The same, for a function that returns a word.
MlirValue tf_host_ask(tf_host_t *host, const char *name, tf_values_t arguments);

/// Adds a word to the list that a later call takes.
void tf_host_push(tf_host_t *host, MlirValue value);

static inline MlirValue tf_host_word(tf_host_t *host, int64_t value) {
  return tf_constant(&host->builder, host->builder.i64, value);
}

/// An !llvm.ptr to a copy of `data` in the library, on the host.
MlirValue tf_host_bytes(tf_host_t *host, const void *data, size_t bytes);

/// Makes the call fail unless `holds`. The message starts with the builder's
/// location. Unless they are null, `x` and `y` take the place of its two '#'.
void tf_host_require(tf_host_t *host, MlirValue holds, const char *message,
                     MlirValue x, MlirValue y);

/// Takes the launch's module.
void tf_host_launch(tf_host_t *host, const tf_launch_t *launch,
                    const char *kind);

//===----------------------------------------------------------------------===//
// Tensors and memrefs
//===----------------------------------------------------------------------===//

/// As i64.
MlirValue tf_host_size(tf_host_t *host, MlirValue shaped, int64_t dim);

/// Fills `out_sizes` with the dynamic sizes of `shaped`, as indices.
tf_values_t tf_host_dynamic_sizes(tf_host_t *host, MlirValue shaped,
                                  MlirValue out_sizes[TF_MAX_LOOPS]);

/// The dense memref with the shape and elements of a tensor, memref or scalar.
MlirType tf_dense_memref(MlirType type);

/// A dense memref at an address on the device.
MlirValue tf_host_view(tf_host_t *host, MlirValue address, MlirType type,
                       tf_values_t dynamic_sizes);

/// A dense memref in the workspace, which is freed after its last use.
MlirValue tf_host_allocate(tf_host_t *host, MlirType type,
                           tf_values_t dynamic_sizes);

/// A memref that holds `shaped` for a launch that follows at once, and must not
/// be written unless `shaped` is a memref itself.
MlirValue tf_host_buffer(tf_host_t *host, MlirValue shaped);

/// The tensor that `memref` holds from here on. No op may overwrite it, since
/// launches read the memref where bufferization does not see them.
MlirValue tf_host_tensor(tf_host_t *host, MlirValue memref, MlirType type);

/// An op whose results are the base, the offset, the sizes and the strides.
MlirOperation tf_host_metadata(tf_host_t *host, MlirValue memref);

/// Has a stride for each of the memref's dimensions.
tf_array_t tf_host_array(tf_host_t *host, MlirValue memref);

/// Pushes the factors of the size in bytes of a dense `shaped`.
void tf_host_push_bytes(tf_host_t *host, MlirValue shaped);

#endif // TILEFIT_MLIR_COMPILE_HOST_H
