//===- Compile.c - tilefit-compile ----------------------------------------===//

#include "Backend/Backends.h"
#include "MLIR/Compile/Body.h"
#include "MLIR/Compile/Constants.h"
#include "MLIR/Compile/Steps.h"
#include "MLIR/Passes/Binaries.h"
#include "MLIR/Passes/Effects.h"
#include "MLIR/Passes/Lower.h"
#include "MLIR/Passes/Passes.h"
#include "MLIR/Passes/Targets.h"
#include "Support/File.h"
#include "mlir-c/Dialect/Func.h"
#include "mlir-c/Dialect/Math.h"
#include "mlir-c/Dialect/Tensor.h"

#include <inttypes.h>
#include <stdlib.h>

#define INLINE "inline{default-pipeline=}"
#define TO_LLVM                                                                \
  "expand-strided-metadata,lower-affine,arith-expand,"                         \
  "canonicalize,cse,convert-scf-to-cf,convert-to-llvm,"                        \
  "reconcile-unrealized-casts"

/// The options that follow those of tilefit-codegen.
enum { OUTPUT = TF_SETTING_COUNT, PROGRESS };
static const tf_pass_option_t own_options[] = {
    {"output", "Writes OUTPUT.o and OUTPUT.h", false},
    {"progress", "A long compile says on stderr how far it is", true}};

typedef struct compiler {
  tf_pass_state_t pass;
  tf_artifact_t artifact;
} compiler_t;

static void add_dialects(MlirDialectRegistry registry) {
  const MlirDialectHandle dialects[] = {mlirGetDialectHandle__func__(),
                                        mlirGetDialectHandle__math__(),
                                        mlirGetDialectHandle__tensor__()};
  for (size_t i = 0; i < TF_COUNT_OF(dialects); ++i)
    mlirDialectHandleInsertDialect(dialects[i], registry);
  tf_add_kernel_dialects(registry);
  tf_add_binary_dialects(registry);
  tf_add_fusion_dialects(registry);
  tf_add_math_dialects(registry);
  tf_shim_add_pipeline_dialects(registry, INLINE "," TO_LLVM);
}

//===----------------------------------------------------------------------===//
// Host code
//===----------------------------------------------------------------------===//

static MlirWalkResult check_constant(MlirOperation op, void *is_valid) {
  if (!tf_op_is(op, "arith.constant"))
    return MlirWalkResultAdvance;
  MlirAttribute value = tf_op_attribute(op, "value");
  const char *reason = mlirTypeIsATensor(mlirAttributeGetType(value))
                           ? tf_constant_check(value)
                           : NULL;
  if (!reason)
    return MlirWalkResultAdvance;
  *(bool *)is_valid = tf_emit_error(op, "%s", reason);
  return MlirWalkResultInterrupt;
}

/// Stops at the first, since a model's weights are all elided or none are.
static bool check_constants(MlirOperation function) {
  bool is_valid = true;
  mlirOperationWalk(function, check_constant, &is_valid, MlirWalkPreOrder);
  return is_valid;
}

static bool is_host_arithmetic(MlirOperation op) {
  tf_string_t name = tf_op_name(op), dialect;
  tf_string_next(&name, ".", &dialect);
  bool is_scalar = tf_string_matches_any(dialect, "arith index");
  for (intptr_t i = 0; is_scalar && i < mlirOperationGetNumResults(op); ++i)
    is_scalar =
        !mlirTypeIsAShaped(mlirValueGetType(mlirOperationGetResult(op, i)));
  return is_scalar;
}

