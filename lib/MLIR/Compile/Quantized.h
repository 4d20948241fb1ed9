//===- Quantized.h - Reading an input as it is stored -------------*- C -*-===//

#ifndef TILEFIT_MLIR_COMPILE_QUANTIZED_H
#define TILEFIT_MLIR_COMPILE_QUANTIZED_H

#include "MLIR/Compile/Matrix.h"
#include "MLIR/Emit/Decode.h"

/// Finds the bytes of an input that `env` decodes, and its scales and zero
/// points. Along K, each array has a stride only for the last summed loop,
/// which stands for all of them.
tilefit_status_t tf_host_read_quantized(tf_host_t *host, const tf_work_t *work,
                                        tf_env_t *env, tilefit_operand_t input,
                                        tf_array_t *out_array,
                                        tf_decoding_t *out_decoding,
                                        tilefit_error_t *out_error);

/// The last summed loop that repeats, or TF_NO_LOOP.
int32_t tf_last_sum(const tf_loops_t *loops);

/// Whether a kernel can apply the work's scales and zero points. It tells `env`
/// of scales on the products that serve all of K.
bool tf_suit_quantized(const tf_work_t *work, tf_env_t *env);

/// If a byte's two nibbles lie apart along K, under one scale, has the work sum
/// in an order that makes them neighbours. The other input then needs a copy.
void tf_pair_nibbles(tf_work_t *work, const tf_env_t *env);

#endif // TILEFIT_MLIR_COMPILE_QUANTIZED_H
