//===- PlaceMatmul.c - A product, with all that fuses into it -------------===//

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Compile/Constants.h"
#include "MLIR/Compile/Multiply.h"
#include "MLIR/Compile/Quantized.h"
#include "MLIR/Passes/Overlap.h"
#include "MLIR/Passes/Producers.h"
#include "Search/Narrowing.h"

enum {
  MAX_ARRAYS = TF_INPUT_COUNT * (1 + TF_MAX_DECODING_TERMS) + 2 +
               TF_MAX_EPILOGUE_OPERANDS
};

typedef struct placer {
  tf_host_t *host;
  const tf_work_t *work;
  tf_structured_t op;
  tf_query_t query;
  tf_matmul_t matmul;
  /// Every array of `matmul`: A, B and the result first.
  tf_array_t *arrays[MAX_ARRAYS];
  int32_t array_count;
  /// An input is decoded, and the op's own operands may be anything.
  bool is_quantized;
} placer_t;

static bool is_on_memrefs(const placer_t *placer) {
  return mlirOperationGetNumResults(placer->op.op) == 0;
}

/// Whether tf_host_read_quantized reads the input.
static bool has_terms(const placer_t *placer, tilefit_operand_t input) {
  const tf_env_t *env = &placer->query.env;
  return placer->is_quantized &&
         (tf_env_decodes(env, input) || env->scaling == TF_SCALED_ON_SUM ||
          !tf_source_is_as_stored(
              tf_work_source(placer->work, &env->problem, input)));
}

static tf_element_t own_operand(const placer_t *placer, intptr_t operand) {
  return (tf_element_t){.value =
                            mlirOperationGetOperand(placer->op.op, operand),
                        .map = tf_structured_map(&placer->op, operand)};
}

//===----------------------------------------------------------------------===//
// The loops
//===----------------------------------------------------------------------===//

/// Whether every array steps along `outer` as it would past the end of `inner`.
static bool continues(const placer_t *placer, int32_t outer, int32_t inner) {
  int64_t size = tf_known_value(placer->matmul.loops.sizes[inner]);
  for (int32_t i = 0; i < placer->array_count; ++i) {
    const MlirValue *strides = placer->arrays[i]->strides;
    if (!strides[outer].ptr && !strides[inner].ptr)
      continue;
    if (!strides[outer].ptr || !strides[inner].ptr || size == TF_DYNAMIC ||
        tf_known_value(strides[inner]) == TF_DYNAMIC ||
        tf_known_value(strides[outer]) != tf_known_value(strides[inner]) * size)
      return false;
  }
  return true;
}

static void drop_loop(placer_t *placer, int32_t loop) {
  placer->matmul.loops.sizes[loop] = tf_host_word(placer->host, 1);
  for (int32_t i = 0; i < placer->array_count; ++i)
    placer->arrays[i]->strides[loop] = TF_NO_VALUE;
}

static bool is_unit(const placer_t *placer, int32_t loop) {
  return tf_known_value(placer->matmul.loops.sizes[loop]) == 1;
}

/// Makes one loop of any two that every array takes as one. So a batch of
/// products with the same B becomes one tall product.
static void join_loops(placer_t *placer) {
  tf_iteration_t *loops = &placer->matmul.loops;
  for (bool has_joined = true; has_joined;) {
    has_joined = false;
    for (int32_t inner = 0; inner < loops->count; ++inner)
      for (int32_t outer = 0; outer < loops->count; ++outer) {
        bool is_sum = placer->work->loops.roles[inner] == TF_K;
        if (outer == inner || is_unit(placer, outer) ||
            is_unit(placer, inner) ||
            is_sum != (placer->work->loops.roles[outer] == TF_K) ||
            !continues(placer, outer, inner))
          continue;
        loops->sizes[inner] = tf_mul(&placer->host->builder,
                                     loops->sizes[inner], loops->sizes[outer]);
        drop_loop(placer, outer);
        has_joined = true;
      }
  }
}

