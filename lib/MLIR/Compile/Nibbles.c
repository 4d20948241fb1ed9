//===- Nibbles.c - Arguments and constants of i4 --------------------------===//
//
// A buffer holds whole bytes. So a tensor of i4 becomes one of i8 with half as
// many columns, and an op that unpacks it as a front end would have.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Compile/Steps.h"
#include "MLIR/Emit/StoredTerm.h"
#include "MLIR/Passes/OpList.h"
#include "MLIR/Support/Types.h"

#include <stdlib.h>

enum { LOW_NIBBLE = 0xF };

/// The tensor that holds `type` two to a byte. Null unless it is a static
/// tensor of i4 whose rows are whole bytes.
static MlirType packed_type(MlirType type) {
  MlirType element = tf_element_type(type);
  if (!mlirTypeIsARankedTensor(type) || !mlirShapedTypeHasStaticShape(type) ||
      mlirRankedTensorTypeGetEncoding(type).ptr ||
      tf_type_of(element) != TF_I4 || !mlirIntegerTypeIsSignless(element))
    return TF_NO_RESULT;
  int64_t shape[TF_MAX_LOOPS], rank = mlirShapedTypeGetRank(type);
  if (rank == 0 || rank > TF_MAX_LOOPS || tf_dim_size(type, rank - 1) % 2)
    return TF_NO_RESULT;
  for (int64_t d = 0; d < rank; ++d)
    shape[d] = tf_dim_size(type, d) / (d == rank - 1 ? 2 : 1);
  return mlirRankedTensorTypeGet(
      rank, shape,
      mlirIntegerTypeGet(mlirTypeGetContext(type), TF_BITS_PER_BYTE),
      mlirAttributeGetNull());
}

/// A tensor of `type` that takes the low nibble of each byte first.
static MlirValue unpack(tf_builder_t *b, MlirValue bytes, MlirType type) {
  int last = (int)mlirShapedTypeGetRank(type) - 1;
  tf_text_t loops = TF_TEXT(TF_SHORT_TEXT), kinds = TF_TEXT(TF_LONG_TEXT);
  for (int d = 0; d <= last; ++d) {
    tf_text_add(&loops, "%sd%d", d ? ", " : "", d);
    tf_text_add(&kinds, "%s#linalg.iterator_type<parallel>", d ? ", " : "");
  }
  MlirOperationState state = tf_op_state(
      b, "linalg.generic",
      TF_VALUES(bytes, tf_build(b, "tensor.empty", type, TF_NO_VALUES)));
  mlirOperationStateAddResults(&state, 1, &type);
  tf_op_add_attributes(&state, "iterator_types = [%s]", kinds.data);
  tf_op_add_attributes(&state,
                       "indexing_maps = [affine_map<(%s) -> (%s floordiv 2)>, "
                       "affine_map<(%s) -> (%s)>], "
                       "operandSegmentSizes = array<i32: 1, 1>",
                       loops.data, loops.data, loops.data, loops.data);
  tf_builder_t body = *b;
  tf_builder_enter(&body, tf_op_add_region(&state));
  MlirType byte = tf_integer_of(b, 1), nibble = tf_element_type(type);
  MlirValue word = mlirBlockAddArgument(body.block, byte, b->location);
  mlirBlockAddArgument(body.block, nibble, b->location);
  MlirValue column = tf_build_with(&body, "linalg.index", b->index,
                                   TF_NO_VALUES, "dim = %d", last);
  MlirValue shift =
      tf_mul_by(&body, tf_rem_by(&body, column, 2), TF_NIBBLE_BITS);
  word = tf_binary(&body, "arith.shrui", word, tf_resize(&body, shift, byte));
  tf_build(&body, "linalg.yield", TF_NO_RESULT,
           TF_VALUES(tf_resize(&body, word, nibble)));
  return mlirOperationGetResult(tf_op_insert(b, &state), 0);
}

/// Has the users of `value` take it from `bytes`, which may be the same value.
static void replace(tf_builder_t *b, MlirValue value, MlirValue bytes) {
  MlirValue unpacked = unpack(b, bytes, mlirValueGetType(value));
  mlirValueReplaceAllUsesOfWith(value, unpacked);
  mlirOperationSetOperand(tf_defining_op(unpacked), 0, bytes);
}

static bool is_constant_of_nibbles(MlirOperation op) {
  MlirAttribute value = tf_op_attribute(op, "value");
  return tf_op_is(op, "arith.constant") &&
         mlirAttributeIsADenseIntElements(value) &&
         !mlirDenseElementsAttrIsSplat(value) &&
         packed_type(mlirAttributeGetType(value)).ptr;
}

/// MLIR gives each element of the constant a byte.
static bool pack_constant(MlirOperation op) {
  MlirAttribute value = tf_op_attribute(op, "value");
  size_t count = (size_t)mlirElementsAttrGetNumElements(value) / 2;
  const uint8_t *nibbles = mlirDenseElementsAttrGetRawData(value);
  uint8_t *bytes = malloc(count + 1);
  if (!bytes)
    return tf_emit_error(op, "out of memory");
  for (size_t i = 0; i < count; ++i)
    bytes[i] = (uint8_t)((nibbles[2 * i] & LOW_NIBBLE) | nibbles[2 * i + 1]
                                                             << TF_NIBBLE_BITS);
  tf_builder_t b = tf_builder_before(op);
  replace(&b, mlirOperationGetResult(op, 0),
          tf_constant_of(
              &b, mlirDenseElementsAttrRawBufferGet(
                      packed_type(mlirAttributeGetType(value)), count, bytes)));
  free(bytes);
  mlirOperationDestroy(op);
  return true;
}

static bool pack_arguments(MlirOperation function) {
  MlirBlock body = mlirRegionGetFirstBlock(mlirOperationGetRegion(function, 0));
  MlirType type =
      mlirTypeAttrGetValue(tf_op_attribute(function, "function_type"));
  intptr_t inputs = mlirFunctionTypeGetNumInputs(type),
           results = mlirFunctionTypeGetNumResults(type);
  MlirType *types = calloc((size_t)(inputs + results) + 1, sizeof *types);
  if (!types)
    return tf_emit_error(function, "out of memory");
  tf_builder_t b = tf_builder_before(mlirBlockGetFirstOperation(body));
  for (intptr_t i = 0; i < inputs; ++i) {
    MlirValue argument = mlirBlockGetArgument(body, i);
    MlirType packed = packed_type(mlirValueGetType(argument));
    if (packed.ptr) {
      replace(&b, argument, argument);
      mlirValueSetType(argument, packed);
    }
    types[i] = mlirValueGetType(argument);
  }
  for (intptr_t i = 0; i < results; ++i)
    types[inputs + i] = mlirFunctionTypeGetResult(type, i);
  mlirOperationSetAttributeByName(
      function, tf_ref("function_type"),
      mlirTypeAttrGet(mlirFunctionTypeGet(b.context, inputs, types, results,
                                          types + inputs)));
  free(types);
  return true;
}

bool tf_pack_nibbles(tf_host_t *host) {
  tf_op_list_t constants = {0};
  bool has_succeeded =
      pack_arguments(host->body) &&
      tf_list_ops(host->body, is_constant_of_nibbles, &constants);
  for (size_t i = 0; has_succeeded && i < constants.count; ++i)
    has_succeeded = pack_constant(constants.at[i]);
  free(constants.at);
  return has_succeeded;
}
