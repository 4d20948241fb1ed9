//===- Builder.c - Writing IR through the C API ---------------------------===//

#include "MLIR/Emit/Builder.h"

#include "MLIR/Match/Contraction.h"
#include "mlir-c/Dialect/LLVM.h"

#include <inttypes.h>

enum { MAX_SOURCE_BYTES = 512 };

/// The values of arith.cmpi's predicate.
enum { EQUAL = 0, UNSIGNED_LESS = 6 };

tf_builder_t tf_builder_before(MlirOperation op) {
  MlirContext context = mlirOperationGetContext(op);
  return (tf_builder_t){.context = context,
                        .location = mlirOperationGetLocation(op),
                        .block = mlirOperationGetBlock(op),
                        .before = op,
                        .i1 = mlirIntegerTypeGet(context, 1),
                        .i32 = mlirIntegerTypeGet(context, 32),
                        .i64 = mlirIntegerTypeGet(context, 64),
                        .index = mlirIndexTypeGet(context)};
}

void tf_builder_enter(tf_builder_t *b, MlirBlock block) {
  b->block = block;
  b->before = (MlirOperation){NULL};
}

MlirType tf_integer_of(const tf_builder_t *b, int64_t bytes) {
  return mlirIntegerTypeGet(b->context, (unsigned)(bytes * TF_BITS_PER_BYTE));
}

MlirType tf_register_type(const tf_builder_t *b, tf_type_t type) {
  if (tf_type_is_integer(type))
    return mlirIntegerTypeGet(b->context, (unsigned)tf_type_bits(type));
  return mlirTypeParseGet(
      b->context, tf_ref(tf_type_name(type == TF_TF32 ? TF_F32 : type)));
}

MlirType tf_pointer_in(const tf_builder_t *b, unsigned space) {
  return mlirLLVMPointerTypeGet(b->context, space);
}

MlirType tf_vector_of(int64_t count, MlirType element) {
  return mlirVectorTypeGet(1, &count, element);
}

MlirType tf_memref_of(MlirType memref, MlirType element) {
  int64_t shape[TF_MAX_LOOPS], rank = mlirShapedTypeGetRank(memref);
  for (int64_t d = 0; d < rank; ++d)
    shape[d] = mlirShapedTypeGetDimSize(memref, d);
  return mlirMemRefTypeGet(element, rank, shape,
                           mlirMemRefTypeGetLayout(memref),
                           mlirMemRefTypeGetMemorySpace(memref));
}

//===----------------------------------------------------------------------===//
// Any op
//===----------------------------------------------------------------------===//

MlirOperationState tf_op_state(const tf_builder_t *b, const char *name,
                               tf_values_t operands) {
  MlirOperationState state = mlirOperationStateGet(tf_ref(name), b->location);
  if (operands.count > 0)
    mlirOperationStateAddOperands(&state, operands.count, operands.at);
  return state;
}

static void add_attributes(MlirOperationState *state, const char *format,
                           va_list arguments) {
  tf_text_t source = TF_TEXT(MAX_SOURCE_BYTES);
  tf_text_add(&source, "{");
  tf_text_vadd(&source, format, arguments);
  tf_text_add(&source, "}");
  MlirAttribute all = mlirAttributeParseGet(
      mlirLocationGetContext(state->location), tf_ref(source.data));
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(all); ++i) {
    MlirNamedAttribute one = mlirDictionaryAttrGetElement(all, i);
    mlirOperationStateAddAttributes(state, 1, &one);
  }
}

void tf_op_add_attributes(MlirOperationState *state, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_attributes(state, format, arguments);
  va_end(arguments);
}

void tf_op_add_attribute(MlirOperationState *state, const char *name,
                         MlirAttribute attribute) {
  MlirNamedAttribute named = {
      mlirIdentifierGet(mlirAttributeGetContext(attribute), tf_ref(name)),
      attribute};
  mlirOperationStateAddAttributes(state, 1, &named);
}

MlirBlock tf_op_add_region(MlirOperationState *state) {
  MlirRegion region = mlirRegionCreate();
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(region, block);
  mlirOperationStateAddOwnedRegions(state, 1, &region);
  return block;
}

MlirOperation tf_op_insert(tf_builder_t *b, MlirOperationState *state) {
  MlirOperation op = mlirOperationCreate(state);
  mlirBlockInsertOwnedOperationBefore(b->block, b->before, op);
  return op;
}