/// The last loop of each role is tiled. Returns false if two are summed.
static bool choose_tiled(placer_t *placer) {
  tf_iteration_t *loops = &placer->matmul.loops;
  int32_t sums = 0;
  for (int32_t loop = 0; loop < loops->count; ++loop) {
    int role = placer->work->loops.roles[loop];
    sums += role == TF_K && !is_unit(placer, loop);
    if (role < TF_DIM_COUNT &&
        (loops->tiled[role] == TF_NO_LOOP || !is_unit(placer, loop)))
      loops->tiled[role] = loop;
  }
  return sums <= 1;
}

/// Leaves out the loops that are neither tiled nor repeat anything.
static void compact(placer_t *placer) {
  tf_iteration_t *loops = &placer->matmul.loops, old = *loops;
  loops->count = 0;
  for (int32_t loop = 0; loop < old.count; ++loop) {
    if (tf_known_value(old.sizes[loop]) == 1 && !tf_is_tiled(&old, loop))
      continue;
    for (int dim = 0; dim < TF_DIM_COUNT; ++dim)
      if (old.tiled[dim] == loop)
        loops->tiled[dim] = loops->count;
    for (int32_t i = 0; i < placer->array_count; ++i)
      placer->arrays[i]->strides[loops->count] =
          placer->arrays[i]->strides[loop];
    loops->sizes[loops->count++] = old.sizes[loop];
  }
  for (int32_t i = 0; i < placer->array_count; ++i)
    for (int32_t loop = loops->count; loop < old.count; ++loop)
      placer->arrays[i]->strides[loop] = TF_NO_VALUE;
}

/// Gives A, B or the result a stride along both of its dimensions, and tells
/// the problem which one it lies along.
static void settle_matrix(placer_t *placer, tilefit_operand_t operand) {
  tf_host_t *host = placer->host;
  const tf_iteration_t *loops = &placer->matmul.loops;
  MlirValue *strides = placer->arrays[operand]->strides;
  int32_t along[2];
  bool is_contiguous[2];
  TF_FOR_EACH_AXIS (axis) {
    along[axis] = loops->tiled[tf_dim_of(operand, axis)];
    is_contiguous[axis] =
        tf_array_has_loop(placer->arrays[operand], along[axis]) &&
        !is_unit(placer, along[axis]) &&
        tf_known_value(strides[along[axis]]) == 1;
  }
  tf_operand_t *described = &placer->query.env.problem.operands[operand];
  if (is_contiguous[TF_ROW] || is_contiguous[TF_COLUMN])
    described->is_column_major = !is_contiguous[TF_COLUMN];
  int major = described->is_column_major ? TF_ROW : TF_COLUMN;
  TF_FOR_EACH_AXIS (axis) {
    if (along[axis] == TF_NO_LOOP || strides[along[axis]].ptr)
      continue;
    strides[along[axis]] =
        !is_unit(placer, along[axis]) ? tf_host_word(host, 0)
        : axis == major
            ? tf_host_word(host, 1)
            : tf_size_along(&host->builder, loops, tf_dim_of(operand, major));
  }
}

static void settle_problem(placer_t *placer) {
  const tf_iteration_t *loops = &placer->matmul.loops;
  tf_problem_t *problem = &placer->query.env.problem;
  problem->batch = 1;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (!tf_is_tiled(loops, loop))
      problem->batch =
          tf_size_product(problem->batch, tf_known_value(loops->sizes[loop]));
  for (int dim = 0; dim < TF_DIM_COUNT; ++dim)
    problem->size[dim] =
        tf_known_value(tf_size_along(&placer->host->builder, loops, dim));
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
    settle_matrix(placer, operand);
  tf_type_t stored = tf_type_of(placer->matmul.epilogue.result.element);
  if (stored != TF_NO_TYPE)
    problem->result.type = stored;
  tf_env_prepare(&placer->query.env);
}

//===----------------------------------------------------------------------===//
// The operands
//===----------------------------------------------------------------------===//

/// Whether the kernel can get the problem's input from such elements.
static bool can_supply(const placer_t *placer, tilefit_operand_t input,
                       tf_element_t element) {
  tf_type_t wanted = placer->query.env.problem.operands[input].type,
            stored =
                element.value.ptr ? tf_value_type(element.value) : TF_NO_TYPE;
  return stored != TF_NO_TYPE &&
         tf_type_is_integer(stored) == tf_type_is_integer(wanted) &&
         (!tf_type_is_integer(stored) ||
          tf_type_bits(stored) == tf_type_bits(wanted));
}