/// Every op that is left must be one that the host can do by itself.
static bool check_host_op(tf_host_t *host, MlirOperation op) {
  tf_builder_t *b = &host->builder;
  tf_string_t name = tf_op_name(op);
  if (tf_string_matches_any(
          name,
          "arith.divsi arith.divui arith.remsi arith.remui arith.ceildivsi "
          "arith.ceildivui arith.floordivsi")) {
    // An empty tensor must not stop the caller's process.
    MlirValue divisor = mlirOperationGetOperand(op, 1);
    mlirOperationSetOperand(
        op, 1,
        tf_select(b, tf_is_equal_to(b, divisor, 0),
                  tf_constant(b, mlirValueGetType(divisor), 1), divisor));
  }
  if (tf_op_is(op, "func.call")) {
    tf_string_t callee =
        tf_unref(mlirFlatSymbolRefAttrGetValue(tf_op_attribute(op, "callee")));
    return tf_string_drop_prefix(&callee, "tf_call_") ||
           tf_emit_not_placed(op,
                              "the function is only declared, or is recursive");
  }
  if (tf_op_is(op, "memref.load"))
    return tf_emit_not_placed(
        op, "the host needs its value, and cannot wait for the GPU");
  if (tf_op_is(op, "builtin.unrealized_conversion_cast") &&
      mlirOperationGetNumOperands(op) &&
      mlirTypeIsAShaped(mlirValueGetType(mlirOperationGetOperand(op, 0))))
    return tf_emit_not_placed(op, "it has no meaning of its own");
  return is_host_arithmetic(op) ||
         tf_string_matches_any(
             name,
             TF_VIEWS " memref.view memref.reinterpret_cast memref.dim "
                      "memref.assume_alignment "
                      "memref.extract_strided_metadata "
                      "memref.extract_aligned_pointer_as_index "
                      "affine.apply affine.min affine.max scf.for scf.if "
                      "scf.while scf.yield "
                      "scf.condition func.return llvm.mlir.zero "
                      "llvm.mlir.addressof llvm.inttoptr llvm.insertvalue "
                      "llvm.ptrtoint llvm.getelementptr "
                      "builtin.unrealized_conversion_cast "
                      "bufferization.to_tensor bufferization.to_buffer") ||
         tf_emit_not_placed(op, "tilefit and upstream have no lowering for it");
}

static bool lower_tensors(tf_host_t *host) {
  return tf_pack_nibbles(host) && tf_bind_buffers(host) &&
         tf_rewrite_reshapes(host) && tf_rewrite_broadcasts(host) &&
         tf_check_sizes(host) && tf_tidy(host) && check_constants(host->body) &&
         tf_place_matrix_work(host) && tf_fuse(host);
}

static bool lower_memrefs(tf_host_t *host) {
  return tf_forward_results(host) && tf_place_loops(host) &&
         tf_run_pipeline(host->body, "canonicalize") &&
         tf_place_buffers(host) && tf_host_visit(host, check_host_op);
}

static bool is_exported(MlirOperation op) {
  if (!tf_op_is(op, "func.func") ||
      !mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)).ptr ||
      mlirOperationGetParentOperation(mlirOperationGetParentOperation(op)).ptr)
    return false;
  tf_string_t visibility =
      tf_attribute_string(tf_op_attribute(op, "sym_visibility"));
  return !visibility.data || tf_string_equals(visibility, "public");
}

/// All functions share one library, and so one target.
static bool find_target(compiler_t *compiler, MlirOperation function) {
  tf_targets_t targets;
  if (!tf_find_targets(&compiler->pass, function, &targets))
    return false;
  if (targets.count != 1)
    return tf_emit_no_target(function);
  const tf_target_t *target = targets.at[0],
                    *earlier = compiler->artifact.target;
  if (earlier && earlier != target)
    return tf_emit_error(
        function, "a library has one target, and this function has another");
  compiler->artifact.target = target;
  const tf_arch_t *arch = target->arch;
  if (arch->lacks_compiler)
    return tf_emit_error(function, "LLVM 22 cannot compile kernels for %s",
                         arch->name);
  return (!arch->is_generic && !arch->is_vulkan &&
          (arch->vendor == TF_NVIDIA || arch->vendor == TF_AMD)) ||
         tf_emit_error(
             function,
             "libraries run through CUDA or HIP on one chip, which %s is not",
             arch->name);
}

