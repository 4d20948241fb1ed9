//===- PlaceAttention.c - An attention, with all that fuses into it -------===//

#include "MLIR/Compile/Matrix.h"
#include "MLIR/Kernels/Attention.h"
#include "MLIR/Match/Attention.h"

/// The arrays that are read: the inputs, then these.
enum {
  FIRST_MASK = TF_ATTENTION_INPUT_COUNT,
  RUNTIME_SCALE = FIRST_MASK + TF_MAX_MASKS,
  SOURCE_COUNT,
  MAX_ARRAYS = SOURCE_COUNT + 1 + TF_MAX_EPILOGUE_OPERANDS,
};

typedef struct placer {
  tf_host_t *host;
  const tf_work_t *work;
  /// The op whose result is the attention's.
  tf_structured_t last;
  tf_query_t query;
  tf_fused_attention_t attention;
  /// The work's loops and elements, as loops are split.
  tf_loops_t loops;
  tf_element_t sources[SOURCE_COUNT];
  /// Every array of `attention`: those of the sources, then the epilogue's.
  tf_array_t *arrays[MAX_ARRAYS];
} placer_t;

/// A function's scalar argument is loaded from a buffer of one element.
static tf_element_t as_stored(const tf_loops_t *loops, tf_element_t element) {
  MlirOperation op = element.value.ptr && !element.map.ptr
                         ? tf_defining_op(element.value)
                         : (MlirOperation){NULL};
  if (!tf_op_is(op, "tensor.extract") || mlirOperationGetNumOperands(op) != 1)
    return element;
  return (tf_element_t){mlirOperationGetOperand(op, 0),
                        .map = mlirAffineMapZeroResultGet(
                            mlirOperationGetContext(op), loops->count, 0)};
}

static void list_arrays(placer_t *placer) {
  const tf_work_t *work = placer->work;
  tf_fused_attention_t *attention = &placer->attention;
  tf_array_t **next = placer->arrays;
  for (int i = 0; i < TF_ATTENTION_INPUT_COUNT; ++i)
    *next++ = &attention->inputs[i];
  for (int i = 0; i < TF_MAX_MASKS; ++i)
    *next++ = &attention->masks[i];
  *next++ = &attention->runtime_scale;
  *next++ = &attention->epilogue.result;
  for (int i = 0; i < TF_MAX_EPILOGUE_OPERANDS; ++i)
    *next++ = &attention->epilogue.operands[i];
  placer->sources[TF_INPUT_Q] = work->sources[TILEFIT_OPERAND_A]->data;
  placer->sources[TF_INPUT_K] = work->sources[TILEFIT_OPERAND_B]->data;
  placer->sources[TF_INPUT_V] = work->attention.value;
  for (int32_t i = 0; i < work->attention.mask_count; ++i)
    placer->sources[FIRST_MASK + i] = work->attention.masks[i].element;
  placer->sources[RUNTIME_SCALE] =
      as_stored(&work->loops, work->attention.runtime_scale);
}

//===----------------------------------------------------------------------===//
// The loops
//===----------------------------------------------------------------------===//

/// A decomposed attention has the loops of its second product, and the head's.
static void measure_loops(placer_t *placer) {
  tf_iteration_t *loops = &placer->attention.loops;
  *loops = tf_loop_sizes(placer->host, &placer->last);
  loops->count = placer->loops.count;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (placer->loops.extents[loop] != TF_DYNAMIC)
      loops->sizes[loop] =
          tf_host_word(placer->host, placer->loops.extents[loop]);
}

/// Gives the low digit of `loop`, below `base`, to a new loop.
static void split_loop(placer_t *placer, int32_t loop, int64_t base) {
  tf_builder_t *b = &placer->host->builder;
  tf_loops_t *loops = &placer->loops;
  MlirValue *sizes = placer->attention.loops.sizes;
  int32_t low = placer->attention.loops.count++;
  tf_index_sum_t indices[TF_MAX_LOOPS];
  for (int32_t i = 0; i < low; ++i)
    indices[i] = tf_index_of_loops(loops, TF_LOOP_BIT(i));
  loops->roles[loops->count++] = TF_BATCH;
  loops->extents[low] = base;
  if (loops->extents[loop] != TF_DYNAMIC)
    loops->extents[loop] /= base;
  sizes[low] = tf_host_word(placer->host, base);
  sizes[loop] = tf_ceil_div_by(b, sizes[loop], base);
  indices[loop] =
      tf_index_of_loops(loops, TF_LOOP_BIT(loop) | TF_LOOP_BIT(low));
  MlirAffineMap old = tf_index_map(b->context, loops, indices, low);
  for (int i = 0; i < SOURCE_COUNT; ++i) {
    MlirAffineMap *map = &placer->sources[i].map;
    if (map->ptr)
      *map = tf_index_compose(loops, *map, old);
  }
  for (int i = SOURCE_COUNT; i < MAX_ARRAYS; ++i) {
    MlirValue *strides = placer->arrays[i]->strides;
    strides[low] = strides[loop];
    if (strides[loop].ptr)
      strides[loop] = tf_mul_by(b, strides[loop], base);
  }
}