static MlirValue finish(tf_builder_t *b, MlirOperationState *state,
                        MlirType type) {
  if (mlirTypeIsNull(type)) {
    tf_op_insert(b, state);
    return TF_NO_VALUE;
  }
  mlirOperationStateAddResults(state, 1, &type);
  return mlirOperationGetResult(tf_op_insert(b, state), 0);
}

MlirValue tf_build(tf_builder_t *b, const char *name, MlirType type,
                   tf_values_t operands) {
  MlirOperationState state = tf_op_state(b, name, operands);
  return finish(b, &state, type);
}

MlirValue tf_build_with(tf_builder_t *b, const char *name, MlirType type,
                        tf_values_t operands, const char *format, ...) {
  MlirOperationState state = tf_op_state(b, name, operands);
  va_list arguments;
  va_start(arguments, format);
  add_attributes(&state, format, arguments);
  va_end(arguments);
  return finish(b, &state, type);
}

MlirValue tf_call_intrinsic(tf_builder_t *b, const char *name, MlirType type,
                            tf_values_t operands) {
  return tf_build_with(b, "llvm.call_intrinsic", type, operands,
                       "intrin = \"%s\", op_bundle_sizes = array<i32>, "
                       "operandSegmentSizes = array<i32: %" PRId64 ", 0>",
                       name, operands.count);
}

void tf_ptx(tf_builder_t *b, tf_values_t operands, const char *format, ...) {
  tf_text_t source = TF_TEXT(MAX_SOURCE_BYTES);
  tf_text_t constraints = TF_TEXT(TF_SHORT_TEXT);
  va_list arguments;
  va_start(arguments, format);
  tf_text_vadd(&source, format, arguments);
  va_end(arguments);
  MlirOperationState state = tf_op_state(b, "llvm.inline_asm", TF_NO_VALUES);
  for (int64_t i = 0; i < operands.count; ++i) {
    MlirValue operand = operands.at[i];
    if (mlirTypeEqual(mlirValueGetType(operand),
                      tf_pointer_in(b, TF_SHARED_SPACE)))
      operand = tf_build(b, "llvm.ptrtoint", b->i32, TF_VALUES(operand));
    tf_text_add(&constraints, "%c,",
                mlirTypeEqual(mlirValueGetType(operand), b->i32) ? 'r' : 'l');
    mlirOperationStateAddOperands(&state, 1, &operand);
  }
  tf_op_add_attribute(&state, "asm_string",
                      tf_string_attribute(b->context, source.data));
  tf_op_add_attributes(&state,
                       "constraints = \"%s~{memory}\", has_side_effects",
                       constraints.data);
  tf_op_insert(b, &state);
}

void tf_sync_warp(tf_builder_t *b) {
  tf_build(b, "nvvm.bar.warp.sync", TF_NO_RESULT,
           TF_VALUES(tf_constant(b, b->i32, -1)));
}

