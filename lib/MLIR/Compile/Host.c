//===- Host.c - Writing a function's host code ----------------------------===//

#include "MLIR/Compile/Host.h"

#include "MLIR/Compile/Constants.h"
#include "MLIR/Support/Types.h"
#include "Runtime/Call.h"
#include "mlir-c/Dialect/LLVM.h"

#include <inttypes.h>

tf_builder_t *tf_host_before(tf_host_t *host, MlirOperation op) {
  host->builder = tf_builder_before(op);
  return &host->builder;
}

static bool visit_regions(tf_host_t *host, MlirOperation parent,
                          bool (*visit)(tf_host_t *, MlirOperation)) {
  bool has_succeeded = true;
  for (intptr_t r = 0; r < mlirOperationGetNumRegions(parent); ++r) {
    MlirBlock block =
        mlirRegionGetFirstBlock(mlirOperationGetRegion(parent, r));
    if (!block.ptr)
      continue;
    for (MlirOperation op = mlirBlockGetFirstOperation(block), next; op.ptr;
         op = next) {
      if (tf_string_matches_any(tf_op_name(op), "scf.for scf.if scf.while"))
        has_succeeded &= visit_regions(host, op, visit);
      next = mlirOperationGetNextInBlock(op);
      tf_host_before(host, op);
      has_succeeded &= visit(host, op);
    }
  }
  return has_succeeded;
}

bool tf_host_visit(tf_host_t *host,
                   bool (*visit)(tf_host_t *host, MlirOperation op)) {
  return visit_regions(host, host->body, visit);
}

//===----------------------------------------------------------------------===//
// Calls of the runtime
//===----------------------------------------------------------------------===//

/// A narrower value is in the low bytes, which is where a driver looks for it.
static MlirValue as_word(tf_builder_t *b, MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsALLVMPointerType(type))
    return tf_build(b, "llvm.ptrtoint", b->i64, TF_VALUES(value));
  if (mlirTypeIsAFloat(type))
    value = tf_build(b, "arith.bitcast",
                     tf_integer_of(b, tf_stored_bytes(type)), TF_VALUES(value));
  return tf_resize(b, value, b->i64);
}

/// A builder for the start of the module.
static tf_builder_t module_builder(const tf_host_t *host) {
  return tf_builder_before(
      mlirBlockGetFirstOperation(mlirOperationGetBlock(host->body)));
}

static void declare(const tf_host_t *host, const char *name, MlirType type) {
  tf_builder_t b = module_builder(host);
  for (MlirOperation op = b.before; op.ptr;
       op = mlirOperationGetNextInBlock(op))
    if (tf_string_equals(tf_attribute_string(tf_op_attribute(op, "sym_name")),
                         name))
      return;
  MlirOperationState state = tf_op_state(&b, "func.func", TF_NO_VALUES);
  MlirRegion body = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &body);
  tf_op_add_attribute(&state, "function_type", mlirTypeAttrGet(type));
  tf_op_add_attributes(&state,
                       "sym_name = \"%s\", sym_visibility = \"private\"", name);
  tf_op_insert(&b, &state);
}

static MlirValue call(tf_host_t *host, const char *name, tf_values_t arguments,
                      bool has_result) {
  enum { MAX_WORDS = 8 };
  tf_builder_t *b = &host->builder;
  MlirValue words[MAX_WORDS] = {mlirBlockGetArgument(
      mlirRegionGetFirstBlock(mlirOperationGetRegion(host->body, 0)), 0)};
  MlirType types[MAX_WORDS] = {b->i64};
  for (int64_t i = 0; i < arguments.count; ++i) {
    words[i + 1] = as_word(b, arguments.at[i]);
    types[i + 1] = b->i64;
  }
  tf_text_t symbol = TF_TEXT(TF_SHORT_TEXT);
  tf_text_add(&symbol, "tf_call_%s", name);
  declare(host, symbol.data,
          mlirFunctionTypeGet(b->context, arguments.count + 1, types,
                              has_result, types));
  MlirOperationState state =
      tf_op_state(b, "func.call", (tf_values_t){words, arguments.count + 1});
  tf_op_add_attribute(
      &state, "callee",
      mlirFlatSymbolRefAttrGet(b->context, tf_ref(symbol.data)));
  if (has_result)
    mlirOperationStateAddResults(&state, 1, types);
  MlirOperation op = tf_op_insert(b, &state);
  return has_result ? mlirOperationGetResult(op, 0) : TF_NO_VALUE;
}

