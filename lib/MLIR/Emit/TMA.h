//===- TMA.h - Copies by the tensor memory accelerator ------------*- C -*-===//

#ifndef TILEFIT_MLIR_EMIT_TMA_H
#define TILEFIT_MLIR_EMIT_TMA_H

#include "MLIR/Emit/Coordinate.h"
#include "MLIR/Emit/Kernel.h"
#include "MLIR/Emit/Scheduler.h"

/// An array that TMA copies a box at a time. What lies outside the array is
/// loaded as zero, and is not stored.
typedef struct tf_tensor {
  MlirValue map;
  /// The loop along each of the map's dimensions. The first two are the box's
  /// columns and rows.
  int32_t rank, loops[TF_MAX_MAP_RANK];
  int64_t box_rows;
  /// The array's, with its static sizes as the kernel's constants.
  tf_im2col_t im2col;
  /// What L2 does with the boxes that are loaded, if not the usual.
  MlirValue policy;
} tf_tensor_t;

/// Whether a map has room for the dimensions of an array of the host's, and
/// coordinates reach all of those that are static.
bool tf_tma_can_address(const tf_array_t *array, const tf_iteration_t *loops);

/// Whether it can be a tensor as it lies, with `major` along its columns.
bool tf_tma_can_copy(const tf_array_t *array, const tf_iteration_t *loops,
                     tilefit_operand_t operand, tf_dim_t major);

/// Gives the kernel a map of such an array. Its box is `box_rows` of one panel
/// of `shared`.
tf_tensor_t tf_tensor_capture(tf_kernel_t *kernel, tf_builder_t *host,
                              const tf_array_t *array,
                              const tf_iteration_t *loops,
                              tilefit_operand_t operand, tf_dim_t major,
                              const tf_shared_layout_t *shared,
                              int64_t box_rows);

/// If `condition` holds, L2 drops what is loaded before it drops other data.
void tf_tensor_evict_first(tf_builder_t *b, tf_tensor_t *tensor,
                           MlirValue condition);

/// Has the map fetched before its first use.
void tf_tensor_prefetch(tf_builder_t *b, const tf_tensor_t *tensor);

/// One thread loads the box at `coordinate` of a task to `buffer`, in each of
/// the first `blocks` of its cluster. Each one's `barrier` counts the bytes.
void tf_tma_load(tf_builder_t *b, const tf_tensor_t *tensor,
                 const tf_task_t *task, tf_coordinate_t coordinate,
                 MlirValue buffer, MlirValue barrier, int64_t blocks);

/// The same, only as far as L2.
void tf_tma_prefetch(tf_builder_t *b, const tf_tensor_t *tensor,
                     const tf_task_t *task, tf_coordinate_t coordinate);

/// A whole warp stores a box.
void tf_tma_store(tf_builder_t *b, const tf_tensor_t *tensor,
                  const tf_task_t *task, tf_coordinate_t coordinate,
                  MlirValue buffer);

/// Waits until all but the warp's last `pending` stores have read their
/// buffers. Only one lane knows, so the warp has to synchronize afterwards.
void tf_tma_wait_for_stores(tf_builder_t *b, int pending);

/// Orders a thread's stores to shared memory before what TMA and wgmma read.
void tf_fence_async_proxy(tf_builder_t *b);

/// True in one lane of the warp, always the same.
MlirValue tf_elect_one(tf_builder_t *b);

#endif // TILEFIT_MLIR_EMIT_TMA_H
