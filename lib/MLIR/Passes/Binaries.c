//===- Binaries.c - From gpu.module to gpu.binary -------------------------===//

#include "MLIR/Passes/Binaries.h"

#include "MLIR/Passes/Spills.h"
#include "MLIR/Support/Printed.h"
#include "Support/Math.h"
#include "mlir-c/Dialect/AMDGPU.h"
#include "mlir-c/Dialect/Arith.h"
#include "mlir-c/Dialect/ControlFlow.h"
#include "mlir-c/Dialect/GPU.h"
#include "mlir-c/Dialect/LLVM.h"
#include "mlir-c/Dialect/MemRef.h"
#include "mlir-c/Dialect/NVVM.h"
#include "mlir-c/Dialect/ROCDL.h"
#include "mlir-c/Dialect/SCF.h"
#include "mlir-c/Dialect/Vector.h"

#include <stdlib.h>

#define TO_NVVM "convert-gpu-to-nvvm,convert-nvvm-to-llvm"
#define TO_ROCDL "convert-gpu-to-rocdl"
#define TO_BINARY(CONVERSION)                                                  \
  "gpu.module(cse,canonicalize,convert-scf-to-cf," CONVERSION                  \
  ",reconcile-unrealized-casts),gpu-module-to-binary"

void tf_add_kernel_dialects(MlirDialectRegistry registry) {
  const MlirDialectHandle dialects[] = {
      mlirGetDialectHandle__amdgpu__(), mlirGetDialectHandle__arith__(),
      mlirGetDialectHandle__cf__(),     mlirGetDialectHandle__gpu__(),
      mlirGetDialectHandle__llvm__(),   mlirGetDialectHandle__memref__(),
      mlirGetDialectHandle__nvvm__(),   mlirGetDialectHandle__rocdl__(),
      mlirGetDialectHandle__scf__(),    mlirGetDialectHandle__vector__()};
  for (size_t i = 0; i < TF_COUNT_OF(dialects); ++i)
    mlirDialectHandleInsertDialect(dialects[i], registry);
}

void tf_add_binary_dialects(MlirDialectRegistry registry) {
  tf_shim_add_pipeline_dialects(registry, TO_BINARY(TO_NVVM "," TO_ROCDL));
}

bool tf_run_pipeline(MlirOperation op, const char *format, ...) {
  tf_text_t pipeline = TF_TEXT(TF_LONG_TEXT), reason = TF_TEXT(TF_LONG_TEXT);
  va_list arguments;
  va_start(arguments, format);
  tf_text_vadd(&pipeline, format, arguments);
  va_end(arguments);
  MlirPassManager manager = mlirPassManagerCreate(mlirOperationGetContext(op));
  bool has_succeeded = mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(manager), tf_ref(pipeline.data),
      tf_append_to_text, &reason));
  if (has_succeeded)
    has_succeeded =
        mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, op));
  else
    tf_emit_error(op, "MLIR's own passes have to be registered: %s",
                  reason.data);
  mlirPassManagerDestroy(manager);
  return has_succeeded;
}

bool tf_check_format(MlirOperation op, const char *format) {
  return !format || strcmp(format, "isa") == 0 || strcmp(format, "llvm") == 0 ||
         strcmp(format, "bin") == 0 ||
         tf_emit_error(op, "format takes isa, llvm or bin, not '%.*s'",
                       TF_QUOTE(tf_string(format)));
}

/// The modules that one pipeline compiles.
typedef struct batch {
  char conversion[TF_SHORT_TEXT];
  MlirModule scratch;
} batch_t;

typedef struct compiler {
  /// For each module, the block in which a copy of it becomes a binary.
  MlirBlock *places;
  /// The modules that are like none before them, by their numbers.
  size_t *distinct, distinct_count;
  batch_t *batches;
  size_t batch_count;
} compiler_t;