void tf_host_call(tf_host_t *host, const char *name, tf_values_t arguments) {
  call(host, name, arguments, false);
}

MlirValue tf_host_ask(tf_host_t *host, const char *name,
                      tf_values_t arguments) {
  return call(host, name, arguments, true);
}

MlirValue tf_host_bytes(tf_host_t *host, const void *data, size_t bytes) {
  tf_builder_t *b = &host->builder, top = module_builder(host);
  int64_t serial = host->artifact->serial++;
  // At the end, which `declare` seldom has to search.
  top.before = (MlirOperation){NULL};
  MlirOperationState state =
      tf_op_state(&top, "llvm.mlir.global", TF_NO_VALUES);
  MlirRegion initializer = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &initializer);
  tf_op_add_attribute(
      &state, "value",
      mlirStringAttrGet(b->context, mlirStringRefCreate(data, bytes)));
  tf_op_add_attributes(&state,
                       "sym_name = \"tilefit.text.%" PRId64 "\", constant, "
                       "global_type = !llvm.array<%zu x i8>, "
                       "linkage = #llvm.linkage<private>",
                       serial, bytes);
  tf_op_insert(&top, &state);
  return tf_build_with(b, "llvm.mlir.addressof",
                       tf_pointer_in(b, TF_GENERIC_SPACE), TF_NO_VALUES,
                       "global_name = @tilefit.text.%" PRId64, serial);
}

static MlirValue string_of(tf_host_t *host, const char *string) {
  return tf_host_bytes(host, string, strlen(string) + 1);
}

/// The file, line and column if there are any, without the file's folder.
static void describe_location(MlirLocation location, tf_text_t *text) {
  if (!mlirLocationIsAFileLineColRange(location)) {
    mlirLocationPrint(location, tf_append_to_text, text);
    return;
  }
  tf_string_t path = tf_identifier(
                  mlirLocationFileLineColRangeGetFilename(location)),
              file = path;
  while (tf_string_next(&path, "/", &file))
    continue;
  tf_text_add(text, "%.*s:%d:%d", TF_QUOTE(file),
              mlirLocationFileLineColRangeGetStartLine(location),
              mlirLocationFileLineColRangeGetStartColumn(location));
}

void tf_host_require(tf_host_t *host, MlirValue holds, const char *message,
                     MlirValue x, MlirValue y) {
  tf_text_t where = TF_TEXT(TF_SHORT_TEXT);
  describe_location(host->builder.location, &where);
  MlirValue place = string_of(host, where.data),
            text = string_of(host, message);
  MlirValue count = tf_host_word(host, x.ptr ? 2 : 0);
  tf_host_call(host, "require",
               TF_VALUES(holds, place, text, count, x.ptr ? x : count,
                         x.ptr ? y : count));
}

void tf_host_push(tf_host_t *host, MlirValue value) {
  tf_host_call(host, "push", TF_VALUES(value));
}

static void push_map(tf_host_t *host, const tf_tensor_map_t *map) {
  tf_host_push(host, map->address);
  for (int32_t d = 0; d < map->rank; ++d) {
    tf_host_push(host, map->sizes[d]);
    tf_host_push(host, d ? map->strides[d - 1] : tf_host_word(host, 0));
    tf_host_push(host, tf_host_word(host, map->box[d]));
    if (!map->is_im2col)
      continue;
    tf_host_push(host, tf_host_word(host, map->windows[d].step));
    tf_host_push(host, tf_host_word(host, map->windows[d].lower));
    tf_host_push(host, tf_host_word(host, map->windows[d].upper));
  }
  MlirValue rank = tf_host_word(host, map->rank),
            type = tf_host_word(host, map->data_type),
            swizzle = tf_host_word(host, map->swizzle);
  tf_host_call(host, map->is_im2col ? "im2col_map" : "tensor_map",
               TF_VALUES(rank, type, swizzle));
}

void tf_host_launch(tf_host_t *host, const tf_launch_t *launch,
                    const char *kind) {
  _Static_assert(TF_MAX_PUSHED_MAPS - TF_MAX_TENSOR_MAPS >= 0 &&
                     TF_MAX_TENSOR_MAPS + TF_MAX_ARGUMENTS <= TF_MAX_WORDS,
                 "the runtime must have room for any launch");
  for (int32_t i = 0; i < launch->map_count; ++i)
    push_map(host, &launch->maps[i]);
  for (int32_t i = 0; i < launch->argument_count; ++i)
    tf_host_push(host, launch->arguments[i]);
  const int64_t numbers[] = {
      tf_artifact_add_kernel(host->artifact, launch, kind),
      0,
      launch->threads,
      tf_max(launch->cluster, 1),
      launch->shared_memory,
      launch->starts_early};
  MlirValue words[TF_COUNT_OF(numbers)];
  for (size_t i = 0; i < TF_COUNT_OF(numbers); ++i)
    words[i] = i == 1 ? launch->blocks : tf_host_word(host, numbers[i]);
  tf_host_call(host, "launch", (tf_values_t){words, TF_COUNT_OF(words)});
}