/// Splits one loop of heads that `element` takes a digit of, if there is any.
static bool split_for(placer_t *placer, tf_element_t element) {
  const tf_loops_t *loops = &placer->loops;
  for (intptr_t d = element.map.ptr ? mlirAffineMapGetNumResults(element.map)
                                    : 0;
       d-- > 0;) {
    tf_index_sum_t index = tf_index_at(loops, element.map, d);
    for (int32_t i = 0; i < index.count; ++i) {
      const tf_index_term_t *term = &index.terms[i];
      int64_t base = term->divisor > 1 ? term->divisor : term->modulus;
      int64_t extent = loops->extents[term->loop];
      if (base <= 1 || loops->roles[term->loop] != TF_BATCH ||
          (extent != TF_DYNAMIC && (extent % base || extent == base)))
        continue;
      if (extent == TF_DYNAMIC) {
        tf_builder_t *b = &placer->host->builder;
        MlirValue size = placer->attention.loops.sizes[term->loop];
        tf_host_require(placer->host,
                        tf_is_equal_to(b, tf_rem_by(b, size, base), 0),
                        "# heads do not come in groups of #", size,
                        tf_host_word(placer->host, base));
      }
      split_loop(placer, term->loop, base);
      return true;
    }
  }
  return false;
}

/// Heads that share a K and a V, and a batch that was merged with the heads,
/// become loops of their own, along which every array has a stride. One loop
/// stays free for the parts of the keys.
static void split_heads(placer_t *placer) {
  for (int i = 0; i < SOURCE_COUNT; ++i)
    while (placer->loops.count < TF_MAX_LOOPS - 1 &&
           split_for(placer, placer->sources[i]))
      continue;
}

/// The one loop with a role, or TF_NO_LOOP. Loops of one iteration count last.
static int32_t loop_of(const placer_t *placer, int role) {
  const tf_loops_t *loops = &placer->loops;
  int32_t found = TF_NO_LOOP;
  for (int32_t loop = 0; loop < loops->count; ++loop) {
    if (loops->roles[loop] != role ||
        (found != TF_NO_LOOP && loops->extents[loop] == 1))
      continue;
    if (found != TF_NO_LOOP && loops->extents[found] != 1)
      return TF_NO_LOOP;
    found = loop;
  }
  return found;
}

/// With one query, the heads that share a K and a V are the rows of a block, so
/// that those are read once for all.
static void stack_heads(placer_t *placer) {
  tf_iteration_t *loops = &placer->attention.loops;
  const tf_array_t *inputs = placer->attention.inputs;
  if (placer->query.env.problem.is_causal)
    return;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (tf_known_value(loops->sizes[loops->tiled[TF_M]]) == 1 &&
        placer->loops.roles[loop] == TF_BATCH &&
        tf_array_has_loop(&inputs[TF_INPUT_Q], loop) &&
        !tf_array_has_loop(&inputs[TF_INPUT_K], loop) &&
        !tf_array_has_loop(&inputs[TF_INPUT_V], loop))
      loops->tiled[TF_M] = loop;
}

/// Has the head's loop run along the columns of V and the result too.
static void join_columns(placer_t *placer, int32_t columns) {
  tf_iteration_t *loops = &placer->attention.loops;
  for (int i = 0; i < MAX_ARRAYS; ++i) {
    MlirValue *strides = placer->arrays[i]->strides;
    if (strides[columns].ptr)
      strides[loops->tiled[TF_K]] = strides[columns];
    strides[columns] = TF_NO_VALUE;
  }
  loops->sizes[columns] = tf_host_word(placer->host, 1);
}

//===----------------------------------------------------------------------===//
// The operands
//===----------------------------------------------------------------------===//