void tf_ptx_end_block(tf_builder_t *b) {
  tf_ptx(b, TF_NO_VALUES,
         "{ .reg .b32 bytes; .reg .pred none; "
         "mov.u32 bytes, %%dynamic_smem_size; setp.eq.u32 none, bytes, 0; "
         "@none trap; }");
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

MlirValue tf_constant_of(tf_builder_t *b, MlirAttribute value) {
  MlirOperationState state = tf_op_state(b, "arith.constant", TF_NO_VALUES);
  tf_op_add_attribute(&state, "value", value);
  return finish(b, &state, mlirAttributeGetType(value));
}

MlirValue tf_constant(tf_builder_t *b, MlirType type, int64_t value) {
  return tf_constant_of(b, mlirIntegerAttrGet(type, value));
}

MlirValue tf_zero(tf_builder_t *b, MlirType type) {
  return tf_build(b, "llvm.mlir.zero", type, TF_NO_VALUES);
}

MlirValue tf_binary(tf_builder_t *b, const char *name, MlirValue x,
                    MlirValue y) {
  return tf_build(b, name, mlirValueGetType(x), TF_VALUES(x, y));
}

MlirValue tf_binary_by(tf_builder_t *b, const char *name, MlirValue x,
                       int64_t y) {
  return tf_binary(b, name, x, tf_constant(b, mlirValueGetType(x), y));
}

int64_t tf_known_value(MlirValue x) {
  MlirOperation op = tf_defining_op(x);
  int64_t value;
  if (tf_op_is(op, "arith.constant") &&
      tf_attribute_numbers(tf_op_attribute(op, "value"), &value, 1) == 1)
    return value;
  if (!tf_op_is(op, "arith.muli") && !tf_op_is(op, "arith.addi"))
    return TF_DYNAMIC;
  int64_t left = tf_known_value(mlirOperationGetOperand(op, 0));
  int64_t right = tf_known_value(mlirOperationGetOperand(op, 1));
  if (left < 0 || right < 0 ||
      (tf_op_is(op, "arith.muli")
           ? __builtin_mul_overflow(left, right, &value)
           : __builtin_add_overflow(left, right, &value)))
    return TF_DYNAMIC;
  return value;
}

int64_t tf_known_factor(MlirValue x) {
  enum { MOST = 1 << 10 };
  int64_t value = tf_known_value(x);
  if (value != TF_DYNAMIC)
    return (value | MOST) & -(value | MOST);
  MlirOperation op = tf_defining_op(x);
  if (!tf_op_is(op, "arith.muli") && !tf_op_is(op, "arith.addi"))
    return 1;
  int64_t left = tf_known_factor(mlirOperationGetOperand(op, 0));
  int64_t right = tf_known_factor(mlirOperationGetOperand(op, 1));
  return tf_op_is(op, "arith.muli") ? tf_min(left * right, MOST)
                                    : tf_min(left, right);
}

bool tf_is_known_multiple(MlirValue x, int64_t y) {
  int64_t value = tf_known_value(x);
  return (value == TF_DYNAMIC ? tf_known_factor(x) : value) % y == 0;
}

MlirValue tf_ceil_div_by(tf_builder_t *b, MlirValue x, int64_t y) {
  int64_t known = tf_known_value(x);
  if (known >= 0)
    return tf_constant(b, mlirValueGetType(x), tf_ceil_div(known, y));
  return tf_div_by(b, tf_add_by(b, x, y - 1), y);
}

MlirValue tf_index_along_x(tf_builder_t *b, const char *name) {
  return tf_resize(
      b,
      tf_build_with(b, name, b->index, TF_NO_VALUES, "dimension = #gpu<dim x>"),
      b->i32);
}

MlirValue tf_resize(tf_builder_t *b, MlirValue x, MlirType type) {
  MlirType from = mlirValueGetType(x);
  if (mlirTypeEqual(from, type))
    return x;
  if (mlirTypeIsAIndex(from) || mlirTypeIsAIndex(type))
    return tf_build(b, "arith.index_cast", type, TF_VALUES(x));
  bool widens = mlirIntegerTypeGetWidth(from) < mlirIntegerTypeGetWidth(type);
  return tf_build(b, widens ? "arith.extui" : "arith.trunci", type,
                  TF_VALUES(x));
}

MlirValue tf_bitcast(tf_builder_t *b, MlirValue x, MlirType type) {
  if (mlirTypeEqual(mlirValueGetType(x), type))
    return x;
  return tf_build(b, "llvm.bitcast", type, TF_VALUES(x));
}

static int64_t bits_of(MlirType type) {
  return mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type)
                                  : mlirFloatTypeGetWidth(type);
}

MlirValue tf_convert(tf_builder_t *b, MlirValue vector, MlirType element) {
  static const char *const names[2][2] = {{"arith.truncf", "arith.extf"},
                                          {"arith.trunci", "arith.extsi"}};
  MlirType from = mlirShapedTypeGetElementType(mlirValueGetType(vector));
  if (mlirTypeEqual(from, element))
    return vector;
  if (tf_bytes_of_scalar(from) == tf_bytes_of_scalar(element) &&
      !mlirTypeIsAInteger(from))
    return tf_convert(b, tf_convert(b, vector, mlirF32TypeGet(b->context)),
                      element);
  const char *name =
      names[mlirTypeIsAInteger(element)][bits_of(from) < bits_of(element)];
  int64_t count = tf_vector_length(vector);
  if (tf_min(bits_of(from), bits_of(element)) > TF_BITS_PER_BYTE)
    return tf_build(b, name, tf_vector_of(count, element), TF_VALUES(vector));
  // Casts of 8-bit floats are expanded later, one scalar at a time.
  MlirValue elements[TF_MAX_SHAPE] = {0};
  for (int64_t i = 0; i < count; ++i)
    elements[i] =
        tf_build(b, name, element, TF_VALUES(tf_extract(b, vector, i)));
  return tf_vector_from(b, (tf_values_t){elements, count});
}

