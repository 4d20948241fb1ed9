//===- Kernel.c - A kernel's module and arguments -------------------------===//

#include "MLIR/Emit/Kernel.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/AMD.h"
#include "mlir-c/Dialect/LLVM.h"

#include <inttypes.h>
#include <stdlib.h>

#define SHARED_NAME "tiles"

/// The period of wgmma's widest swizzle.
enum { SHARED_ALIGNMENT = TF_LINE_BYTES * TF_MATRIX_ROWS };

/// Kernels ask for the oldest PTX that will do, so that old drivers load them.
/// Source: ptxas 13.0, which names the version that an instruction requires.
static int ptx_version_of_instruction(const tf_instruction_t *instruction) {
  enum { MIXED_SIGNS = 84, FIRST_FP8 = 84, ALL_FP8 = 87, FIRST_FP8_K = 32 };
  if (!instruction->form)
    return 0;
  bool is_fp8 = instruction->a == TF_F8E4M3FN || instruction->a == TF_F8E5M2;
  if (instruction->form->family->inputs != TF_IN_REGISTERS)
    return !is_fp8 && instruction->a != instruction->b ? MIXED_SIGNS : 0;
  if (!is_fp8)
    return 0;
  bool is_first = instruction->k == FIRST_FP8_K &&
                  instruction->form->acc == TF_F32 &&
                  !tf_form_has(instruction->form, TF_BYTE_CONTAINERS);
  return is_first ? FIRST_FP8 : ALL_FP8;
}

static int ptx_version_of(const tf_plan_t *plan) {
  enum { ST_ASYNC = 81 };
  return (int)tf_max(ptx_version_of_instruction(&plan->instruction),
                     tf_codegen_inbox_bytes(plan) ? ST_ASYNC : 0);
}

static void add_target(MlirOperationState *state, const tf_env_t *env,
                       const tf_plan_t *plan) {
  enum { WAVE64 = 64 };
  const tf_arch_t *arch = env->target->arch;
  if (arch->vendor == TF_NVIDIA)
    tf_op_add_attributes(
        state,
        "targets = [#nvvm.target<O = 3, chip = \"%s\", features = \"+ptx%d\">]",
        arch->name, (int)tf_max(arch->ptx_version, ptx_version_of(plan)));
  else
    tf_op_add_attributes(state,
                         "targets = [#rocdl.target<O = 3, chip = \"%s\", %s>]",
                         arch->name,
                         tf_plan_warp_size(env, plan) == WAVE64
                             ? "features = \"+wavefrontsize64\""
                             : "flags = {no_wave64}");
}

/// An external array of no length is how LLVM spells dynamic shared memory.
/// gpu.dynamic_shared_memory would become one static byte in PTX.
static void declare_shared_memory(tf_builder_t *b) {
  MlirOperationState state = tf_op_state(b, "llvm.mlir.global", TF_NO_VALUES);
  MlirRegion initializer = mlirRegionCreate();
  mlirOperationStateAddOwnedRegions(&state, 1, &initializer);
  tf_op_add_attributes(
      &state,
      "sym_name = \"" SHARED_NAME "\", global_type = !llvm.array<0 x i8>, "
      "linkage = #llvm.linkage<external>, addr_space = 3 : i32, "
      "alignment = %d",
      SHARED_ALIGNMENT);
  tf_op_insert(b, &state);
}

/// Only an llvm.func can take a tensor map by value.
static bool is_llvm_function(const tf_kernel_t *kernel) {
  return tf_plan_copies_by_tma(kernel->plan);
}

