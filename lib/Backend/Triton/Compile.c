//===- Compile.c - From a tile to Triton's plan ---------------------------===//

#include "Backend/Triton/Compile.h"

#include "Backend/Triton/Kernels.h"
#include "Backend/Triton/Style.h"
#include "Support/Math.h"
#include "Tile/Resources.h"

static void adopt(tf_compiled_dot_t *compiled, const tf_dot_choice_t *choice,
                  tf_plan_t *plan) {
  tf_tile_t *tile = &plan->tile;
  tf_plan_use(plan, choice->instruction);
  memcpy(tile->warps, choice->warps, sizeof tile->warps);
  memcpy(tile->tiles_per_warp, choice->tiles_per_warp,
         sizeof tile->tiles_per_warp);
  tile->k_width = choice->k_width;
  tile->transposed = choice->is_transposed ? TF_TRUE : 0;
  compiled->plan = plan;
  compiled->encoding = tf_encoding_of(compiled->env, plan);
  tf_fma_extents(&compiled->encoding, plan->thread_extents);
}

//===----------------------------------------------------------------------===//
// Tensor memory
//===----------------------------------------------------------------------===//

/// The columns that a block's rows take, each of `count` elements of `bits`.
static int64_t columns_for(const tf_plan_t *plan, int64_t count, int64_t bits) {
  return tf_ceil_div(plan->tile.block[TF_M], TF_TENSOR_MEMORY_LANES) *
         tf_ceil_div(count * bits, TF_REGISTER_BITS);
}

/// Triton puts every second 64-row instruction in the lanes that the first
/// leaves idle.
static bool interleaves(const tf_compiled_dot_t *compiled) {
  return compiled->dot.block[TF_M] < TF_TENSOR_MEMORY_LANES &&
         compiled->dot.block[TF_N] > compiled->plan->instruction.n;
}

static void add_gemm_columns(const tf_compiled_dot_t *compiled,
                             tf_plan_t *plan) {
  int32_t first = plan->buffer_count;
  int32_t copies = tf_style_accumulators(compiled->env, &plan->tile);
  tf_plan_add_accumulator(plan, interleaves(compiled) ? 2 : 1);
  plan->buffers[first].stages = copies > 1 ? copies : 0;
  if (plan->storage[TILEFIT_OPERAND_A] == TF_IN_TENSOR_MEMORY)
    tf_plan_add_tensor(plan, "A",
                       columns_for(plan, plan->tile.block[TF_K],
                                   tf_dot_bits(compiled, TILEFIT_OPERAND_A)));
}

static void add_attention_columns(const tf_compiled_dot_t *scores,
                                  const tf_compiled_dot_t *output,
                                  tf_plan_t *plan) {
  int32_t keys = plan->tile.block[TF_N];
  int64_t own =
      columns_for(plan, keys, TF_REGISTER_BITS) >> interleaves(scores);
  if (output->encoding.kind == TF_DOT_TCGEN05) {
    tf_plan_add_tensor(plan, "output",
                       columns_for(plan, plan->chained.n, TF_REGISTER_BITS) >>
                           interleaves(output));
    if (plan->chained.a_storage == TF_IN_TENSOR_MEMORY)
      tf_plan_add_tensor(
          plan, "P",
          columns_for(plan, keys, tf_dot_bits(output, TILEFIT_OPERAND_A)));
  }
  // 64 rows of scores go in the lanes that the second product leaves idle.
  if (plan->tile.block[TF_M] < TF_TENSOR_MEMORY_LANES && !interleaves(scores) &&
      !interleaves(output))
    own -= tf_plan_usage(plan, TF_IN_TENSOR_MEMORY, TF_MAIN_LOOP);
  tf_plan_add_tensor(plan, "scores", tf_max(own, 0));
}

/// Columns are allocated in powers of two. Extra ones may lie in what that
/// adds, so with those the sum is left as it is.
static void round_columns(const tf_env_t *env, tf_plan_t *plan) {
  enum { LEAST = 32 };
  int64_t used = tf_plan_tensor_memory(env, plan), allocated = LEAST;
  while (allocated < used)
    allocated *= 2;
  if (!env->extra_tensor_memory && allocated <= TF_MAX_ALLOCATED_COLUMNS)
    tf_plan_add_tensor(plan, "padding", allocated - used);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

static bool compile_gemm(const tf_compiled_dot_t *compiled, tf_plan_t *plan,
                         tf_arena_t *arena) {
  const tf_env_t *env = compiled->env;
  bool is_pipelined = false;
  if (tf_plan_has_async_matrix(plan) &&
      tf_dot_casts(env, &compiled->dot, TILEFIT_OPERAND_A))
    plan->storage[TILEFIT_OPERAND_A] =
        tf_computed_a_storage(&plan->instruction);
  if (tf_style_uses_tma(env, &plan->tile))
    tf_describe_tma_gemm(compiled, arena);
  else
    is_pipelined = tf_describe_gemm(compiled, arena);
  tf_arena_finish(arena, plan);
  if (compiled->encoding.kind == TF_DOT_TCGEN05)
    add_gemm_columns(compiled, plan);
  return is_pipelined;
}

tf_dot_t tf_dot_tail(const tf_dot_t *head) {
  tf_dot_t tail = *head;
  tail.link = TF_CHAIN_TAIL;
  tail.block[TF_N] = head->tail_columns;
  tail.block[TF_K] = head->block[TF_N];
  return tail;
}

static void compile_attention(const tf_compiled_dot_t *scores, tf_plan_t *plan,
                              tf_arena_t *arena) {
  tf_env_t env;
  tf_plan_t second;
  tf_compiled_dot_t output = {.env = &env, .dot = tf_dot_tail(&scores->dot)};
  tf_dot_choice_t choice = tf_dot_choose(scores->env, &output.dot);
  plan->chained =
      (tf_chained_t){choice.instruction, .n = output.dot.block[TF_N],
                     .k_width = choice.k_width,
                     .warps = {choice.warps[TF_M], choice.warps[TF_N]}};
  tf_plan_view_chained(scores->env, plan, &env, &second);
  env.problem.size[TF_N] = tf_value_dim(scores->env, &plan->tile);
  adopt(&output, &choice, &second);
  plan->chained.a_storage = tf_storage_of_p(scores, &output);
  tf_describe_attention(scores, &output, arena);
  tf_arena_finish(arena, plan);
  if (scores->encoding.kind == TF_DOT_TCGEN05)
    add_attention_columns(scores, &output, plan);
}

bool tf_triton_compile(tf_compiled_dot_t *compiled,
                       const tf_dot_choice_t *choice, tf_plan_t *plan) {
  enum { ADDED_WARPS = 4 };
  const tf_env_t *env = compiled->env;
  adopt(compiled, choice, plan);
  plan->producer_warps =
      tf_style_is_specialized(env, &plan->tile) ? ADDED_WARPS : 0;
  tf_arena_t arena;
  tf_arena_begin(&arena);
  bool is_pipelined = false;
  if (compiled->dot.link)
    compile_attention(compiled, plan, &arena);
  else
    is_pipelined = compile_gemm(compiled, plan, &arena);
  if (compiled->encoding.kind == TF_DOT_TCGEN05)
    round_columns(env, plan);
  return is_pipelined;
}