/// Whether the input's summed loops are one run of memory, in their own order.
static bool sums_in_order(const placer_t *placer, const tf_array_t *array) {
  const tf_loops_t *loops = &placer->work->loops;
  int32_t inner = TF_NO_LOOP;
  for (int32_t loop = loops->count; loop-- > 0;) {
    if (loops->roles[loop] != TF_K || loops->extents[loop] == 1)
      continue;
    if (inner != TF_NO_LOOP &&
        (!array->strides[loop].ptr || !array->strides[inner].ptr ||
         tf_known_value(array->strides[loop]) !=
             tf_size_product(tf_known_value(array->strides[inner]),
                             loops->extents[inner])))
      return false;
    inner = loop;
  }
  return true;
}

static bool gather(placer_t *placer, tf_element_t element,
                   tf_array_t *out_array) {
  const tf_loops_t *loops = &placer->work->loops;
  tf_loop_set_t sums = tf_loops_of_role(loops, TF_K);
  const tf_loop_set_t sets[] = {
      tf_element_variation(loops, element).loops & ~sums, sums};
  int32_t order[TF_MAX_LOOPS], count = 0;
  for (size_t i = 0; i < TF_COUNT_OF(sets); ++i)
    for (int32_t loop = 0; loop < loops->count; ++loop)
      if (sets[i] & TF_LOOP_BIT(loop))
        order[count++] = loop;
  return tf_host_gather(placer->host, &placer->matmul.loops, element, order,
                        count, out_array);
}

/// A buffer may have been written since it was extended, and then the narrow
/// type would round it.
static tilefit_status_t undo_extensions(const placer_t *placer,
                                        tilefit_operand_t input,
                                        tf_element_t *element,
                                        tilefit_error_t *out_error) {
  tf_type_t wanted = placer->query.env.problem.operands[input].type;
  tf_kernel_input_t found = {element->value, element->map,
                             tf_value_type(element->value)};
  if (tf_type_bits(found.type) == tf_type_bits(wanted) || wanted == TF_TF32)
    return TILEFIT_OK;
  if (tf_undo_extensions(placer->op.op, wanted, &found))
    *element = (tf_element_t){.value = found.memref, .map = found.map};
  else if (!tf_find_narrow_type(placer->op.op, wanted, found).ptr)
    return TF_UNSUPPORTED(out_error,
                          "%c is not known to hold only values of %s",
                          "AB"[input], tf_type_name(wanted));
  return TILEFIT_OK;
}

static bool is_half(const placer_t *placer, tilefit_operand_t input) {
  tf_type_t type = placer->query.env.problem.operands[input].type;
  return type == TF_F16 || type == TF_BF16;
}

/// The f32 that an input was rounded from, if a buffer holds that anyway and no
/// other op wants the rounded tensor. Otherwise no element.
static tf_element_t before_rounding(const placer_t *placer,
                                    tf_element_t input) {
  const tf_loops_t *loops = &placer->work->loops;
  int32_t users = 0;
  for (MlirOpOperand use = mlirValueGetFirstUse(input.value); use.ptr;
       use = mlirOpOperandGetNextUse(use))
    users += !tf_op_is(mlirOpOperandGetOwner(use), "tensor.dim");
  if (is_on_memrefs(placer) || users != 1 ||
      tf_element_resolve(loops, &input) != TF_OPCODE_TRUNCATE ||
      tf_op_attribute(tf_defining_op(input.value), "roundingmode").ptr)
    return (tf_element_t){0};
  tf_element_t wide = tf_element_source(loops, tf_element_operand(input, 0));
  bool is_stored = mlirTypeIsAMemRef(mlirValueGetType(wide.value)) ||
                   tf_op_is(tf_defining_op(wide.value), "arith.constant");
  return is_stored && tf_value_type(wide.value) == TF_F32 ? wide
                                                          : (tf_element_t){0};
}