MlirValue tf_extract(tf_builder_t *b, MlirValue vector, int64_t index) {
  MlirType type = mlirValueGetType(vector);
  if (!mlirTypeIsAVector(type))
    return vector;
  return tf_build_with(b, "vector.extract", mlirShapedTypeGetElementType(type),
                       TF_VALUES(vector),
                       "static_position = array<i64: %" PRId64 ">", index);
}

MlirValue tf_vector_from(tf_builder_t *b, tf_values_t elements) {
  MlirType element = mlirValueGetType(elements.at[0]);
  return tf_build(b, "vector.from_elements",
                  tf_vector_of(elements.count, element), elements);
}

MlirValue tf_broadcast(tf_builder_t *b, MlirValue scalar, int64_t count) {
  return tf_build(b, "vector.broadcast",
                  tf_vector_of(count, mlirValueGetType(scalar)),
                  TF_VALUES(scalar));
}

int64_t tf_bytes_of_scalar(MlirType type) { return tf_bytes(bits_of(type)); }

int64_t tf_bytes_of_vector(MlirValue vector) {
  return tf_vector_length(vector) *
         tf_bytes_of_scalar(
             mlirShapedTypeGetElementType(mlirValueGetType(vector)));
}

MlirType tf_struct_of(int64_t count, MlirType field) {
  MlirType fields[TF_MAX_SHAPE];
  for (int64_t i = 0; i < count; ++i)
    fields[i] = field;
  return mlirLLVMStructTypeLiteralGet(mlirTypeGetContext(field), count, fields,
                                      /*isPacked=*/false);
}

void tf_unpack_struct(tf_builder_t *b, MlirValue packed, tf_values_t fields) {
  MlirType field =
      mlirLLVMStructTypeGetElementType(mlirValueGetType(packed), 0);
  for (int64_t i = 0; i < fields.count; ++i)
    fields.at[i] =
        tf_build_with(b, "llvm.extractvalue", field, TF_VALUES(packed),
                      "position = array<i64: %" PRId64 ">", i);
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

static MlirValue compare(tf_builder_t *b, int predicate, MlirValue x,
                         MlirValue y) {
  return tf_build_with(b, "arith.cmpi", b->i1, TF_VALUES(x, y),
                       "predicate = %d", predicate);
}

MlirValue tf_is_less(tf_builder_t *b, MlirValue x, MlirValue y) {
  return compare(b, UNSIGNED_LESS, x, y);
}

MlirValue tf_is_equal_to(tf_builder_t *b, MlirValue x, int64_t y) {
  return compare(b, EQUAL, x, tf_constant(b, mlirValueGetType(x), y));
}

MlirValue tf_both(tf_builder_t *b, MlirValue x, MlirValue y) {
  if (mlirValueIsNull(x) || mlirValueIsNull(y))
    return mlirValueIsNull(x) ? y : x;
  return tf_binary(b, "arith.andi", x, y);
}

MlirValue tf_select(tf_builder_t *b, MlirValue condition, MlirValue x,
                    MlirValue y) {
  if (mlirValueIsNull(condition))
    return x;
  return tf_build(b, "arith.select", mlirValueGetType(x),
                  TF_VALUES(condition, x, y));
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static void yield_and_leave(tf_builder_t *b, tf_scope_t scope,
                            tf_values_t results) {
  tf_build(b, "scf.yield", TF_NO_RESULT, results);
  b->block = mlirOperationGetBlock(scope.op);
  b->before = mlirOperationGetNextInBlock(scope.op);
}

static tf_scope_t begin_if(tf_builder_t *b, MlirValue condition,
                           MlirType type) {
  MlirOperationState state = tf_op_state(b, "scf.if", TF_VALUES(condition));
  if (!mlirTypeIsNull(type))
    mlirOperationStateAddResults(&state, 1, &type);
  MlirBlock then = tf_op_add_region(&state);
  MlirRegion otherwise = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &otherwise);
  tf_scope_t scope = {.op = tf_op_insert(b, &state)};
  tf_builder_enter(b, then);
  return scope;
}

static void begin_else(tf_builder_t *b, tf_scope_t scope, tf_values_t results) {
  yield_and_leave(b, scope, results);
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(scope.op, 1), block);
  tf_builder_enter(b, block);
}

