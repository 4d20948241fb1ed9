//===- Matrix.h - Placing work on matrix cores --------------------*- C -*-===//
//
// Each kind of work has a placer, listed in Placers.c. An op that none takes
// runs as plain loops.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_COMPILE_MATRIX_H
#define TILEFIT_MLIR_COMPILE_MATRIX_H

#include "MLIR/Compile/Chain.h"
#include "MLIR/Passes/Judge.h"

/// Launches kernels in place of the work's ops. TILEFIT_UNSUPPORTED leaves the
/// op to the next placer, and must change nothing that is not dead. The reason
/// is shown if none takes it; an empty one gives way to any other.
/// TILEFIT_REFUSED says that an error was emitted.
typedef tilefit_status_t tf_placer_t(tf_host_t *host, const tf_work_t *work,
                                     tilefit_error_t *out_error);

tf_placer_t tf_place_attention, tf_place_convolution, tf_place_quantized,
    tf_place_matmul;

/// Finds the environment and the request of an op under the codegen backend.
/// `takes_only_plain` is as in tf_pass_state_t.
tilefit_status_t tf_host_query(tf_host_t *host, MlirOperation op,
                               bool takes_only_plain, tf_query_t *out_query,
                               tilefit_error_t *out_error);

/// Completes a query's request, once fusion has settled its problem.
tilefit_status_t tf_host_plan(tf_host_t *host, MlirOperation op,
                              const tf_query_t *query, tf_plan_t *out_plan,
                              tilefit_error_t *out_error);

/// The element as an array over `loops`. Returns false if it has to be
/// computed, or has no stride for some loop.
bool tf_host_read(tf_host_t *host, const tf_loops_t *loops,
                  tf_element_t element, tf_array_t *out_array);

/// Copies an element into the workspace, densely along the loops of `order`,
/// slowest first. Returns false unless its map is exact, and has no padding.
bool tf_host_gather(tf_host_t *host, const tf_iteration_t *loops,
                    tf_element_t element, const int32_t *order, int32_t count,
                    tf_array_t *out_array);

/// An !llvm.ptr to `bytes` of the workspace, which are free again after the
/// last launch that is given them.
MlirValue tf_host_scratch(tf_host_t *host, MlirValue bytes);

#endif // TILEFIT_MLIR_COMPILE_MATRIX_H
