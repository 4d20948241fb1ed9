//===- Copy.h - From global to shared memory ----------------------*- C -*-===//

#ifndef TILEFIT_MLIR_EMIT_COPY_H
#define TILEFIT_MLIR_EMIT_COPY_H

#include "MLIR/Emit/Kernel.h"
#include "MLIR/Emit/View.h"

/// The copy of one input, a step along K at a time.
typedef struct tf_copier {
  tf_kernel_t *kernel;
  tf_builder_t *b;
  /// At the first step, and the axis along which the steps go.
  tf_view_t view;
  tf_axis_t k_axis;
  const tf_shared_layout_t *shared;
  bool is_async;
  /// Neighbours in global memory lie along the rows.
  bool transposes;
  /// The type in shared memory, if the view's is wider. Such a view must be
  /// known to have whole vectors.
  MlirType narrow;
  /// So many threads cover a row of a panel, with a chunk each.
  int64_t chunk_bytes, chunk_columns, row_threads;
  /// The rows and columns that all the threads cover at a time.
  tf_offset_t pass;
  /// Where a thread's chunks lie after its first, and their values once loaded.
  tf_digits_t order;
  tf_values_t chunks;
  /// Within a step: the thread's first chunk, and whether chunks are vectors.
  tf_coordinate_t first;
  MlirValue has_vectors;
} tf_copier_t;

tf_copier_t tf_copier_begin(tf_kernel_t *kernel, tilefit_operand_t input,
                            const tf_view_t *view,
                            const tf_placement_t *placement);

/// Begins a copy through registers. It does nothing unless `exists` holds.
void tf_copy_load(const tf_copier_t *copier, MlirValue step, MlirValue exists);

/// Stores what was loaded, or issues cp.async, for a step that exists.
void tf_copy_commit(const tf_copier_t *copier, MlirValue step,
                    MlirValue buffer);

#endif // TILEFIT_MLIR_EMIT_COPY_H
