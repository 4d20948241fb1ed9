//===- Steps.h - From a function to host code and kernels ---------*- C -*-===//
//
// The steps of tilefit-compile, in order. Each returns false, with a
// diagnostic, if it fails.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_COMPILE_STEPS_H
#define TILEFIT_MLIR_COMPILE_STEPS_H

#include "MLIR/Compile/Host.h"

/// On a memref.copy: the number of the caller's buffer that it fills.
#define TF_RESULT_ATTRIBUTE "tilefit.result"

/// Has arguments and constants of i4 stored two to a byte.
bool tf_pack_nibbles(tf_host_t *host);

/// Has the function get its arguments and results from the runtime.
bool tf_bind_buffers(tf_host_t *host);

/// These give upstream's usual form to what front ends write for dynamic sizes.
bool tf_rewrite_reshapes(tf_host_t *host);
bool tf_rewrite_broadcasts(tf_host_t *host);

/// Makes the body refuse sizes that its ops cannot take. Upstream's passes
/// assume that they can, so this comes before any of them.
bool tf_check_sizes(tf_host_t *host);

/// Puts elementwise ops into linalg, and folds what upstream can.
bool tf_tidy(tf_host_t *host);

/// Replaces the ops that run on matrix cores, and all that fuses into them, by
/// launches.
bool tf_place_matrix_work(tf_host_t *host);

/// Fuses what is left.
bool tf_fuse(tf_host_t *host);

/// Upstream's pass takes all functions at once.
bool tf_bufferize_all(MlirOperation module);

/// Has results computed in the buffers of the caller, rather than copied there.
bool tf_forward_results(tf_host_t *host);

/// Replaces every op that touches the device's memory by a launch.
bool tf_place_loops(tf_host_t *host);

/// Puts each buffer in the workspace, or among the constants.
bool tf_place_buffers(tf_host_t *host);

/// Rewrites a kernel's math and casts so that they need no vendor's library.
bool tf_expand_math(MlirOperation kernel_module);

/// Adds the dialects that the steps' pipelines depend on.
void tf_add_fusion_dialects(MlirDialectRegistry registry);
void tf_add_math_dialects(MlirDialectRegistry registry);

#endif // TILEFIT_MLIR_COMPILE_STEPS_H
