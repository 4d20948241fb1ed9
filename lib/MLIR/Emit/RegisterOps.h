//===- RegisterOps.h - Computing on values with a layout ----------*- C -*-===//
//
// A layout with no extent along an axis is a vector, or along both a scalar,
// and is broadcast wherever it meets a matrix. So a softmax is
//
//   rows = tf_reduce_lanes(kernel, tf_fmax, tf_reduce(kernel, tf_fmax, x));
//   x = tf_map(kernel, exp_of_difference, x, rows);
//
// The operands of a map must give a warp and lane the same rows and columns.
// Once the kernel is out of memory, results have no values.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_REGISTEROPS_H
#define TILEFIT_MLIR_EMIT_REGISTEROPS_H

#include "MLIR/Emit/Registers.h"
#include "MLIR/Emit/View.h"

/// Computes one element from those of the operands, in their order.
typedef MlirValue tf_element_fn(tf_kernel_t *kernel, const MlirValue *x);

/// Of f32. tf_fmax passes over a NaN, and tf_exp2 is the hardware's, which
/// flushes denormal results to zero.
tf_element_fn tf_fadd, tf_fmul, tf_fma, tf_fmax, tf_exp2;
MlirValue tf_f32(tf_builder_t *b, double value);

tf_registers_t tf_scalar(tf_kernel_t *kernel, MlirValue value);

/// One element for each row of a matrix with `layout`, all equal to `value`.
tf_registers_t tf_rows_of(tf_kernel_t *kernel, const tf_layout_t *layout,
                          MlirValue value);

/// The same, each with its own place in the block, as i32.
tf_registers_t tf_row_numbers(tf_kernel_t *kernel, const tf_layout_t *layout);

/// Where the running thread's first element lies.
tf_coordinate_t tf_first_coordinate(tf_kernel_t *kernel,
                                    const tf_layout_t *layout);

enum { TF_MAX_MAP_OPERANDS = 4 };

/// The result has the layout of the first operand, and its packing too if the
/// type stays the same.
tf_registers_t tf_map_over(tf_kernel_t *kernel, tf_element_fn *function,
                           const tf_registers_t *operands, size_t count);
#define tf_map(kernel, function, ...)                                          \
  tf_map_over(kernel, function, (tf_registers_t[]){__VA_ARGS__},               \
              TF_COUNT_OF(((tf_registers_t[]){__VA_ARGS__})))

/// Combines what a lane has of each row.
tf_registers_t tf_reduce(tf_kernel_t *kernel, tf_element_fn *function,
                         tf_registers_t x);

/// The i32 of the lane whose number differs in `bit`.
MlirValue tf_swap_with_lane(tf_kernel_t *kernel, MlirValue word, int64_t bit);

/// Combines the f32 `rows` that the lanes of a matrix with `layout` have, and
/// leaves the result in each. A row must lie in one warp.
tf_registers_t tf_reduce_lanes(tf_kernel_t *kernel, tf_element_fn *function,
                               const tf_layout_t *layout, tf_registers_t rows);

/// Replaces by `fill` the columns from each row's limit on. The limits are i32,
/// and may be negative.
tf_registers_t tf_keep_columns(tf_kernel_t *kernel, tf_registers_t x,
                               tf_registers_t limits, MlirValue fill);

/// Rounds to a 16-bit `type`, and packs in pairs in the order of `layout`,
/// which must give each lane the same elements.
tf_registers_t tf_registers_convert(tf_kernel_t *kernel, tf_registers_t x,
                                    const tf_layout_t *layout, tf_type_t type);

/// Outside the view, an element has any value.
tf_registers_t tf_registers_load(tf_kernel_t *kernel, const tf_view_t *view,
                                 const tf_layout_t *layout);

/// Stores element by element, to what exists of a view or to shared memory.
void tf_registers_store(tf_kernel_t *kernel, tf_registers_t x,
                        const tf_view_t *view);
void tf_registers_share(tf_kernel_t *kernel, tf_registers_t x,
                        const tf_shared_layout_t *shared, MlirValue buffer);

/// As tf_begin_for and tf_end_for, for a list of registers that ends with NULL.
tf_scope_t tf_begin_loop(tf_kernel_t *kernel, MlirValue limit,
                         tf_registers_t *const *carried);
void tf_end_loop(tf_kernel_t *kernel, tf_scope_t scope,
                 tf_registers_t *const *carried);

#endif // TILEFIT_MLIR_EMIT_REGISTEROPS_H
