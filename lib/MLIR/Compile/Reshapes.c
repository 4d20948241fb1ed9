//===- Reshapes.c - Taking the shape out of tensor.reshape ----------------===//
//
// Front ends give a dynamic view its sizes in a tensor, which would be on the
// device. A collapse and an expansion take them from the host, and can be
// fused.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Compile/Body.h"
#include "MLIR/Compile/Steps.h"
#include "MLIR/Match/Shape.h"

/// One side of the reshape, and which of its dimensions are collapsed.
typedef struct side {
  MlirType type;
  intptr_t count;
  tf_dims_t groups[TF_MAX_LOOPS];
} side_t;

static MlirType collapsed_type(const side_t *side) {
  int64_t sizes[TF_MAX_LOOPS];
  for (intptr_t g = 0; g < side->count; ++g) {
    int64_t size = 1;
    for (intptr_t d = 0; d < side->groups[g].count; ++d)
      size = tf_size_product(
          size, tf_dim_size(side->type, side->groups[g].first + d));
    sizes[g] = size == TF_DYNAMIC ? mlirShapedTypeGetDynamicSize() : size;
  }
  return mlirRankedTensorTypeGet(
      side->count, sizes, tf_element_type(side->type), mlirAttributeGetNull());
}

static MlirOperationState regroup(tf_builder_t *b, const char *name,
                                  MlirValue source, const side_t *side,
                                  MlirType result) {
  int64_t dims[TF_MAX_LOOPS];
  for (int64_t d = 0; d < TF_MAX_LOOPS; ++d)
    dims[d] = d;
  MlirAttribute groups[TF_MAX_LOOPS];
  for (intptr_t g = 0; g < side->count; ++g)
    groups[g] = tf_numbers_attribute(b->context, &dims[side->groups[g].first],
                                     (int)side->groups[g].count);
  MlirOperationState state = tf_op_state(b, name, TF_VALUES(source));
  tf_op_add_attribute(&state, "reassociation",
                      mlirArrayAttrGet(b->context, side->count, groups));
  mlirOperationStateAddResults(&state, 1, &result);
  return state;
}

/// As an index.
static MlirValue result_size(tf_builder_t *b, MlirOperation op, int64_t dim) {
  MlirValue size = tf_reshape_size(mlirOperationGetResult(op, 0), dim);
  if (!size.ptr) {
    MlirValue shape = mlirOperationGetOperand(op, 1),
              position = tf_constant(b, b->index, dim);
    size =
        tf_build(b, "tensor.extract", tf_element_type(mlirValueGetType(shape)),
                 TF_VALUES(shape, position));
  }
  return tf_resize(b, size, b->index);
}

static bool has_dimensions(MlirType type) {
  return mlirTypeIsARankedTensor(type) && mlirShapedTypeGetRank(type) > 0 &&
         mlirShapedTypeGetRank(type) <= TF_MAX_LOOPS;
}

static bool rewrite(tf_host_t *host, MlirOperation op) {
  if (!tf_op_is(op, "tensor.reshape"))
    return true;
  tf_builder_t *b = &host->builder;
  MlirValue value = mlirOperationGetOperand(op, 0),
            result = mlirOperationGetResult(op, 0);
  side_t from = {.type = mlirValueGetType(value)},
         to = {.type = mlirValueGetType(result)};
  if (!has_dimensions(from.type) || !has_dimensions(to.type))
    return true;
  tf_regrouping_t groups[TF_MAX_LOOPS];
  from.count = to.count = tf_reshape_groups(result, groups);
  for (intptr_t g = 0; g < from.count; ++g) {
    from.groups[g] = groups[g].source;
    to.groups[g] = groups[g].result;
  }
  MlirOperationState state =
      regroup(b, "tensor.collapse_shape", value, &from, collapsed_type(&from));
  value = mlirOperationGetResult(tf_op_insert(b, &state), 0);
  value = tf_build(b, "tensor.cast", collapsed_type(&to), TF_VALUES(value));
  state = regroup(b, "tensor.expand_shape", value, &to, to.type);
  int64_t sizes[TF_MAX_LOOPS], rank = mlirShapedTypeGetRank(to.type);
  for (int64_t d = 0; d < rank; ++d) {
    sizes[d] = mlirShapedTypeGetDimSize(to.type, d);
    if (mlirShapedTypeIsDynamicDim(to.type, d))
      mlirOperationStateAddOperands(&state, 1,
                                    (MlirValue[]){result_size(b, op, d)});
  }
  tf_op_add_attribute(&state, "static_output_shape",
                      mlirDenseI64ArrayGet(b->context, rank, sizes));
  mlirValueReplaceAllUsesOfWith(
      result, mlirOperationGetResult(tf_op_insert(b, &state), 0));
  mlirOperationDestroy(op);
  return true;
}

bool tf_rewrite_reshapes(tf_host_t *host) {
  return tf_host_visit(host, rewrite);
}
