//===- Hopper.c - Kernels that load by TMA --------------------------------===//

#include "Backend/Codegen/Codegen.h"

#include "Tile/Geometry.h"
#include "Tile/Resources.h"

#include <inttypes.h>

enum {
  WARPGROUP = 4,
  /// The rows of wgmma's accumulator that one warp has.
  WARP_ROWS = 16,
  /// A narrower result that lies along those rows is stored straight.
  LEAST_TRANSPOSED_WIDTH = 48,
  /// cuTensorMapEncodeTiled's limit on each extent of a box.
  MAX_BOX = 256,
  /// The period of the widest swizzle.
  BUFFER_ALIGNMENT = TF_LINE_BYTES * TF_MATRIX_ROWS,
  /// What a consumer needs beside its accumulators, and what the producer
  /// keeps. setmaxnreg takes multiples of the granule.
  CONSUMER_REGISTERS = 32,
  PRODUCER_REGISTERS = 24,
  ROOMY_PRODUCER_REGISTERS = 40,
  REGISTER_GRANULE = 8,
  MAX_CONSUMER_REGISTERS = 232,
};

/// A box holds channels of one tap, so those must be whole lines.
static bool suits_im2col(const tf_env_t *env) {
  const tf_problem_t *problem = &env->problem;
  const tf_convolution_t *convolution = &problem->convolution;
  bool suits = env->scaling == TF_SCALED_BY_INSTRUCTION &&
               convolution->groups == 1 && !convolution->is_channels_first &&
               convolution->channels * tf_bytes(tf_type_bits(problem->a.type)) %
                       TF_LINE_BYTES ==
                   0;
  for (int dim = 0; dim < TF_MAX_SPATIAL_DIMS; ++dim) {
    const tf_window_t *window = &convolution->windows[dim];
    suits &= window->input != TF_DYNAMIC && window->stride <= TF_MAX_TMA_STEP &&
             tf_max(window->pad, (window->filter - 1) * window->dilation) <=
                 TF_MAX_TMA_REACH;
  }
  return suits;
}

bool tf_codegen_has_tma(const tf_env_t *env) {
  return (env->catalog.isa & TF_ISA_WGMMA) && !tf_codegen_narrows(env) &&
         (env->problem.op == TF_CONV
              ? suits_im2col(env)
              : env->problem.op == TF_GEMM &&
                    (env->scaling != TF_SCALED_ON_DECODE ||
                     tf_codegen_decodes_under_tma(env)));
}

#define EXCHANGE(TYPE, x, y)                                                   \
  do {                                                                         \
    TYPE first = (x);                                                          \
    (x) = (y);                                                                 \
    (y) = first;                                                               \
  } while (false)

void tf_codegen_orient(tf_env_t *env, tf_plan_t *plan) {
  tf_problem_t *problem = &env->problem;
  tf_tile_t *tile = &plan->tile;
  if (!tf_codegen_swaps(tile))
    return;
  EXCHANGE(int64_t, problem->size[TF_M], problem->size[TF_N]);
  EXCHANGE(tf_operand_t, problem->a, problem->b);
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    problem->operands[i].is_column_major ^= true;
  int32_t *pairs[] = {tile->block, tile->warps, tile->cluster,
                      tile->tiles_per_warp};
  // A count of warps that has yet to be arranged stays one.
  for (size_t i = 0; i < TF_COUNT_OF(pairs); ++i)
    if (pairs[i][TF_N])
      EXCHANGE(int32_t, pairs[i][TF_M], pairs[i][TF_N]);
  if (plan->buffer_count >= TF_INPUT_COUNT)
    EXCHANGE(int64_t, plan->buffers[TILEFIT_OPERAND_A].size,
             plan->buffers[TILEFIT_OPERAND_B].size);
}

int64_t tf_codegen_box_rows(const tf_tile_t *tile, tilefit_operand_t input,
                            int64_t rows) {
  int64_t slice = rows / tf_codegen_sharers(tile, input), boxes = 1;
  while (slice > boxes * MAX_BOX || slice / TF_MATRIX_ROWS % boxes)
    ++boxes;
  return slice / boxes;
}

