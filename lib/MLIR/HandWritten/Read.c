//===- Read.c - Reading the ops of GPU dialects ---------------------------===//

#include "MLIR/HandWritten/Read.h"

#include "Support/Math.h"

bool tf_op_matches(MlirOperation op, const char *patterns) {
  tf_string_t rest = tf_string(patterns), pattern;
  while (tf_string_next(&rest, " ", &pattern)) {
    tf_string_t name = tf_op_name(op);
    bool is_prefix = tf_string_drop_suffix(&pattern, "*");
    if (tf_string_drop_exactly(&name, pattern) && (is_prefix || !name.length))
      return true;
  }
  return false;
}

bool tf_op_mentions(MlirOperation op, const char *attribute, const char *word) {
  tf_text_t printed = TF_TEXT(TF_SHORT_TEXT);
  tf_attribute_describe(tf_op_attribute(op, attribute), &printed);
  return tf_op_has(op, attribute) && strstr(printed.data, word);
}

int64_t tf_op_integer_or(MlirOperation op, const char *attribute,
                         int64_t otherwise) {
  int64_t value;
  return tf_attribute_numbers(tf_op_attribute(op, attribute), &value, 1) == 1
             ? value
             : otherwise;
}

MlirValue tf_op_segment(MlirOperation op, int segment) {
  int64_t sizes[TF_MAX_ENTRIES], first = 0;
  if (tf_attribute_numbers(tf_op_attribute(op, "operandSegmentSizes"), sizes,
                           TF_MAX_ENTRIES) <= segment ||
      sizes[segment] == 0)
    return (MlirValue){0};
  for (int i = 0; i < segment; ++i)
    first += sizes[i];
  return mlirOperationGetOperand(op, first);
}

bool tf_value_constant(MlirValue value, int64_t *out_number) {
  if (!value.ptr)
    return false;
  MlirOperation op = tf_defining_op(value);
  // Lowerings leave these between a size and its use. In a graph region they
  // could form a circle, hence the bound.
  enum { MAX_CASTS = 4 };
  for (int i = 0; i < MAX_CASTS &&
                  tf_op_matches(op, "arith.index_cast* index.cast* "
                                    "builtin.unrealized_conversion_cast") &&
                  mlirOperationGetNumOperands(op) == 1;
       ++i)
    op = tf_defining_op(mlirOperationGetOperand(op, 0));
  return tf_op_matches(op,
                       "arith.constant index.constant llvm.mlir.constant") &&
         tf_attribute_numbers(tf_op_attribute(op, "value"), out_number, 1) == 1;
}

int64_t tf_type_length(MlirType type) {
  int64_t length = 1;
  if (mlirTypeIsAShaped(type))
    for (int64_t i = 0; i < mlirShapedTypeGetRank(type); ++i)
      length = tf_saturating_mul(length, mlirShapedTypeGetDimSize(type, i));
  return length;
}

int64_t tf_mlir_type_bits(MlirType type) {
  MlirType element = mlirTypeIsAVector(type) ? tf_element_type(type) : type;
  int64_t bits = mlirTypeIsAInteger(element) ? mlirIntegerTypeGetWidth(element)
                 : mlirTypeIsAFloat(element) ? mlirFloatTypeGetWidth(element)
                                             : 0;
  return bits ? tf_saturating_mul(bits, tf_type_length(type)) : 0;
}

tf_type_t tf_type_named(tf_string_t name, bool has_fnuz) {
  tf_type_t type = TF_NO_TYPE;
  return name.data && tf_type_parse(name, has_fnuz, &type, NULL) == TILEFIT_OK
             ? type
             : TF_NO_TYPE;
}

tf_matrix_t tf_matrix_read(MlirType type, const char *opening) {
  tf_text_t printed = TF_TEXT(TF_LONG_TEXT);
  tf_mlir_type_describe(type, &printed);
  tf_string_t rest = tf_printed_between(printed.data, opening, ",>"), rows,
              columns;
  tf_matrix_t matrix;
  if (!tf_string_next(&rest, "x", &rows) ||
      !tf_string_next(&rest, "x", &columns) ||
      !tf_string_to_integer(rows, &matrix.rows) ||
      !tf_string_to_integer(columns, &matrix.columns))
    return (tf_matrix_t){0};
  matrix.type = tf_type_named(rest, false);
  return matrix;
}