typedef struct survey {
  bool has_calls;
  MlirOperation opaque;
} survey_t;

static MlirWalkResult survey_op(MlirOperation op, void *data) {
  survey_t *survey = data;
  survey->has_calls |= tf_op_is(op, "func.call");
  if (mlirOperationGetNumRegions(op) &&
      mlirTypeIDIsNull(mlirOperationGetTypeID(op)))
    survey->opaque = op;
  return MlirWalkResultAdvance;
}

/// Upstream's inliner crashes on a region of an op that it does not know.
static bool inline_calls(MlirOperation module) {
  survey_t survey = {0};
  mlirOperationWalk(module, survey_op, &survey, MlirWalkPreOrder);
  if (survey.has_calls && survey.opaque.ptr)
    return tf_emit_not_placed(survey.opaque,
                              "its dialect is unknown, so the module's calls "
                              "must be inlined before it is exported");
  return !survey.has_calls || tf_run_pipeline(module, INLINE);
}

/// What is neither host code nor used by it goes.
static void drop_the_rest(MlirOperation module) {
  MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0));
  for (MlirOperation op = mlirBlockGetFirstOperation(block), next; op.ptr;
       op = next) {
    next = mlirOperationGetNextInBlock(op);
    tf_string_t name = tf_attribute_string(tf_op_attribute(op, "sym_name"));
    if (!name.data || (!tf_string_drop_prefix(&name, "tilefit.") &&
                       !tf_string_drop_prefix(&name, "tf_call_")))
      mlirOperationDestroy(op);
  }
}

static bool lower_each(compiler_t *compiler, tf_op_list_t functions,
                       const char *what, bool (*lower)(tf_host_t *host)) {
  for (size_t i = 0; i < functions.count; ++i) {
    tf_artifact_show_progress(&compiler->artifact, "%s function %zu of %zu",
                              what, i + 1, functions.count);
    if (!find_target(compiler, functions.at[i]) ||
        !lower(&(tf_host_t){&compiler->artifact, &compiler->pass,
                            .body = functions.at[i]}))
      return false;
  }
  return true;
}

