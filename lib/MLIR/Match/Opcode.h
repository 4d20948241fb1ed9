//===- Opcode.h - The ops that the matchers tell apart ------------*- C -*-===//

#ifndef TILEFIT_MLIR_MATCH_OPCODE_H
#define TILEFIT_MLIR_MATCH_OPCODE_H

#include "MLIR/Support/IR.h"

/// Floats and integers share an opcode where they mean the same.
typedef enum tf_opcode {
  /// Any other op, or none.
  TF_OPCODE_UNKNOWN,
  TF_OPCODE_CONSTANT,
  TF_OPCODE_LOOP_INDEX,
  /// Of one element of a tensor or a memref.
  TF_OPCODE_LOAD,
  TF_OPCODE_ALLOCATE,
  TF_OPCODE_PAD,
  TF_OPCODE_INSERT_SLICE,
  TF_OPCODE_CONCATENATE,
  TF_OPCODE_SOFTMAX,

  // The result has elements of the first operand.
  TF_OPCODE_COLLAPSE,
  TF_OPCODE_EXPAND,
  /// At the same indices.
  TF_OPCODE_RETYPE,
  /// In the same order.
  TF_OPCODE_RESHAPE,
  TF_OPCODE_SLICE,
  /// In any order.
  TF_OPCODE_REARRANGE,

  // Casts.
  TF_OPCODE_EXTEND,
  TF_OPCODE_ZERO_EXTEND,
  TF_OPCODE_TRUNCATE,
  TF_OPCODE_SIGNED_TO_FLOAT,
  TF_OPCODE_UNSIGNED_TO_FLOAT,
  TF_OPCODE_FLOAT_TO_INTEGER,
  TF_OPCODE_BITCAST,

  // Other pure elementwise ops.
  TF_OPCODE_INDEX_CAST,
  TF_OPCODE_SCALING_EXTEND,
  TF_OPCODE_ADD,
  TF_OPCODE_SUBTRACT,
  TF_OPCODE_MULTIPLY,
  TF_OPCODE_DIVIDE,
  TF_OPCODE_FMA,
  TF_OPCODE_NEGATE,
  TF_OPCODE_INTEGER_DIVIDE,
  TF_OPCODE_REMAINDER,
  TF_OPCODE_AND,
  TF_OPCODE_OR,
  TF_OPCODE_XOR,
  TF_OPCODE_SHIFT_LEFT,
  TF_OPCODE_SHIFT_RIGHT,
  TF_OPCODE_SHIFT_RIGHT_SIGNED,
  TF_OPCODE_COMPARE_INTEGERS,
  TF_OPCODE_COMPARE_FLOATS,
  TF_OPCODE_SELECT,
  TF_OPCODE_EXP,
  TF_OPCODE_TANH,
  TF_OPCODE_SQRT,
  TF_OPCODE_RSQRT,
  TF_OPCODE_OTHER_ELEMENTWISE,
} tf_opcode_t;

/// Takes a null op.
tf_opcode_t tf_opcode_of(MlirOperation op);

static inline tf_opcode_t tf_value_opcode(MlirValue value) {
  return tf_opcode_of(tf_defining_op(value));
}

/// An operand of the op that defines `value`.
static inline MlirValue tf_value_operand(MlirValue value, intptr_t operand) {
  return mlirOperationGetOperand(tf_defining_op(value), operand);
}

static inline bool tf_opcode_is_view(tf_opcode_t opcode) {
  return opcode >= TF_OPCODE_COLLAPSE && opcode <= TF_OPCODE_REARRANGE;
}

static inline bool tf_opcode_is_cast(tf_opcode_t opcode) {
  return opcode >= TF_OPCODE_EXTEND && opcode <= TF_OPCODE_BITCAST;
}

static inline bool tf_opcode_is_elementwise(tf_opcode_t opcode) {
  return opcode >= TF_OPCODE_EXTEND;
}

typedef enum tf_relation {
  TF_EQUAL,
  TF_NOT_EQUAL,
  TF_LESS,
  TF_AT_MOST,
  TF_GREATER,
  TF_AT_LEAST,
  TF_OTHER_RELATION,
} tf_relation_t;

/// What an arith.cmpi or arith.cmpf tests, NaNs and signs aside.
tf_relation_t tf_comparison_relation(MlirOperation comparison);

/// The number of a comparison's predicate, and 0 for any other op.
int64_t tf_op_predicate(MlirOperation op);

/// Whether an arith.cmpi takes its operands to have no sign.
bool tf_comparison_is_unsigned(MlirOperation comparison);

#endif // TILEFIT_MLIR_MATCH_OPCODE_H