static MlirBlock batch_for(compiler_t *compiler, MlirOperation module) {
  tf_text_t target = TF_TEXT(TF_LONG_TEXT), conversion = TF_TEXT(TF_SHORT_TEXT);
  tf_attribute_describe(tf_op_attribute(module, "targets"), &target);
  if (strstr(target.data, "#nvvm.target"))
    tf_text_add(&conversion, TO_NVVM);
  else
    tf_text_add(&conversion, TO_ROCDL "{chipset=%.*s}",
                TF_QUOTE(tf_printed_between(target.data, "chip = \"", "\"")));
  batch_t *batch = compiler->batches, *end = batch + compiler->batch_count;
  while (batch < end && strcmp(batch->conversion, conversion.data) != 0)
    ++batch;
  if (batch == end) {
    memcpy(batch->conversion, conversion.data, conversion.length + 1);
    batch->scratch = mlirModuleCreateEmpty(mlirOperationGetLocation(module));
    ++compiler->batch_count;
  }
  return mlirModuleGetBody(batch->scratch);
}

bool tf_modules_are_alike(MlirOperation x, MlirOperation y) {
  return mlirAttributeEqual(tf_op_attribute(x, "targets"),
                            tf_op_attribute(y, "targets")) &&
         tf_shim_regions_are_equivalent(mlirOperationGetRegion(x, 0),
                                        mlirOperationGetRegion(y, 0));
}

/// Upstream's pass takes the gpu.modules that it finds one after another, so
/// each gets a builtin.module of its own. The pass manager runs those in
/// parallel.
static MlirBlock find_place(compiler_t *compiler, const MlirOperation *modules,
                            size_t number) {
  MlirOperation module = modules[number];
  for (size_t i = 0; i < compiler->distinct_count; ++i)
    if (tf_modules_are_alike(modules[compiler->distinct[i]], module))
      return compiler->places[compiler->distinct[i]];
  compiler->distinct[compiler->distinct_count++] = number;
  MlirModule own = mlirModuleCreateEmpty(mlirOperationGetLocation(module));
  mlirBlockAppendOwnedOperation(mlirModuleGetBody(own),
                                mlirOperationClone(module));
  mlirBlockAppendOwnedOperation(batch_for(compiler, module),
                                mlirModuleGetOperation(own));
  return mlirModuleGetBody(own);
}

static MlirOperation replace(MlirOperation module, MlirBlock place) {
  MlirOperation binary = mlirOperationClone(mlirBlockGetFirstOperation(place));
  mlirOperationSetAttributeByName(binary, tf_ref("sym_name"),
                                  tf_op_attribute(module, "sym_name"));
  mlirOperationSetLocation(binary, mlirOperationGetLocation(module));
  MlirBlock home = mlirOperationGetBlock(module);
  if (home.ptr)
    mlirBlockInsertOwnedOperationBefore(home, module, binary);
  mlirOperationDestroy(module);
  return binary;
}

static bool compile(compiler_t *compiler, MlirOperation *modules, size_t count,
                    const char *format) {
  for (size_t i = 0; i < count; ++i)
    compiler->places[i] = find_place(compiler, modules, i);
  for (size_t i = 0; i < compiler->batch_count; ++i)
    if (!tf_run_pipeline(mlirModuleGetOperation(compiler->batches[i].scratch),
                         "builtin.module(" TO_BINARY("%s") "{format=%s})",
                         compiler->batches[i].conversion, format))
      return false;
  for (size_t i = 0; i < count; ++i) {
    modules[i] = replace(modules[i], compiler->places[i]);
    tf_warn_of_compiled_spills(modules[i]);
  }
  return true;
}

bool tf_compile_modules(MlirOperation *modules, size_t count,
                        const char *format) {
  if (count == 0)
    return true;
  compiler_t compiler = {.places = calloc(count, sizeof(MlirBlock)),
                         .distinct = calloc(count, sizeof(size_t)),
                         .batches = calloc(count, sizeof(batch_t))};
  bool has_succeeded = compiler.places && compiler.distinct && compiler.batches
                           ? compile(&compiler, modules, count, format)
                           : tf_emit_error(modules[0], "out of memory");
  for (size_t i = 0; i < compiler.batch_count; ++i)
    mlirModuleDestroy(compiler.batches[i].scratch);
  free(compiler.places);
  free(compiler.distinct);
  free(compiler.batches);
  return has_succeeded;
}