/// Whether a kernel could round the input as it loads: f32 to 16 bits, from
/// rows of whole vectors.
static bool can_narrow(const placer_t *placer, tilefit_operand_t input) {
  const tf_problem_t *problem = &placer->query.env.problem;
  const tf_iteration_t *loops = &placer->matmul.loops;
  const tf_array_t *array = &placer->matmul.inputs[input];
  int32_t row = loops->tiled[tf_problem_major(problem, input)];
  return mlirTypeIsAF32(array->element) && is_half(placer, input) &&
         tf_array_row_alignment(array, loops, row) == TF_VECTOR_BYTES &&
         tf_is_known_multiple(loops->sizes[row],
                              TF_VECTOR_BYTES / sizeof(float));
}

/// An input that is not narrowed by the GEMM gets a kernel of its own.
static void settle_narrowing(placer_t *placer) {
  tf_env_t env = placer->query.env;
  TF_FOR_EACH_INPUT (input)
    env.problem.operands[input].is_narrowed = can_narrow(placer, input);
  if (!tf_codegen_narrows(&env) || placer->is_quantized ||
      !tf_narrowing_pays(&env, &placer->query.request))
    return;
  tf_env_prepare(&env);
  placer->query.env = env;
}

/// Reads the input from as early in the program as strides can address it.
static tilefit_status_t read_input(placer_t *placer, tilefit_operand_t input,
                                   tilefit_error_t *out_error) {
  const tf_source_t *source =
      tf_work_source(placer->work, &placer->query.env.problem, input);
  tf_element_t own =
      placer->is_quantized ? source->data : own_operand(placer, input);
  if (has_terms(placer, input))
    return tf_host_read_quantized(placer->host, placer->work,
                                  &placer->query.env, input,
                                  &placer->matmul.inputs[input],
                                  &placer->matmul.decodings[input], out_error);
  if (is_on_memrefs(placer) && !mlirValueEqual(source->data.value, own.value))
    TF_TRY(undo_extensions(placer, input, &own, out_error));
  const tf_element_t candidates[] = {
      tf_source_is_as_stored(source) && !is_on_memrefs(placer) ? source->data
                                                               : own,
      own};
  tf_array_t *array = &placer->matmul.inputs[input];
  if (is_half(placer, input) &&
      tf_value_type(candidates[0].value) ==
          placer->query.env.problem.operands[input].type &&
      tf_host_read(placer->host, &placer->work->loops,
                   before_rounding(placer, candidates[0]), array) &&
      sums_in_order(placer, array))
    return TILEFIT_OK;
  for (size_t i = 0; i < TF_COUNT_OF(candidates); ++i)
    if (can_supply(placer, input, candidates[i]) &&
        ((tf_host_read(placer->host, &placer->work->loops, candidates[i],
                       array) &&
          sums_in_order(placer, array)) ||
         gather(placer, candidates[i], array)))
      return TILEFIT_OK;
  return TF_UNSUPPORTED(
      out_error, "no buffer holds %c as %s", "AB"[input],
      tf_type_name(placer->query.env.problem.operands[input].type));
}

/// A quantized input's arrays take all summed loops as the last, so they get
/// their strides along it only once the loops are joined.
static void join_quantized(placer_t *placer) {
  int32_t sum = tf_last_sum(&placer->work->loops);
  tf_array_t *arrays[MAX_ARRAYS];
  MlirValue strides[MAX_ARRAYS];
  int32_t count = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_decoding_t *decoding = &placer->matmul.decodings[input];
    if (has_terms(placer, input))
      arrays[count++] = &placer->matmul.inputs[input];
    for (int32_t i = 0; i < decoding->count; ++i)
      arrays[count++] = placer->arrays[placer->array_count++] =
          &decoding->terms[i].array;
  }
  for (int32_t i = 0; i < count; ++i) {
    strides[i] = arrays[i]->strides[sum];
    arrays[i]->strides[sum] = TF_NO_VALUE;
  }
  join_loops(placer);
  for (int32_t loop = 0; loop < placer->work->loops.count; ++loop)
    if (placer->work->loops.roles[loop] == TF_K && !is_unit(placer, loop))
      for (int32_t i = 0; i < count; ++i)
        arrays[i]->strides[loop] = strides[i];
}