/// Copies a source so that `inner` runs along its rows.
static bool gather(placer_t *placer, int source, int32_t inner) {
  const tf_loops_t *loops = &placer->loops;
  tf_loop_set_t varies =
      tf_element_variation(loops, placer->sources[source]).loops;
  int32_t order[TF_MAX_LOOPS], count = 0;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (loop != inner && (varies & TF_LOOP_BIT(loop)))
      order[count++] = loop;
  order[count++] = inner;
  return tf_host_gather(placer->host, &placer->attention.loops,
                        placer->sources[source], order, count,
                        placer->arrays[source]);
}

static tilefit_status_t read_sources(placer_t *placer, int32_t columns,
                                     tilefit_error_t *out_error) {
  static const char *const names[SOURCE_COUNT] = {
      "K", "V", "Q", "a mask", "a mask", "a mask", "the scale"};
  const tf_iteration_t *loops = &placer->attention.loops;
  tf_type_t type = placer->query.env.problem.a.type;
  for (int i = 0; i < SOURCE_COUNT; ++i) {
    tf_element_t element = placer->sources[i];
    bool is_input = i < TF_ATTENTION_INPUT_COUNT;
    int32_t inner =
        i == TF_INPUT_V ? columns : loops->tiled[is_input ? TF_K : TF_N];
    if (!element.value.ptr)
      continue;
    if (is_input && tf_value_type(element.value) != type)
      return TF_UNSUPPORTED(out_error, "no buffer holds %s as %s", names[i],
                            tf_type_name(type));
    if (!(tf_host_read(placer->host, &placer->loops, element,
                       placer->arrays[i]) &&
          (!is_input ||
           tf_array_row_alignment(placer->arrays[i], loops, inner))) &&
        !gather(placer, i, inner))
      return TF_UNSUPPORTED(out_error, "no buffer holds %s", names[i]);
  }
  return TILEFIT_OK;
}

static void settle_query(placer_t *placer) {
  const tf_fused_attention_t *attention = &placer->attention;
  const tf_iteration_t *loops = &attention->loops;
  tf_problem_t *problem = &placer->query.env.problem;
  tf_tile_t *request = &placer->query.request;
  problem->batch = 1;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (!tf_is_tiled(loops, loop))
      problem->batch =
          tf_size_product(problem->batch, tf_known_value(loops->sizes[loop]));
  problem->size[TF_M] = tf_known_value(loops->sizes[loops->tiled[TF_M]]);
  problem->a.is_column_major = problem->result.is_column_major = false;
  problem->b.is_column_major = true;
  tf_type_t stored = tf_type_of(attention->epilogue.result.element);
  if (stored != TF_NO_TYPE)
    problem->result.type = stored;
  tf_env_prepare(&placer->query.env);
  if (!tf_attention_can_tma(attention) && !request->options[TF_CODEGEN_TMA])
    request->options[TF_CODEGEN_TMA] = TF_ZERO;
}

//===----------------------------------------------------------------------===//
// The launches
//===----------------------------------------------------------------------===//

/// Launches the kernels that suit so many `queries`. They are right for any.
static tilefit_status_t launch_for(placer_t *placer, int64_t queries,
                                   tilefit_error_t *out_error) {
  tf_host_t *host = placer->host;
  tf_fused_attention_t attention = placer->attention;
  tf_query_t query = placer->query;
  query.env.problem.size[TF_M] = queries;
  query.env.backend->suggest(&query.env, &query.request);
  tf_plan_t plan;
  TF_TRY(tf_host_plan(host, placer->work->op, &query, &plan, out_error));
  attention.env = &query.env;
  attention.plan = &plan;
  if (tf_plan_copies_by_tma(attention.plan) &&
      !tf_attention_can_tma(&attention))
    return TF_UNSUPPORTED(out_error, "TMA cannot read Q, K and V as they lie");
  attention.units = tf_host_ask(host, "units", TF_NO_VALUES);
  attention.workspace = tf_host_scratch(
      host, tf_attention_workspace_bytes(&host->builder, &attention));
  tf_launches_t launches;
  TF_TRY(tf_attention_emit(&host->builder, &attention, &launches, out_error));
  for (int32_t i = 0; i < launches.count; ++i)
    tf_host_launch(host, &launches.at[i], "attention");
  return TILEFIT_OK;
}