tf_scope_t tf_begin_if(tf_builder_t *b, MlirValue condition) {
  if (mlirValueIsNull(condition))
    return (tf_scope_t){0};
  return begin_if(b, condition, TF_NO_RESULT);
}

void tf_begin_else(tf_builder_t *b, tf_scope_t scope) {
  begin_else(b, scope, TF_NO_VALUES);
}

void tf_end_if(tf_builder_t *b, tf_scope_t scope) {
  if (!mlirOperationIsNull(scope.op))
    yield_and_leave(b, scope, TF_NO_VALUES);
}

tf_scope_t tf_begin_for(tf_builder_t *b, MlirValue limit, tf_values_t carried) {
  MlirType type = mlirValueGetType(limit);
  MlirValue start = tf_constant(b, type, 0), step = tf_constant(b, type, 1);
  MlirOperationState state =
      tf_op_state(b, "scf.for", TF_VALUES(start, limit, step));
  tf_op_add_attributes(
      &state,
      "loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>");
  MlirBlock body = tf_op_add_region(&state);
  tf_scope_t scope = {.counter = mlirBlockAddArgument(body, type, b->location)};
  for (int64_t i = 0; i < carried.count; ++i) {
    type = mlirValueGetType(carried.at[i]);
    mlirOperationStateAddOperands(&state, 1, &carried.at[i]);
    mlirOperationStateAddResults(&state, 1, &type);
    carried.at[i] = mlirBlockAddArgument(body, type, b->location);
  }
  scope.op = tf_op_insert(b, &state);
  tf_builder_enter(b, body);
  return scope;
}

void tf_end_for(tf_builder_t *b, tf_scope_t scope, tf_values_t carried) {
  yield_and_leave(b, scope, carried);
  for (int64_t i = 0; i < carried.count; ++i)
    carried.at[i] = mlirOperationGetResult(scope.op, i);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

MlirValue tf_pointer_add(tf_builder_t *b, MlirValue pointer, MlirValue bytes) {
  // INT32_MIN stands for an index that is an operand.
  return tf_build_with(b, "llvm.getelementptr", mlirValueGetType(pointer),
                       TF_VALUES(pointer, bytes),
                       "elem_type = i8, rawConstantIndices = array<i32: %d>",
                       INT32_MIN);
}

MlirValue tf_pointer_add_by(tf_builder_t *b, MlirValue pointer, int64_t bytes) {
  return bytes ? tf_pointer_add(b, pointer, tf_constant(b, b->i32, bytes))
               : pointer;
}

/// LLVM has no 8-bit floats, so they are loaded and stored as bytes.
static MlirType in_memory(const tf_builder_t *b, MlirType type) {
  if (mlirTypeIsAVector(type))
    return tf_vector_of(mlirShapedTypeGetDimSize(type, 0),
                        in_memory(b, mlirShapedTypeGetElementType(type)));
  return mlirTypeIsAFloat(type) && tf_bytes_of_scalar(type) == 1
             ? tf_integer_of(b, 1)
             : type;
}

static MlirValue with_type(tf_builder_t *b, MlirValue x, MlirType type) {
  return mlirTypeEqual(mlirValueGetType(x), type)
             ? x
             : tf_build(b, "arith.bitcast", type, TF_VALUES(x));
}

MlirValue tf_load(tf_builder_t *b, MlirType type, MlirValue pointer,
                  int64_t alignment) {
  return with_type(b,
                   tf_build_with(b, "llvm.load", in_memory(b, type),
                                 TF_VALUES(pointer), "alignment = %" PRId64,
                                 alignment),
                   type);
}

void tf_store(tf_builder_t *b, MlirValue value, MlirValue pointer,
              int64_t alignment) {
  value = with_type(b, value, in_memory(b, mlirValueGetType(value)));
  tf_build_with(b, "llvm.store", TF_NO_RESULT, TF_VALUES(value, pointer),
                "alignment = %" PRId64, alignment);
}

MlirValue tf_load_if(tf_builder_t *b, MlirValue condition, MlirType type,
                     MlirValue pointer, int64_t alignment) {
  tf_scope_t scope = begin_if(b, condition, type);
  MlirValue loaded = tf_load(b, type, pointer, alignment);
  begin_else(b, scope, TF_VALUES(loaded));
  MlirValue zero = tf_zero(b, type);
  yield_and_leave(b, scope, TF_VALUES(zero));
  return mlirOperationGetResult(scope.op, 0);
}
