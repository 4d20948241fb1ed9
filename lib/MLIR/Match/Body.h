//===- Body.h - The dataflow within a linalg op -------------------*- C -*-===//

#ifndef TILEFIT_MLIR_MATCH_BODY_H
#define TILEFIT_MLIR_MATCH_BODY_H

#include "MLIR/Match/Opcode.h"
#include "MLIR/Match/Structured.h"

/// What a value in a body is computed from.
typedef struct tf_dependence {
  tf_loop_set_t loops;
  /// The input with the most loops, or -1 if there is none, and how it is
  /// indexed. A tensor that the body loads from may have the access instead.
  intptr_t operand;
  tf_access_t access;
  /// A bit for each output. The last also stands for all that follow.
  uint32_t outputs;
  /// The body is too large to tell, so the rest is incomplete.
  bool is_unknown;
} tf_dependence_t;

#define TF_OUTPUT_BIT(output) ((uint32_t)1 << tf_min(output, 31))

/// The op must have at most TF_MAX_LOOPS.
tf_dependence_t tf_body_dependence(const tf_structured_t *op, MlirValue value);

/// Whether it does nothing but compute what it yields from its arguments, and
/// from buffers other than its outputs. It may assert the bounds of a gather.
bool tf_body_is_pure(const tf_structured_t *op);

#endif // TILEFIT_MLIR_MATCH_BODY_H
