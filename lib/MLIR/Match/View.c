//===- View.c - The indices that a view reads its source at ---------------===//

#include "MLIR/Match/View.h"

#include "MLIR/Match/Opcode.h"
#include "MLIR/Match/Shape.h"

typedef struct view {
  const tf_loops_t *loops;
  MlirOperation op;
  MlirType type, source_type;
  intptr_t rank, source_rank;
  const tf_index_sum_t *indices;
  tf_index_sum_t *source_indices;
} view_t;

/// Joins a group of the view's indices, and splits that over the source's.
static void regroup(const view_t *view, tf_dims_t own, tf_dims_t source) {
  const tf_loops_t *loops = view->loops;
  tf_index_sum_t joined = {0};
  int64_t stride = 1;
  for (intptr_t dim = own.first + own.count; dim-- > own.first;) {
    const tf_index_sum_t *index = &view->indices[dim];
    int64_t size = tf_dim_size(view->type, dim);
    if (stride != TF_DYNAMIC)
      tf_index_add(loops, &joined, index, stride);
    else if (size != 1)
      joined.unknown |=
          tf_index_unknown(loops, tf_index_loops(loops, index)).unknown;
    stride = tf_size_product(stride, size);
  }
  intptr_t outermost = source.first, end = source.first + source.count;
  while (outermost + 1 < end && tf_dim_size(view->source_type, outermost) == 1)
    ++outermost;
  for (intptr_t dim = end; dim-- > outermost;)
    view->source_indices[dim] =
        dim == outermost ? joined
                         : tf_index_divide(loops, &joined,
                                           tf_dim_size(view->source_type, dim));
}

static void reassociate(const view_t *view, bool collapses) {
  MlirAttribute groups = tf_op_attribute(view->op, "reassociation");
  tf_dims_t wide = {0, 0};
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(groups); ++i) {
    tf_dims_t narrow = {i, 1};
    wide.first += wide.count;
    wide.count =
        mlirArrayAttrGetNumElements(mlirArrayAttrGetElement(groups, i));
    regroup(view, collapses ? narrow : wide, collapses ? wide : narrow);
  }
}

static void reshape(const view_t *view) {
  tf_regrouping_t groups[TF_MAX_LOOPS];
  for (intptr_t i =
           tf_reshape_groups(mlirOperationGetResult(view->op, 0), groups);
       i-- > 0;)
    regroup(view, groups[i].result, groups[i].source);
}

static bool read_list(const view_t *view, const char *name,
                      int64_t out_numbers[TF_MAX_LOOPS]) {
  return tf_attribute_numbers(tf_op_attribute(view->op, name), out_numbers,
                              TF_MAX_LOOPS) == view->source_rank;
}

/// Adds `sign` times an offset that may be dynamic.
static void shift(const view_t *view, intptr_t dim, int64_t offset, int sign) {
  tf_index_sum_t addend = mlirShapedTypeIsDynamicStrideOrOffset(offset)
                              ? tf_index_unknown(view->loops, 0)
                              : (tf_index_sum_t){.offset = offset};
  tf_index_add(view->loops, &view->source_indices[dim], &addend, sign);
}

static bool slice(const view_t *view) {
  int64_t offsets[TF_MAX_LOOPS], sizes[TF_MAX_LOOPS], strides[TF_MAX_LOOPS];
  if (!read_list(view, "static_offsets", offsets) ||
      !read_list(view, "static_sizes", sizes) ||
      !read_list(view, "static_strides", strides))
    return false;
  // A slice may drop dimensions of size 1.
  for (intptr_t dim = 0, own = 0; dim < view->source_rank; ++dim) {
    if (own < view->rank &&
        (sizes[dim] != 1 || tf_dim_size(view->type, own) == 1)) {
      if (mlirShapedTypeIsDynamicStrideOrOffset(strides[dim]))
        return false;
      tf_index_add(view->loops, &view->source_indices[dim],
                   &view->indices[own++], strides[dim]);
    }
    shift(view, dim, offsets[dim], 1);
  }
  return true;
}

static bool pad(const view_t *view) {
  int64_t low[TF_MAX_LOOPS];
  if (!read_list(view, "static_low", low))
    return false;
  for (intptr_t dim = 0; dim < view->rank; ++dim) {
    view->source_indices[dim] = view->indices[dim];
    shift(view, dim, low[dim], -1);
  }
  return true;
}

bool tf_indices_in_source(const tf_loops_t *loops, MlirValue value,
                          const tf_index_sum_t *indices,
                          tf_index_sum_t out_indices[TF_MAX_LOOPS]) {
  view_t view = {.loops = loops,
                 .op = tf_defining_op(value),
                 .type = mlirValueGetType(value),
                 .source_type = mlirValueGetType(tf_value_operand(value, 0)),
                 .indices = indices,
                 .source_indices = out_indices};
  view.rank = mlirShapedTypeGetRank(view.type);
  view.source_rank = mlirShapedTypeGetRank(view.source_type);
  memset(out_indices, 0, (size_t)view.source_rank * sizeof *out_indices);
  tf_opcode_t opcode = tf_opcode_of(view.op);
  switch (opcode) {
  case TF_OPCODE_COLLAPSE:
  case TF_OPCODE_EXPAND:
    reassociate(&view, opcode == TF_OPCODE_COLLAPSE);
    return true;
  case TF_OPCODE_RESHAPE:
    reshape(&view);
    return true;
  case TF_OPCODE_RETYPE:
    memcpy(out_indices, indices, (size_t)view.rank * sizeof *indices);
    return true;
  case TF_OPCODE_SLICE:
    return slice(&view);
  case TF_OPCODE_PAD:
    return pad(&view);
  default:
    return false;
  }
}