tf_shared_layout_t tf_codegen_staging(const tf_env_t *env,
                                      const tf_plan_t *plan) {
  tf_type_t type = plan->tile.split_k > 1 ? tf_codegen_sum_type(env, plan)
                                          : env->problem.result.type;
  int64_t bytes = tf_bytes(tf_type_bits(type));
  int64_t width = tf_gcd(plan->instruction.n, TF_LINE_BYTES / bytes);
  bool is_transposed =
      tf_problem_major(&env->problem, TILEFIT_OPERAND_ACC) != TF_N;
  if (width * bytes < 2 * (int64_t)TF_VECTOR_BYTES || bytes == 1 ||
      (is_transposed && plan->instruction.n < LEAST_TRANSPOSED_WIDTH))
    return (tf_shared_layout_t){0};
  tf_shared_layout_t layout = is_transposed
                                  ? tf_shared_layout(width, WARP_ROWS, bytes)
                                  : tf_shared_layout(WARP_ROWS, width, bytes);
  tf_shared_layout_swizzle_for_matrices(&layout);
  return layout;
}

static int64_t needed_registers(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  int64_t bits = (int64_t)tile->block[TF_M] * tile->block[TF_N] *
                 tf_type_bits(plan->instruction.form->acc);
  int64_t sums = plan->has_second_sum ? 2 : 1;
  // All of a step's decoded A is held until its instructions have finished.
  if (tf_codegen_decodes_any(env))
    bits += (int64_t)tile->block[TF_M] * tile->warps[TF_N] * tile->block[TF_K] *
            tf_type_bits(plan->instruction.a);
  return CONSUMER_REGISTERS +
         sums * bits / (tf_plan_threads(env, plan) * TF_REGISTER_BITS);
}

tf_roles_t tf_codegen_roles(const tf_env_t *env, const tf_plan_t *plan) {
  tf_roles_t roles = {tf_codegen_teams(&plan->tile), .producer_warps = 1};
  int64_t warps = roles.teams * tf_tile_warp_count(&plan->tile);
  roles.budget = (int32_t)tf_target_register_budget(
      env->target, warps + 1, tf_plan_warp_size(env, plan));
  if (warps <= WARPGROUP)
    return roles;
  // A whole warpgroup can give its registers to the others.
  int64_t groups = warps / WARPGROUP, pool = roles.budget * (groups + 1);
  int64_t each = (pool - PRODUCER_REGISTERS) / groups;
  roles.producer_warps = WARPGROUP;
  roles.budget = roles.consumer_registers =
      (int32_t)tf_min(each - each % REGISTER_GRANULE, MAX_CONSUMER_REGISTERS);
  int64_t left = tf_min(pool - groups * roles.budget, ROOMY_PRODUCER_REGISTERS);
  roles.producer_registers = (int32_t)(left - left % REGISTER_GRANULE);
  return roles;
}

static void add_buffers(const tf_env_t *env, tf_plan_t *plan) {
  enum { ALWAYS = TF_MAIN_LOOP | TF_EPILOGUE };
  const tf_tile_t *tile = &plan->tile;
  int32_t stages = (int32_t)tf_or_one(tile->stages);
  tf_stage_t stage = tf_plan_stage(env, plan);
  tf_shared_layout_t staging = tf_codegen_staging(env, plan);
  int64_t warps = tf_codegen_teams(tile) * tf_tile_warp_count(tile);
  plan->buffer_count = 0;
  tf_plan_add_shared(plan, "A", stages, tf_round_up(stage.a, BUFFER_ALIGNMENT));
  tf_plan_add_shared(plan, "B", stages, tf_round_up(stage.b, BUFFER_ALIGNMENT));
  tf_plan_add_buffer(
      plan,
      (tf_buffer_t){"C", warps * TF_STAGING_BUFFERS * tf_panel_bytes(&staging),
                    0, TF_IN_SHARED_MEMORY, ALWAYS});
  tf_plan_add_shared(plan, "barriers", stages, TF_STAGE_BARRIER_BYTES);
}