/// Moves the builder into the function. It gets its type at the end.
static void define_function(tf_kernel_t *kernel) {
  tf_builder_t *b = &kernel->builder;
  const tf_launch_t *launch = kernel->launch;
  bool is_llvm = is_llvm_function(kernel);
  MlirOperationState state =
      tf_op_state(b, is_llvm ? "llvm.func" : "gpu.func", TF_NO_VALUES);
  MlirBlock body = tf_op_add_region(&state);
  tf_op_add_attributes(&state,
                       "sym_name = \"" TF_KERNEL_NAME "\", gpu.kernel, "
                       "%s = array<i32: %" PRId64 ", 1, 1>",
                       is_llvm ? "nvvm.kernel, nvvm.reqntid"
                               : "known_block_size",
                       launch->threads);
  // Without this ptxas may hold back registers for more blocks, and spill.
  // setmaxnreg counts from the registers that it gives.
  if (kernel->env->target->arch->vendor == TF_NVIDIA)
    tf_op_add_attributes(&state, "nvvm.minctasm = 1 : i32");
  if (launch->cluster > 1)
    tf_op_add_attributes(&state,
                         "nvvm.cluster_dim = array<i32: %" PRId64 ", 1, 1>",
                         launch->cluster);
  kernel->function = tf_op_insert(b, &state);
  tf_builder_enter(b, body);
}

static void set_thread(tf_kernel_t *kernel, MlirValue thread) {
  int32_t lanes = tf_plan_warp_size(kernel->env, kernel->plan);
  kernel->thread = thread;
  kernel->warp = tf_div_by(&kernel->builder, thread, lanes);
  kernel->lane = tf_rem_by(&kernel->builder, thread, lanes);
}

tf_kernel_t tf_kernel_open(const tf_builder_t *host, const tf_env_t *env,
                           const tf_plan_t *plan, tf_launch_t *launch) {
  tf_kernel_t kernel = {*host, env, plan, .launch = launch};
  tf_builder_t *b = &kernel.builder;
  MlirOperationState state = tf_op_state(b, "gpu.module", TF_NO_VALUES);
  tf_op_add_attributes(&state, "sym_name = \"tilefit\"");
  add_target(&state, env, plan);
  tf_builder_enter(b, tf_op_add_region(&state));
  launch->module = kernel.module = mlirOperationCreate(&state);
  declare_shared_memory(b);
  define_function(&kernel);

  kernel.shared =
      tf_build_with(b, "llvm.mlir.addressof", tf_pointer_in(b, TF_SHARED_SPACE),
                    TF_NO_VALUES, "global_name = @" SHARED_NAME);
  // The plan of a kernel that does not multiply has no block.
  if (plan->tile.block[TF_M])
    kernel.thrift = tf_plan_registers(env, plan).thrift;
  set_thread(&kernel, tf_index_along_x(b, "gpu.thread_id"));
  // The shuffle tells ptxas that all lanes agree, so that wgmma's descriptors
  // and TMA's addresses stay in uniform registers.
  if (tf_plan_has_async_matrix(plan)) {
    MlirValue all = tf_constant(b, b->i32, -1),
              first = tf_constant(b, b->i32, 0);
    MlirValue last = tf_constant(b, b->i32, tf_plan_warp_size(env, plan) - 1);
    kernel.warp = tf_build_with(b, "nvvm.shfl.sync", b->i32,
                                TF_VALUES(all, kernel.warp, first, last),
                                "kind = #nvvm<shfl_kind idx>");
  }
  return kernel;
}

tf_indices_t tf_kernel_renew_indices(tf_kernel_t *kernel) {
  tf_indices_t old = {kernel->thread, kernel->warp, kernel->lane};
  if (!kernel->thrift.recomputes_addresses)
    return old;
  tf_builder_t *b = &kernel->builder;
  MlirValue thread =
      kernel->env->target->arch->vendor == TF_AMD
          ? tf_amdgpu_pin(b, tf_index_along_x(b, "gpu.thread_id"))
          : tf_build_with(b, "llvm.inline_asm", b->i32, TF_NO_VALUES,
                          "asm_string = \"mov.u32 $0, %%tid.x;\", "
                          "constraints = \"=r\", has_side_effects");
  // The remainder tells the compiler again which bits are zero.
  int64_t bound = 1;
  while (bound < tf_plan_all_threads(kernel->env, kernel->plan))
    bound *= 2;
  set_thread(kernel, tf_rem_by(b, thread, bound));
  // Such a warp's index is in a uniform register, and may count within a role.
  if (tf_plan_has_async_matrix(kernel->plan))
    kernel->warp = old.warp;
  return old;
}

void tf_kernel_restore_indices(tf_kernel_t *kernel, tf_indices_t old) {
  kernel->thread = old.thread;
  kernel->warp = old.warp;
  kernel->lane = old.lane;
}