//===----------------------------------------------------------------------===//
// Tensors and memrefs
//===----------------------------------------------------------------------===//

static MlirValue index_size(tf_builder_t *b, MlirValue shaped, int64_t dim) {
  MlirValue position = tf_constant(b, b->index, dim);
  return tf_build(b,
                  mlirTypeIsAMemRef(mlirValueGetType(shaped)) ? "memref.dim"
                                                              : "tensor.dim",
                  b->index, TF_VALUES(shaped, position));
}

MlirValue tf_host_size(tf_host_t *host, MlirValue shaped, int64_t dim) {
  tf_builder_t *b = &host->builder;
  MlirType type = mlirValueGetType(shaped);
  return mlirShapedTypeIsDynamicDim(type, dim)
             ? tf_resize(b, index_size(b, shaped, dim), b->i64)
             : tf_host_word(host, mlirShapedTypeGetDimSize(type, dim));
}

tf_values_t tf_host_dynamic_sizes(tf_host_t *host, MlirValue shaped,
                                  MlirValue out_sizes[TF_MAX_LOOPS]) {
  MlirType type = mlirValueGetType(shaped);
  tf_values_t sizes = {out_sizes, 0};
  for (int64_t d = 0; d < mlirShapedTypeGetRank(type); ++d)
    if (mlirShapedTypeIsDynamicDim(type, d))
      out_sizes[sizes.count++] = index_size(&host->builder, shaped, d);
  return sizes;
}

MlirType tf_dense_memref(MlirType type) {
  int64_t shape[TF_MAX_LOOPS];
  int64_t rank = mlirTypeIsAShaped(type) ? mlirShapedTypeGetRank(type) : 0;
  for (int64_t d = 0; d < rank; ++d)
    shape[d] = mlirShapedTypeGetDimSize(type, d);
  return mlirMemRefTypeContiguousGet(tf_element_type(type), rank, shape,
                                     mlirAttributeGetNull());
}

/// The view shows upstream's passes the sizes. Its base is an array of bytes
/// whose descriptor has nothing but the address.
MlirValue tf_host_view(tf_host_t *host, MlirValue address, MlirType type,
                       tf_values_t dynamic_sizes) {
  tf_builder_t *b = &host->builder;
  MlirValue descriptor = tf_zero(
      b, mlirTypeParseGet(b->context,
                          tf_ref("!llvm.struct<(ptr, ptr, i64, array<1 x i64>, "
                                 "array<1 x i64>)>")));
  MlirValue pointer =
      tf_build(b, "llvm.inttoptr", tf_pointer_in(b, TF_GENERIC_SPACE),
               TF_VALUES(address));
  descriptor =
      tf_build_with(b, "llvm.insertvalue", mlirValueGetType(descriptor),
                    TF_VALUES(descriptor, pointer), "position = array<i64: 1>");
  MlirValue memory =
      tf_build(b, "builtin.unrealized_conversion_cast",
               mlirTypeParseGet(b->context, tf_ref("memref<?xi8>")),
               TF_VALUES(descriptor));
  MlirValue operands[2 + TF_MAX_LOOPS] = {memory, tf_constant(b, b->index, 0)};
  for (int64_t i = 0; i < dynamic_sizes.count; ++i)
    operands[2 + i] = dynamic_sizes.at[i];
  return tf_build(b, "memref.view", tf_dense_memref(type),
                  (tf_values_t){operands, 2 + dynamic_sizes.count});
}

MlirValue tf_host_allocate(tf_host_t *host, MlirType type,
                           tf_values_t dynamic_sizes) {
  return tf_build_with(
      &host->builder, "memref.alloc", tf_dense_memref(type), dynamic_sizes,
      "operandSegmentSizes = array<i32: %" PRId64 ", 0>", dynamic_sizes.count);
}