static tilefit_status_t launch(placer_t *placer, tilefit_error_t *out_error) {
  tf_host_t *host = placer->host;
  tf_matmul_t *matmul = &placer->matmul;
  tf_epilogue_t *epilogue = &matmul->epilogue;
  TF_FOR_EACH_INPUT (input) {
    TF_TRY(read_input(placer, input, out_error));
    placer->arrays[placer->array_count++] = &matmul->inputs[input];
  }
  placer->arrays[placer->array_count++] = &epilogue->result;
  placer->arrays[placer->array_count++] = &epilogue->initial;
  for (int32_t i = 0; i < epilogue->operand_count; ++i)
    placer->arrays[placer->array_count++] = &epilogue->operands[i];
  (placer->is_quantized ? join_quantized : join_loops)(placer);
  if (!choose_tiled(placer))
    return TF_UNSUPPORTED(out_error,
                          "it sums over several loops of dynamic size");
  compact(placer);
  settle_problem(placer);
  settle_narrowing(placer);
  return tf_host_multiply(host, placer->op.op, &placer->query, matmul, "matmul",
                          out_error);
}

static tilefit_status_t place_on_tensors(placer_t *placer,
                                         tilefit_error_t *out_error) {
  tf_host_t *host = placer->host;
  tf_chain_t chain;
  tf_chain_find(placer->work->result.value, placer->work->result.map, &chain);
  tf_host_before(
      host, mlirOperationGetNextInBlock(tf_defining_op(chain.result.tensor)))
      ->location = mlirOperationGetLocation(placer->op.op);
  MlirValue result = tf_chain_bind(host, &chain, &placer->matmul.loops,
                                   &placer->matmul.epilogue);
  tf_host_read_initial(host, placer->work, &placer->matmul.epilogue);
  tilefit_status_t status = launch(placer, out_error);
  if (status == TILEFIT_OK)
    tf_chain_replace(host, &chain, result);
  tf_chain_destroy(&chain);
  return status;
}

/// A fill of C with a constant, just before `op`. Otherwise a null op.
static MlirOperation find_fill(MlirOperation op, MlirAttribute *out_constant) {
  MlirOperation fill = tf_previous_access(op);
  MlirValue value = tf_filled_with(fill);
  if (!value.ptr || !tf_op_is(tf_defining_op(value), "arith.constant") ||
      !mlirValueEqual(
          mlirOperationGetOperand(fill, mlirOperationGetNumOperands(fill) - 1),
          mlirOperationGetOperand(op, TILEFIT_OPERAND_ACC)))
    return (MlirOperation){NULL};
  *out_constant = tf_op_attribute(tf_defining_op(value), "value");
  return fill;
}

/// Has the ops from `op` to `last` store only what the last of them does.
static tilefit_status_t launch_chain(placer_t *placer, const tf_chain_t *chain,
                                     MlirOperation last,
                                     tilefit_error_t *out_error) {
  tf_host_t *host = placer->host;
  tf_epilogue_t *epilogue = &placer->matmul.epilogue;
  MlirOperation op = placer->op.op, fill = find_fill(op, &epilogue->fill);
  tf_element_t c = own_operand(placer, TILEFIT_OPERAND_ACC);
  tf_host_before(host, last)->location = mlirOperationGetLocation(op);
  if (!tf_host_read(host, &placer->work->loops, c, &epilogue->result))
    return TF_UNSUPPORTED(out_error, "C is no strided memref");
  tf_array_t initial = epilogue->result;
  if (!mlirOperationEqual(last, op))
    tf_chain_bind(host, chain, &placer->matmul.loops, epilogue);
  // The kernel knows by the address that it updates C in place.
  if (!fill.ptr)
    epilogue->initial = !chain || mlirValueEqual(chain->result.tensor, c.value)
                            ? epilogue->result
                            : initial;
  TF_TRY(launch(placer, out_error));
  if (fill.ptr)
    mlirOperationDestroy(fill);
  return TILEFIT_OK;
}