tf_deal_t tf_begin_deal(tf_kernel_t *kernel, MlirValue count) {
  tf_builder_t *b = &kernel->builder;
  int64_t threads = tf_plan_threads(kernel->env, kernel->plan);
  tf_deal_t deal = {.rounds = tf_begin_for(b, tf_ceil_div_by(b, count, threads),
                                           TF_NO_VALUES)};
  deal.item =
      tf_add(b, kernel->thread, tf_mul_by(b, deal.rounds.counter, threads));
  deal.exists = tf_begin_if(b, tf_is_less(b, deal.item, count));
  return deal;
}

void tf_end_deal(tf_kernel_t *kernel, tf_deal_t deal) {
  tf_end_if(&kernel->builder, deal.exists);
  tf_end_for(&kernel->builder, deal.rounds, TF_NO_VALUES);
}

MlirValue tf_kernel_buffer(tf_kernel_t *kernel, int32_t index) {
  int64_t start = 0;
  for (int32_t i = 0; i < index; ++i)
    start += tf_buffer_total(&kernel->plan->buffers[i]);
  return tf_pointer_add_by(&kernel->builder, kernel->shared, start);
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

static MlirBlock body_of(const tf_kernel_t *kernel) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(kernel->function, 0));
}

static MlirValue argument_for(tf_kernel_t *kernel, MlirValue value) {
  tf_launch_t *launch = kernel->launch;
  for (int32_t i = 0; i < launch->argument_count; ++i)
    if (mlirValueEqual(launch->arguments[i], value))
      return mlirBlockGetArgument(body_of(kernel), launch->map_count + i);
  if (launch->argument_count == TF_MAX_ARGUMENTS)
    kernel->has_too_many_arguments = true;
  else
    launch->arguments[launch->argument_count++] = value;
  return mlirBlockAddArgument(body_of(kernel), mlirValueGetType(value),
                              kernel->builder.location);
}

MlirValue tf_kernel_capture(tf_kernel_t *kernel, MlirValue value) {
  tf_builder_t *b = &kernel->builder;
  if (mlirValueIsNull(value))
    return value;
  MlirOperation op = tf_defining_op(value);
  if (tf_op_is(op, "arith.constant"))
    return tf_constant_of(b, tf_op_attribute(op, "value"));
  if (tf_known_value(value) != TF_DYNAMIC)
    return tf_constant(b, mlirValueGetType(value), tf_known_value(value));
  // What the host knows of the value's factors is repeated in the kernel.
  MlirValue argument = argument_for(kernel, value);
  int64_t factor = tf_known_factor(value);
  return factor > 1 ? tf_mul_by(b, tf_div_by(b, argument, factor), factor)
                    : argument;
}

tf_iteration_t tf_kernel_capture_loops(tf_kernel_t *kernel,
                                       const tf_iteration_t *loops) {
  tf_iteration_t own = *loops;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    own.sizes[loop] = tf_kernel_capture(kernel, loops->sizes[loop]);
  return own;
}

tf_array_t tf_kernel_capture_array(tf_kernel_t *kernel,
                                   const tf_array_t *array) {
  tf_builder_t *b = &kernel->builder;
  tf_array_t own = *array;
  if (mlirValueIsNull(array->address))
    return own;
  own.address =
      tf_build(b, "llvm.addrspacecast", tf_pointer_in(b, TF_GLOBAL_SPACE),
               TF_VALUES(tf_kernel_capture(kernel, array->address)));
  for (int32_t loop = 0; loop < TF_MAX_LOOPS; ++loop)
    own.strides[loop] = tf_kernel_capture(kernel, array->strides[loop]);
  for (int32_t d = 0; d < own.im2col.count; ++d) {
    tf_image_dim_t *dim = &own.im2col.dims[d];
    dim->positions = tf_kernel_capture(kernel, dim->positions);
    dim->size = tf_kernel_capture(kernel, dim->size);
    dim->stride = tf_kernel_capture(kernel, dim->stride);
  }
  return own;
}