/// Bufferization sees the tensor read here, so the tag keeps CSE from sharing
/// this op with an earlier launch.
MlirValue tf_host_buffer(tf_host_t *host, MlirValue shaped) {
  MlirType type = mlirValueGetType(shaped);
  if (mlirTypeIsAMemRef(type))
    return shaped;
  return tf_build_with(&host->builder, "bufferization.to_buffer",
                       tf_dense_memref(type), TF_VALUES(shaped),
                       "read_only, tilefit.tag = %" PRId64,
                       host->artifact->serial++);
}

MlirValue tf_host_tensor(tf_host_t *host, MlirValue memref, MlirType type) {
  return tf_build_with(&host->builder, "bufferization.to_tensor", type,
                       TF_VALUES(memref), "restrict");
}

MlirOperation tf_host_metadata(tf_host_t *host, MlirValue memref) {
  MlirOperationState state = tf_op_state(
      &host->builder, "memref.extract_strided_metadata", TF_VALUES(memref));
  mlirOperationStateEnableResultTypeInference(&state);
  return tf_op_insert(&host->builder, &state);
}

/// Fills in the strides, and returns the offset, as the layout has them.
static MlirValue read_layout(tf_host_t *host, MlirValue memref,
                             MlirValue *out_strides) {
  tf_builder_t *b = &host->builder;
  MlirType type = mlirValueGetType(memref);
  int64_t rank = mlirShapedTypeGetRank(type), strides[TF_MAX_LOOPS], offset;
  mlirMemRefTypeGetStridesAndOffset(type, strides, &offset);
  MlirOperation metadata = tf_host_metadata(host, memref);
  for (int64_t d = 0; d < rank; ++d)
    out_strides[d] =
        mlirShapedTypeIsDynamicStrideOrOffset(strides[d])
            ? tf_resize(b, mlirOperationGetResult(metadata, 2 + rank + d),
                        b->i64)
            : tf_host_word(host, strides[d]);
  return mlirShapedTypeIsDynamicStrideOrOffset(offset)
             ? tf_resize(b, mlirOperationGetResult(metadata, 1), b->i64)
             : tf_host_word(host, offset);
}

/// The power of two that is known to divide where `memref` counts its offset
/// from. Only a user's own view can start anywhere.
static int64_t base_alignment(MlirValue memref) {
  MlirOperation op = tf_defining_op(memref);
  if (!op.ptr || !mlirOperationGetNumOperands(op) ||
      !mlirTypeIsAMemRef(mlirValueGetType(mlirOperationGetOperand(op, 0))))
    return TF_BUFFER_ALIGNMENT;
  MlirValue source = mlirOperationGetOperand(op, 0);
  if (!tf_op_is(op, "memref.view"))
    return base_alignment(source);
  return tf_gcd(base_alignment(source),
                tf_known_factor(mlirOperationGetOperand(op, 1)));
}

tf_array_t tf_host_array(tf_host_t *host, MlirValue memref) {
  tf_builder_t *b = &host->builder;
  MlirType type = mlirValueGetType(memref);
  tf_array_t array = {.element = tf_element_type(type),
                      .alignment = base_alignment(memref)};
  MlirValue address =
      tf_resize(b,
                tf_build(b, "memref.extract_aligned_pointer_as_index", b->index,
                         TF_VALUES(memref)),
                b->i64);
  if (mlirTypeEqual(type, tf_dense_memref(type))) {
    // As products, which show a kernel what divides them.
    MlirValue stride = tf_host_word(host, 1);
    for (int64_t d = mlirShapedTypeGetRank(type); d-- > 0;) {
      array.strides[d] = stride;
      stride = tf_mul(b, stride, tf_host_size(host, memref, d));
    }
  } else {
    MlirValue bytes = tf_mul_by(b, read_layout(host, memref, array.strides),
                                tf_stored_bytes(array.element));
    array.alignment = tf_gcd(array.alignment, tf_known_factor(bytes));
    address = tf_add(b, address, bytes);
  }
  array.address =
      tf_build(b, "llvm.inttoptr", tf_pointer_in(b, TF_GENERIC_SPACE),
               TF_VALUES(address));
  return array;
}

void tf_host_push_bytes(tf_host_t *host, MlirValue shaped) {
  MlirType type = mlirValueGetType(shaped);
  int64_t known = tf_stored_bytes(tf_element_type(type));
  for (int64_t d = 0; d < mlirShapedTypeGetRank(type); ++d)
    if (mlirShapedTypeIsDynamicDim(type, d))
      tf_host_push(host, tf_host_size(host, shaped, d));
    else
      known = tf_saturating_mul(known, mlirShapedTypeGetDimSize(type, d));
  tf_host_push(host, tf_host_word(host, known));
}
