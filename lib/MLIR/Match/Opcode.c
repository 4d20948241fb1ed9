//===- Opcode.c - The ops that the matchers tell apart --------------------===//

#include "MLIR/Match/Opcode.h"

#include "Support/Math.h"

typedef struct row {
  const char *name;
  size_t length;
  tf_opcode_t opcode;
} row_t;

#define ROW(NAME, OPCODE) {NAME, sizeof(NAME) - 1, TF_OPCODE_##OPCODE}

static const row_t arith_ops[] = {
    ROW("extf", EXTEND),
    ROW("mulf", MULTIPLY),
    ROW("addf", ADD),
    ROW("truncf", TRUNCATE),
    ROW("constant", CONSTANT),
    ROW("extsi", EXTEND),
    ROW("extui", ZERO_EXTEND),
    ROW("muli", MULTIPLY),
    ROW("addi", ADD),
    ROW("trunci", TRUNCATE),
    ROW("subf", SUBTRACT),
    ROW("subi", SUBTRACT),
    ROW("divf", DIVIDE),
    ROW("negf", NEGATE),
    ROW("divui", INTEGER_DIVIDE),
    ROW("divsi", INTEGER_DIVIDE),
    ROW("floordivsi", INTEGER_DIVIDE),
    ROW("remui", REMAINDER),
    ROW("remsi", REMAINDER),
    ROW("sitofp", SIGNED_TO_FLOAT),
    ROW("uitofp", UNSIGNED_TO_FLOAT),
    ROW("fptosi", FLOAT_TO_INTEGER),
    ROW("fptoui", FLOAT_TO_INTEGER),
    ROW("bitcast", BITCAST),
    ROW("index_cast", INDEX_CAST),
    ROW("index_castui", INDEX_CAST),
    ROW("scaling_extf", SCALING_EXTEND),
    ROW("andi", AND),
    ROW("ori", OR),
    ROW("xori", XOR),
    ROW("shli", SHIFT_LEFT),
    ROW("shrui", SHIFT_RIGHT),
    ROW("shrsi", SHIFT_RIGHT_SIGNED),
    ROW("cmpi", COMPARE_INTEGERS),
    ROW("cmpf", COMPARE_FLOATS),
    ROW("select", SELECT),
};

static const row_t math_ops[] = {
    ROW("fma", FMA),   ROW("exp", EXP),     ROW("tanh", TANH),
    ROW("sqrt", SQRT), ROW("rsqrt", RSQRT),
};

static const row_t complex_ops[] = {
    ROW("mul", MULTIPLY),
    ROW("add", ADD),
};

static const row_t other_ops[] = {
    ROW("linalg.index", LOOP_INDEX),
    ROW("linalg.softmax", SOFTMAX),
    ROW("linalg.pack", REARRANGE),
    ROW("tensor.extract", LOAD),
    ROW("tensor.pad", PAD),
    ROW("tensor.insert_slice", INSERT_SLICE),
    ROW("tensor.concat", CONCATENATE),
    ROW("tensor.collapse_shape", COLLAPSE),
    ROW("tensor.expand_shape", EXPAND),
    ROW("tensor.cast", RETYPE),
    ROW("tensor.reshape", RESHAPE),
    ROW("tensor.extract_slice", SLICE),
    ROW("tensor.pack", REARRANGE),
    ROW("memref.load", LOAD),
    ROW("memref.alloc", ALLOCATE),
    ROW("memref.alloca", ALLOCATE),
    ROW("memref.collapse_shape", COLLAPSE),
    ROW("memref.expand_shape", EXPAND),
    ROW("memref.cast", RETYPE),
    ROW("memref.subview", SLICE),
    ROW("memref.transpose", REARRANGE),
    ROW("bufferization.to_buffer", RETYPE),
    ROW("bufferization.to_tensor", RETYPE),
    ROW("vector.shape_cast", RESHAPE),
    ROW("vector.transpose", REARRANGE),
    ROW("vector.broadcast", REARRANGE),
    ROW("vector.extract", REARRANGE),
    ROW("vector.extract_strided_slice", REARRANGE),
    ROW("vector.transfer_read", REARRANGE),
    ROW("affine.apply", OTHER_ELEMENTWISE),
};

static tf_opcode_t find(const row_t *rows, size_t count, tf_string_t name,
                        tf_opcode_t otherwise) {
  for (size_t i = 0; i < count; ++i)
    if (rows[i].length == name.length &&
        memcmp(rows[i].name, name.data, name.length) == 0)
      return rows[i].opcode;
  return otherwise;
}

tf_opcode_t tf_opcode_of(MlirOperation op) {
  if (!op.ptr)
    return TF_OPCODE_UNKNOWN;
  tf_string_t name = tf_op_name(op);
  const tf_opcode_t pure = TF_OPCODE_OTHER_ELEMENTWISE;
  if (tf_string_drop_exactly(&name, tf_string("arith.")))
    return find(arith_ops, TF_COUNT_OF(arith_ops), name, pure);
  if (tf_string_drop_exactly(&name, tf_string("math.")))
    return find(math_ops, TF_COUNT_OF(math_ops), name, pure);
  if (tf_string_drop_exactly(&name, tf_string("complex.")))
    return find(complex_ops, TF_COUNT_OF(complex_ops), name, pure);
  return find(other_ops, TF_COUNT_OF(other_ops), name, TF_OPCODE_UNKNOWN);
}

/// In the order of arith's enumerations.
static const tf_relation_t integer_relations[] = {
    TF_EQUAL,    TF_NOT_EQUAL, TF_LESS,    TF_AT_MOST, TF_GREATER,
    TF_AT_LEAST, TF_LESS,      TF_AT_MOST, TF_GREATER, TF_AT_LEAST};
static const tf_relation_t float_relations[] = {
    TF_OTHER_RELATION, TF_EQUAL,     TF_GREATER,        TF_AT_LEAST,
    TF_LESS,           TF_AT_MOST,   TF_NOT_EQUAL,      TF_OTHER_RELATION,
    TF_EQUAL,          TF_GREATER,   TF_AT_LEAST,       TF_LESS,
    TF_AT_MOST,        TF_NOT_EQUAL, TF_OTHER_RELATION, TF_OTHER_RELATION};
enum { FIRST_UNSIGNED_PREDICATE = 6 };

int64_t tf_op_predicate(MlirOperation op) {
  int64_t predicate = 0;
  tf_attribute_numbers(tf_op_attribute(op, "predicate"), &predicate, 1);
  return predicate;
}

tf_relation_t tf_comparison_relation(MlirOperation comparison) {
  return (tf_opcode_of(comparison) == TF_OPCODE_COMPARE_INTEGERS
              ? integer_relations
              : float_relations)[tf_op_predicate(comparison)];
}

bool tf_comparison_is_unsigned(MlirOperation comparison) {
  return tf_op_predicate(comparison) >= FIRST_UNSIGNED_PREDICATE;
}