static tilefit_status_t place_on_memrefs(placer_t *placer,
                                         tilefit_error_t *out_error) {
  MlirOperation op = placer->op.op, last = op;
  MlirValue c = mlirOperationGetOperand(op, TILEFIT_OPERAND_ACC);
  if (tf_shows_self_overlap((tf_op_list_t){0}, c))
    return TF_INVALID(out_error, "C overlaps itself");
  TF_FOR_EACH_INPUT (input)
    if (tf_shows_overlap((tf_op_list_t){0}, mlirOperationGetOperand(op, input),
                         c))
      return TF_INVALID(out_error, "C may overlap %c", "AB"[input]);
  tf_chain_t chain;
  bool is_dense =
      mlirTypeEqual(mlirValueGetType(c), tf_dense_memref(mlirValueGetType(c)));
  if (is_dense)
    last = tf_chain_find_on_memrefs(&placer->op, &chain);
  // The launches come between the chain's ops, so these are marked first.
  MlirAttribute mark = mlirUnitAttrGet(placer->host->builder.context);
  for (MlirOperation it = last; !mlirOperationEqual(it, op);
       it = tf_previous_access(it))
    tf_op_put(it, TF_FUSED_ATTRIBUTE, mark);
  tilefit_status_t status =
      launch_chain(placer, is_dense ? &chain : NULL, last, out_error);
  if (is_dense)
    tf_chain_destroy(&chain);
  if (status == TILEFIT_OK)
    mlirOperationDestroy(op);
  for (MlirOperation it = last;
       status != TILEFIT_OK && !mlirOperationEqual(it, op);
       it = tf_shim_previous_op(it))
    tf_op_put(it, TF_FUSED_ATTRIBUTE, mlirAttributeGetNull());
  return status;
}

tilefit_status_t tf_place_matmul(tf_host_t *host, const tf_work_t *work,
                                 tilefit_error_t *out_error) {
  // A product of an attention that no kernel took stands alone.
  tf_work_t alone;
  placer_t placer = {.host = host, .work = &alone};
  tf_work_match(work->op, false, &alone);
  if (!alone.signature.is_plain || !tf_structured_match(work->op, &placer.op) ||
      !placer.op.body.ptr)
    return TILEFIT_UNSUPPORTED;
  TF_TRY(tf_host_query(host, work->op, true, &placer.query, out_error));
  if (mlirOperationGetNumOperands(work->op) != TF_OPERAND_COUNT ||
      alone.subtracts)
    return TF_UNSUPPORTED(
        out_error,
        "there is no kernel for block scales, or other further operands");
  placer.matmul.loops = tf_loop_sizes(host, &placer.op);
  return (is_on_memrefs(&placer) ? place_on_memrefs
                                 : place_on_tensors)(&placer, out_error);
}

tilefit_status_t tf_place_quantized(tf_host_t *host, const tf_work_t *work,
                                    tilefit_error_t *out_error) {
  const tf_signature_t *signature = &work->signature;
  placer_t placer = {.host = host, .work = work, .is_quantized = true};
  if (work->reason || signature->problem.op != TF_GEMM ||
      (!signature->readings[TILEFIT_OPERAND_A]->decoded &&
       !signature->readings[TILEFIT_OPERAND_B]->decoded &&
       !work->product_scales[0].value.ptr) ||
      mlirOperationGetNumResults(work->op) != 1 || work->subtracts ||
      !tf_structured_match(work->op, &placer.op) || !placer.op.body.ptr ||
      !mlirAffineMapIsProjectedPermutation(work->result.map))
    return TILEFIT_UNSUPPORTED;
  TF_TRY(tf_host_query(host, work->op, false, &placer.query, out_error));
  if (!tf_suit_quantized(work, &placer.query.env))
    return TILEFIT_UNSUPPORTED;
  tf_work_t paired = *work;
  tf_pair_nibbles(&paired, &placer.query.env);
  placer.work = &paired;
  placer.matmul.loops = tf_loop_sizes(host, &placer.op);
  for (int32_t loop = 0; loop < placer.matmul.loops.count; ++loop)
    if (!placer.matmul.loops.sizes[loop].ptr)
      return TILEFIT_UNSUPPORTED;
  return place_on_tensors(&placer, out_error);
}
