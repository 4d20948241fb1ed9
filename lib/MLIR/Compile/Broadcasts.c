//===- Broadcasts.c - Giving dynamic broadcasts their maps ----------------===//
//
// torch-mlir writes a broadcast of a dynamic size as a gather, since the size
// might be 1. With an indexing map instead, it can become a kernel's
// addressing.
//
//===----------------------------------------------------------------------===//

#include "Backend/Codegen/Attention.h"
#include "MLIR/Compile/Body.h"
#include "MLIR/Compile/Steps.h"
#include "MLIR/Match/Shape.h"
#include "MLIR/Match/Work.h"

enum { MAX_VISITS = 32 };

/// The body asserts nothing, and makes no tensor.
static bool only_computes_scalars(MlirBlock body) {
  for (MlirOperation op = mlirBlockGetFirstOperation(body);
       mlirOperationGetNextInBlock(op).ptr;
       op = mlirOperationGetNextInBlock(op))
    if (!tf_opcode_of(op) || mlirOperationGetNumResults(op) != 1 ||
        mlirTypeIsAShaped(mlirValueGetType(mlirOperationGetResult(op, 0))))
      return false;
  return true;
}

/// The tensor.extract that is all that `op` yields, or a null value.
static MlirValue gathered_by(MlirOperation op) {
  tf_structured_t structured;
  tf_loops_t loops;
  if (mlirOperationGetNumResults(op) != 1 ||
      mlirOperationGetNumOperands(op) != 1 ||
      !tf_structured_match(op, &structured) ||
      !tf_structured_loops(&structured, &loops) ||
      !mlirAffineMapIsIdentity(tf_structured_map(&structured, 0)) ||
      !only_computes_scalars(structured.body))
    return TF_NO_VALUE;
  MlirValue yielded = tf_structured_yield(&structured);
  MlirOperation load = tf_defining_op(yielded);
  return tf_op_is(load, "tensor.extract") &&
                 mlirOperationGetNumOperands(load) <= 1 + TF_MAX_LOOPS &&
                 mlirBlockEqual(mlirOperationGetBlock(load), structured.body)
             ? yielded
             : TF_NO_VALUE;
}

/// Whether `value` becomes a Q, K or V, through ops that have no other input.
static bool feeds_attention(MlirValue value, int *budget) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value);
       use.ptr && --*budget > 0; use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (tf_opcode_of(user) == TF_OPCODE_LOAD)
      user = mlirOperationGetParentOperation(user);
    tf_structured_t structured;
    tf_work_t work;
    bool is_unary = tf_opcode_is_view(tf_opcode_of(user)) ||
                    (tf_structured_match(user, &structured) &&
                     tf_structured_input_count(&structured) <= 1);
    if (is_unary
            ? mlirOperationGetNumResults(user) == 1 &&
                  feeds_attention(mlirOperationGetResult(user, 0), budget)
            : mlirOpOperandGetOperandNumber(use) < TF_ATTENTION_INPUT_COUNT &&
                  tf_work_match(user, true, &work) && !work.reason &&
                  work.signature.problem.op == TF_ATTENTION)
      return true;
  }
  return false;
}

/// An export no longer says that the sizes of different arguments are one. The
/// inputs of an attention are taken to agree, which the call then checks.
static bool rewrite(tf_host_t *host, MlirOperation op) {
  MlirValue load = gathered_by(op);
  if (!load.ptr)
    return true;
  MlirContext context = host->builder.context;
  MlirValue result = mlirOperationGetResult(op, 0);
  MlirAffineExpr indices[TF_MAX_LOOPS];
  intptr_t rank = mlirOperationGetNumOperands(tf_defining_op(load)) - 1;
  for (intptr_t dim = 0; dim < rank; ++dim) {
    int64_t loop;
    tf_walk_t walk = tf_load_walk(load, dim, &loop);
    if (walk == TF_WALK_UNKNOWN ||
        (walk == TF_WALK_MAY_FOLLOW &&
         !feeds_attention(result, &(int){MAX_VISITS})))
      return true;
    indices[dim] = walk == TF_WALK_STAYS ? mlirAffineConstantExprGet(context, 0)
                                         : mlirAffineDimExprGet(context, loop);
  }
  MlirAffineMap map =
      mlirAffineMapGet(context, mlirShapedTypeGetRank(mlirValueGetType(result)),
                       0, rank, indices);
  MlirOperation mapped =
      tf_build_gather(&host->builder, tf_value_operand(load, 0), map,
                      mlirOperationGetOperand(op, 0));
  mlirValueReplaceAllUsesOfWith(result, mlirOperationGetResult(mapped, 0));
  mlirOperationDestroy(op);
  return true;
}

bool tf_rewrite_broadcasts(tf_host_t *host) {
  return tf_host_visit(host, rewrite);
}
