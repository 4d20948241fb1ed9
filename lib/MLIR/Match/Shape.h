//===- Shape.h - Dynamic sizes that are known to agree ------------*- C -*-===//
//
// A front end writes a dynamic reshape or broadcast so that it would be right
// for any sizes. Following the sizes back, as products of unknowns, shows what
// it does for those that it gets.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_MATCH_SHAPE_H
#define TILEFIT_MLIR_MATCH_SHAPE_H

#include "MLIR/Match/Structured.h"

/// Neighbouring dimensions.
typedef struct tf_dims {
  intptr_t first, count;
} tf_dims_t;

/// Dimensions of a reshape's source and of its result that have the same
/// elements.
typedef struct tf_regrouping {
  tf_dims_t source, result;
} tf_regrouping_t;

/// Splits a reshape between ranked values into as many groups as it can, and
/// returns their number.
intptr_t tf_reshape_groups(MlirValue result,
                           tf_regrouping_t out_groups[TF_MAX_LOOPS]);

/// The scalar that a tensor.reshape was given for a size, or a null value.
MlirValue tf_reshape_size(MlirValue result, intptr_t dim);

/// How a load in a linalg op's body walks one dimension of its source.
typedef enum tf_walk {
  TF_WALK_UNKNOWN,
  /// The index is 0.
  TF_WALK_STAYS,
  /// It is a loop, whose extent is the dimension's size.
  TF_WALK_FOLLOWS,
  /// It is 0 if a dynamic size is 1, and otherwise a loop.
  TF_WALK_MAY_FOLLOW,
} tf_walk_t;

/// `load` is the result of a tensor.extract or a memref.load. Sets `out_loop`
/// if there is one.
tf_walk_t tf_load_walk(MlirValue load, intptr_t dim, int64_t *out_loop);

#endif // TILEFIT_MLIR_MATCH_SHAPE_H