static bool compile_functions(compiler_t *compiler, MlirOperation module) {
  tf_op_list_t functions = {0};
  bool has_succeeded =
      inline_calls(module) && tf_list_ops(module, is_exported, &functions) &&
      (functions.count ||
       tf_emit_error(module, "the module has no public function")) &&
      lower_each(compiler, functions, "placing the matrix work of",
                 lower_tensors) &&
      tf_bufferize_all(module) &&
      lower_each(compiler, functions, "placing the rest of", lower_memrefs) &&
      (!compiler->artifact.is_out_of_memory ||
       tf_emit_error(module, "out of memory"));
  free(functions.at);
  if (has_succeeded)
    drop_the_rest(module);
  return has_succeeded && tf_run_pipeline(module, TO_LLVM);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

static void name_kernel(const tf_artifact_t *artifact, int64_t number) {
  MlirOperation module = artifact->kernels[number].op;
  tf_text_t text = TF_TEXT(TF_SHORT_TEXT);
  tf_artifact_name_kernel(artifact, number, &text);
  MlirAttribute name =
      tf_string_attribute(mlirOperationGetContext(module), text.data);
  MlirSymbolTable symbols = mlirSymbolTableCreate(module);
  mlirOperationSetAttributeByName(
      mlirSymbolTableLookup(symbols, tf_ref(TF_KERNEL_NAME)),
      tf_ref("sym_name"), name);
  mlirSymbolTableDestroy(symbols);
  mlirOperationSetAttributeByName(module, tf_ref("sym_name"), name);
}

/// In batches, between which progress can be shown.
static bool compile_kernels(compiler_t *compiler, const char *format) {
  enum { BATCH = 16 };
  tf_artifact_t *artifact = &compiler->artifact;
  for (int64_t first = 0; first < artifact->kernel_count; first += BATCH) {
    MlirOperation modules[BATCH];
    int64_t count = tf_min(BATCH, artifact->kernel_count - first);
    tf_artifact_show_progress(artifact,
                              "compiling kernel %" PRId64 " of %" PRIu32,
                              first + 1, artifact->kernel_count);
    for (int64_t i = 0; i < count; ++i) {
      name_kernel(artifact, first + i);
      modules[i] = artifact->kernels[first + i].op;
      if (!tf_expand_math(modules[i]))
        return false;
    }
    if (!tf_compile_modules(modules, (size_t)count, format))
      return false;
    for (int64_t i = 0; i < count; ++i)
      artifact->kernels[first + i].op = modules[i];
  }
  return true;
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

static void write_to_file(const char *text, size_t length, void *file) {
  fwrite(text, 1, length, file);
}

static bool write_files(const tf_artifact_t *artifact, const char *stem) {
  tf_text_t object = TF_TEXT(FILENAME_MAX), header = TF_TEXT(FILENAME_MAX);
  tf_text_add(&object, "%s.o", stem);
  tf_text_add(&header, "%s.h", stem);
  if (!tf_artifact_write_object(artifact, object.data))
    return false;
  tilefit_error_t error;
  FILE *draft = tmpfile();
  if (draft)
    tf_artifact_print_header(artifact,
                             (tilefit_printer_t){write_to_file, draft});
  tilefit_status_t status =
      draft ? tf_write_whole_file(draft, header.data, &error)
            : tf_system_error("cannot make a temporary file", &error);
  if (draft)
    fclose(draft);
  return status == TILEFIT_OK ||
         tf_emit_error(artifact->module, "%s", error.message);
}

static bool compile(compiler_t *compiler, const char *const *values) {
  tf_artifact_t *artifact = &compiler->artifact;
  const char *format = values[TF_SET_FORMAT];
  if (!tf_check_format(artifact->module, format) ||
      !compile_functions(compiler, artifact->module))
    return false;
  // CUDA's driver compiles PTX itself. HIP takes only machine code.
  if (!format)
    format = artifact->target->arch->vendor == TF_AMD ? "bin" : "isa";
  if (!compile_kernels(compiler, format) ||
      (values[OUTPUT] && !write_files(artifact, values[OUTPUT])))
    return false;
  MlirBlock body =
      mlirRegionGetFirstBlock(mlirOperationGetRegion(artifact->module, 0));
  for (int64_t i = 0; i < artifact->kernel_count; ++i)
    mlirBlockAppendOwnedOperation(body, artifact->kernels[i].op);
  return true;
}

static bool run(MlirOperation root, const char *const *values) {
  compiler_t compiler = {
      .artifact = {.module = root,
                   .shows_progress = values[PROGRESS] != NULL,
                   .last_shown = time(NULL)}};
  const char *backend = values[TF_SET_BACKEND], *settings[TF_SETTING_COUNT];
  if (backend && !tf_string_matches_any(tf_string(backend), "generic codegen"))
    return tf_emit_error(
        root,
        "libraries hold the kernels of the backend codegen, not of '%.*s'",
        TF_QUOTE(tf_string(backend)));
  memcpy((void *)settings, (const void *)values, sizeof settings);
  settings[TF_SET_BACKEND] = tf_codegen_backend.name;
  settings[TF_SET_FUSE_ATTENTION] = "true";
  if (!tf_require_module(root) ||
      !tf_pass_state_begin(root, settings, TF_SETTING_COUNT, &compiler.pass))
    return false;
  bool has_succeeded = compile(&compiler, values);
  tf_artifact_destroy(&compiler.artifact);
  tf_pass_state_end(&compiler.pass);
  return has_succeeded;
}

const tf_pass_t tf_compile_pass = {
    .name = "tilefit-compile",
    .summary = "Compile each public function to kernels, and host code that "
               "launches them",
    .options = tf_pass_options,
    .option_count = TF_SETTING_COUNT,
    .own_options = own_options,
    .own_option_count = TF_COUNT_OF(own_options),
    .add_dialects = add_dialects,
    .run = run};