/// Dynamic queries may be few, and then need kernels that split the keys. Few
/// causal ones see only few keys.
static tilefit_status_t dispatch(placer_t *placer, tilefit_error_t *out_error) {
  enum { FEW_QUERIES = 64 };
  tf_builder_t *b = &placer->host->builder;
  const tf_problem_t *problem = &placer->query.env.problem;
  if (problem->size[TF_M] != TF_DYNAMIC || problem->is_causal ||
      placer->query.request.block[TF_M])
    return launch_for(placer, problem->size[TF_M], out_error);
  MlirValue queries = tf_size_along(b, &placer->attention.loops, TF_M);
  tf_scope_t are_few = tf_begin_if(
      b, tf_is_less(b, queries, tf_constant(b, b->i64, FEW_QUERIES + 1)));
  tilefit_status_t status = launch_for(placer, FEW_QUERIES, out_error);
  tf_begin_else(b, are_few);
  // Once a kernel is launched, the op cannot be left to another placer.
  if (status == TILEFIT_OK &&
      launch_for(placer, TF_DYNAMIC, out_error) != TILEFIT_OK)
    status = TILEFIT_INVALID_ARGUMENT;
  tf_end_if(b, are_few);
  return status;
}

/// Kernels count keys in signed words.
static void require_keys(placer_t *placer) {
  tf_host_t *host = placer->host;
  tf_builder_t *b = &host->builder;
  MlirValue keys = tf_size_along(b, &placer->attention.loops, TF_N);
  MlirValue most = tf_host_word(host, INT32_MAX / 2);
  tf_host_require(host, tf_is_less(b, tf_add_by(b, keys, -1), most),
                  "attention has # keys, and takes 1 to #", keys, most);
}

static tilefit_status_t launch(placer_t *placer, tilefit_error_t *out_error) {
  tf_iteration_t *loops = &placer->attention.loops;
  int32_t columns = loop_of(placer, TF_VALUE_DIM);
  for (int dim = 0; dim < TF_DIM_COUNT; ++dim)
    loops->tiled[dim] = loop_of(placer, dim);
  if (columns == TF_NO_LOOP || tf_is_tiled(loops, TF_NO_LOOP) ||
      loops->count == TF_MAX_LOOPS)
    return TF_UNSUPPORTED(
        out_error, "its queries, keys and head do not each have one loop");
  split_heads(placer);
  TF_TRY(read_sources(placer, columns, out_error));
  join_columns(placer, columns);
  stack_heads(placer);
  settle_query(placer);
  TF_TRY(dispatch(placer, out_error));
  require_keys(placer);
  return TILEFIT_OK;
}

/// The ops that are now dead still use the result, and would have it placed
/// again. Upstream does not erase an op that it does not know.
static void retire(const placer_t *placer) {
  MlirOperation op = placer->last.op;
  mlirValueReplaceAllUsesOfWith(
      mlirOperationGetResult(op, 0),
      mlirOperationGetOperand(op, mlirOperationGetNumOperands(op) - 1));
  if (!placer->work->signature.product)
    mlirOperationDestroy(op);
}

tilefit_status_t tf_place_attention(tf_host_t *host, const tf_work_t *work,
                                    tilefit_error_t *out_error) {
  if (work->reason || work->signature.problem.op != TF_ATTENTION ||
      work->signature.product == 2)
    return TILEFIT_UNSUPPORTED;
  placer_t placer = {host, work, .attention.formula = &work->attention,
                     .loops = work->loops};
  MlirOperation last = work->covered[work->covered_count - 1];
  if (work->signature.product)
    tf_structured_match(last, &placer.last);
  else
    placer.last =
        (tf_structured_t){.op = last, .maps = tf_attention_maps(last)};
  if (mlirOperationGetNumResults(last) != 1 || work->attention.has_score_region)
    return TF_UNSUPPORTED(out_error,
                          "there is a kernel only for an attention with one "
                          "tensor as its result, and no region on its scores");
  TF_TRY(tf_host_query(host, work->op, false, &placer.query, out_error));
  if (placer.query.env.problem.op != TF_ATTENTION)
    return TILEFIT_UNSUPPORTED;
  list_arrays(&placer);

  tf_chain_t chain;
  tf_chain_find(
      mlirOperationGetResult(last, 0),
      tf_structured_map(&placer.last, mlirOperationGetNumOperands(last) - 1),
      &chain);
  tf_host_before(
      host, mlirOperationGetNextInBlock(tf_defining_op(chain.result.tensor)))
      ->location = mlirOperationGetLocation(work->op);
  measure_loops(&placer);
  MlirValue result = tf_chain_bind(host, &chain, &placer.attention.loops,
                                   &placer.attention.epilogue);
  tilefit_status_t status = launch(&placer, out_error);
  if (status == TILEFIT_OK) {
    tf_chain_replace(host, &chain, result);
    retire(&placer);
  }
  tf_chain_destroy(&chain);
  return status;
}