MlirValue tf_kernel_capture_map(tf_kernel_t *kernel,
                                const tf_tensor_map_t *map) {
  tf_builder_t *b = &kernel->builder;
  tf_launch_t *launch = kernel->launch;
  launch->maps[launch->map_count] = *map;
  return mlirBlockInsertArgument(body_of(kernel), launch->map_count++,
                                 tf_pointer_in(b, TF_GENERIC_SPACE),
                                 b->location);
}

/// Gives the function the type of its block's arguments.
static void sign_function(const tf_kernel_t *kernel) {
  MlirContext context = kernel->builder.context;
  MlirType types[TF_MAX_TENSOR_MAPS + TF_MAX_ARGUMENTS];
  MlirAttribute attributes[TF_COUNT_OF(types)];
  intptr_t count = mlirBlockGetNumArguments(body_of(kernel));
  for (intptr_t i = 0; i < count; ++i)
    types[i] = mlirValueGetType(mlirBlockGetArgument(body_of(kernel), i));
  MlirType type = mlirFunctionTypeGet(context, count, types, 0, NULL);
  if (is_llvm_function(kernel)) {
    type = mlirLLVMFunctionTypeGet(mlirLLVMVoidTypeGet(context), count, types,
                                   /*isVarArg=*/false);
    for (intptr_t i = 0; i < count; ++i)
      attributes[i] = mlirAttributeParseGet(
          context, tf_ref(i < kernel->launch->map_count
                              ? "{llvm.byval = !llvm.array<16 x i64>, "
                                "llvm.align = 64, nvvm.grid_constant}"
                              : "{}"));
    mlirOperationSetAttributeByName(
        kernel->function, tf_ref("arg_attrs"),
        mlirArrayAttrGet(context, count, attributes));
  }
  mlirOperationSetAttributeByName(kernel->function, tf_ref("function_type"),
                                  mlirTypeAttrGet(type));
}

//===----------------------------------------------------------------------===//
// The body
//===----------------------------------------------------------------------===//

bool tf_kernel_starts_early(const tf_kernel_t *kernel) {
  // Both came with sm_90.
  return kernel->launch && kernel->env->target->arch->vendor == TF_NVIDIA &&
         tf_target_has_clusters(kernel->env->target);
}

void tf_kernel_only_await_previous(tf_kernel_t *kernel) {
  if (!tf_kernel_starts_early(kernel))
    return;
  kernel->launch->starts_early = true;
  tf_ptx(&kernel->builder, TF_NO_VALUES, "griddepcontrol.wait;");
}

void tf_kernel_admit_next(tf_kernel_t *kernel) {
  if (tf_kernel_starts_early(kernel))
    tf_ptx(&kernel->builder, TF_NO_VALUES, "griddepcontrol.launch_dependents;");
}

void tf_kernel_await_previous(tf_kernel_t *kernel) {
  tf_kernel_only_await_previous(kernel);
  tf_kernel_admit_next(kernel);
}

typedef struct tf_allocation {
  struct tf_allocation *next;
  MlirValue values[];
} allocation_t;

tf_values_t tf_kernel_allocate(tf_kernel_t *kernel, int64_t count) {
  allocation_t *first = calloc(1, sizeof *first + count * sizeof(MlirValue));
  kernel->is_out_of_memory |= !first;
  if (!first)
    return TF_NO_VALUES;
  first->next = kernel->allocations;
  kernel->allocations = first;
  return (tf_values_t){first->values, count};
}

tilefit_status_t tf_kernel_end(tf_kernel_t *kernel,
                               tilefit_error_t *out_error) {
  for (allocation_t *first; (first = kernel->allocations); free(first))
    kernel->allocations = first->next;
  tf_build(&kernel->builder,
           is_llvm_function(kernel) ? "llvm.return" : "gpu.return",
           TF_NO_RESULT, TF_NO_VALUES);
  if (!kernel->is_out_of_memory && !kernel->has_too_many_arguments) {
    sign_function(kernel);
    return TILEFIT_OK;
  }
  mlirOperationDestroy(kernel->module);
  if (kernel->is_out_of_memory)
    return TF_NO_MEMORY(out_error);
  return TF_UNSUPPORTED(out_error, "its kernel would take over %d arguments",
                        TF_MAX_ARGUMENTS);
}