/// Each block of a cluster loads whole swizzled groups of rows.
static void check_cluster(const tf_env_t *env, const tf_plan_t *plan,
                          tf_report_t *report) {
  const tf_tile_t *tile = &plan->tile;
  if (tile->cluster[TF_K] > 1 ||
      tf_min(tile->cluster[TF_M], tile->cluster[TF_N]) > 1 ||
      tf_min(tf_min(tile->cluster[TF_M], tile->cluster[TF_N]),
             tile->cluster[TF_K]) < 0 ||
      tf_tile_cluster_size(tile) > env->target->limits.portable_cluster_size) {
    tf_report_error(report, TF_RULE_CLUSTER,
                    "a kernel's cluster lies along M or along N, and has a "
                    "fixed size of at most %" PRId64,
                    env->target->limits.portable_cluster_size);
    return;
  }
  TF_FOR_EACH_INPUT (input) {
    int64_t sharers = tf_codegen_sharers(tile, input);
    if (sharers == 1)
      continue;
    tf_dim_t dim =
        tf_place(env, plan, input).major == TF_K ? tf_outer_dim(input) : TF_K;
    if (tile->block[dim] % (sharers * TF_MATRIX_ROWS))
      tf_report_error(report, TF_RULE_CLUSTER,
                      "%c is %d; %" PRId64 " blocks each load a multiple of %d",
                      tf_dim_letter(dim), tile->block[dim], sharers,
                      TF_MATRIX_ROWS);
  }
}

/// ptxas holds one instruction against the registers that a thread starts with,
/// whatever setmaxnreg gives it later.
static void check_instruction_registers(const tf_env_t *env,
                                        const tf_plan_t *plan,
                                        tf_report_t *report) {
  int32_t lanes = tf_plan_warp_size(env, plan);
  int64_t warps = tf_tile_warp_count(&plan->tile) + plan->producer_warps;
  int64_t budget = tf_target_register_budget(env->target, warps, lanes);
  int64_t acc =
      tf_instruction_registers(&plan->instruction, TILEFIT_OPERAND_ACC, lanes);
  int64_t rest = plan->instruction.form->family->register_overhead;
  if (plan->storage[TILEFIT_OPERAND_A] == TF_IN_REGISTERS)
    rest += tf_codegen_fragment_size(env, plan, TILEFIT_OPERAND_A) *
            tf_type_bits(plan->instruction.a) / TF_REGISTER_BITS;
  if (acc + rest > budget)
    tf_report_error(report, TF_RULE_REGISTERS,
                    "one instruction needs %" PRId64
                    " registers = accumulator %" PRId64 " + %" PRId64
                    "; each of %" PRId64 " warps starts with %" PRId64,
                    acc + rest, acc, rest, warps, budget);
}

void tf_codegen_check_tma(const tf_env_t *env, tf_plan_t *plan,
                          tf_report_t *report) {
  enum { MAX_STAGES = 32 };
  const tf_tile_t *tile = &plan->tile;
  if (!tf_plan_has_async_matrix(plan)) {
    tf_report_error(report, TF_RULE_INSTRUCTION,
                    "tma feeds wgmma, and this tile has %s",
                    tf_plan_kind(plan));
    return;
  }
  if (tile->stages == 1 || tile->stages > MAX_STAGES)
    tf_report_error(report, TF_RULE_TRAITS, "tma takes 2 to %d stages, not %d",
                    MAX_STAGES, tile->stages);
  plan->has_second_sum = tile->options[TF_CODEGEN_PROMOTE_EVERY] > 0;
  if (plan->has_second_sum && plan->instruction.form->acc != TF_F32)
    tf_report_error(report, TF_RULE_TYPES,
                    "promote_every needs an accumulator of f32");
  plan->has_second_sum |= tf_env_sums_in_blocks(env);
  check_cluster(env, plan, report);
  add_buffers(env, plan);
  tf_check_shared_memory(env, plan, report);
  tf_roles_t roles = tf_codegen_roles(env, plan);
  int64_t warps = roles.teams * tf_tile_warp_count(tile);
  plan->producer_warps =
      (int32_t)(warps - tf_tile_warp_count(tile)) + roles.producer_warps;
  tf_check_threads(env, plan, report);
  plan->max_registers = roles.budget;
  check_instruction_registers(env, plan, report);
  int64_t needed = needed_registers(env, plan);
  if (needed > roles.budget)
    tf_report_error(report, TF_RULE_REGISTERS,
                    "needs %" PRId64 " registers = accumulators %" PRId64
                    " + %d; each of %" PRId64
                    " warps beside the producer's may have %d",
                    needed, needed - CONSUMER_REGISTERS, CONSUMER_REGISTERS,
                    warps, roles.budget);
  else
    tf_warn_of_spills(env, plan, report);
}
