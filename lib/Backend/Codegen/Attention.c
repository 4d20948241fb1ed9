//===- Attention.c - The plan of tilefit's attention kernels --------------===//

#include "Backend/Codegen/Attention.h"

#include "Backend/Generic/Generic.h"
#include "Tile/Attention.h"
#include "Tile/Rules.h"

#include <inttypes.h>

enum {
  HALF_BYTES = 2,
  /// What a consumer needs beside S, P and the output.
  CONSUMER_REGISTERS = 24,
  SWIZZLE_PERIOD = TF_LINE_BYTES * TF_MATRIX_ROWS,
  MAX_BOX = 256,
  MAX_PARTS = 64,
};

bool tf_attention_has_tma(const tf_env_t *env) {
  enum { VECTOR = TF_VECTOR_BYTES / HALF_BYTES };
  const tf_problem_t *problem = &env->problem;
  return (env->catalog.isa & TF_ISA_WGMMA) && problem->op == TF_ATTENTION &&
         problem->value_dim % VECTOR == 0 &&
         tf_max(problem->size[TF_K], 0) % VECTOR == 0;
}

//===----------------------------------------------------------------------===//
// The products as GEMMs
//===----------------------------------------------------------------------===//

static void view_output(const tf_env_t *env, const tf_plan_t *plan,
                        tf_gemm_view_t *out_view) {
  tf_plan_t *own = &out_view->plan;
  tf_plan_view_chained(env, plan, &out_view->env, own);
  out_view->env.problem.result.is_column_major = false;
  // P may pass through shared memory on its way there.
  own->storage[TILEFIT_OPERAND_A] = TF_IN_REGISTERS;
  own->tile.stages = plan->tile.stages;
  own->tile.split_k = plan->tile.split_k;
}

static void place_all(tf_gemm_view_t *view) {
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    view->placements[i] = tf_codegen_place(&view->env, &view->plan, i);
}

void tf_attention_view(const tf_env_t *env, const tf_plan_t *plan,
                       tf_attention_views_t *out_views) {
  tf_gemm_view_t *scores = &out_views->scores, *output = &out_views->output,
                 *walk = &out_views->walk;
  *scores = (tf_gemm_view_t){*env, .plan = *plan};
  scores->env.problem.result.is_column_major = false;
  place_all(scores);

  view_output(env, plan, output);
  output->plan.pipeline = plan->pipeline;
  output->plan.grid = plan->grid;
  output->plan.producer_warps = plan->producer_warps;
  output->plan.shared_memory = plan->shared_memory;
  output->plan.buffer_count = plan->buffer_count;
  memcpy(output->plan.buffers, plan->buffers, sizeof plan->buffers);
  place_all(output);

  *walk = *output;
  walk->env.problem.a.is_column_major = true;
  walk->placements[TILEFIT_OPERAND_A] = scores->placements[TILEFIT_OPERAND_B];
  walk->placements[TILEFIT_OPERAND_A].major = TF_M;
}

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

static void check_problem(const tf_env_t *env, const tf_tile_t *tile,
                          tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  tf_type_t type = problem->a.type;
  if ((type != TF_F16 && type != TF_BF16) || problem->b.type != type ||
      !tf_problem_takes_acc(problem, TF_F32) ||
      (tile->acc_type && tile->acc_type != TF_F32))
    tf_report_error(report, TF_RULE_TYPES,
                    "attention's kernels take f16 or bf16, and sum in f32");
  if (problem->a.is_column_major || !problem->b.is_column_major)
    tf_report_error(report, TF_RULE_TRAITS,
                    "attention's kernels read Q and K along the head");
  if (tf_tile_cluster_size(tile) > 1)
    tf_report_error(report, TF_RULE_CLUSTER,
                    "attention's kernels have no clusters");
  if (tile->split_k > MAX_PARTS)
    tf_report_error(report, TF_RULE_TRAITS,
                    "the keys are split into at most %d parts, not %d",
                    MAX_PARTS, tile->split_k);
  for (int slot = TF_CODEGEN_PING_PONG; slot <= TF_CODEGEN_PROMOTE_EVERY;
       ++slot)
    if (tile->options[slot] > 0)
      tf_report_error(report, TF_RULE_TRAITS,
                      "%s is an option of the GEMM, not of attention",
                      env->backend->options[slot].name);
}

static void check_rows(const tf_plan_t *plan, tf_report_t *report) {
  if (plan->instruction.form && plan->tile.warps[TF_N] > 1)
    tf_report_error(report, TF_RULE_WARPS,
                    "a softmax needs each row in one warp, not in %d",
                    plan->tile.warps[TF_N]);
}

static void check_uniform(const tf_env_t *env, tf_plan_t *plan,
                          tf_report_t *report) {
  int32_t stages = (int32_t)tf_or_one(plan->tile.stages);
  tf_check_hardware(env, plan,
                    tf_copy_limit_depth(tf_codegen_copy(env), stages), report);
  check_rows(plan, report);
}

/// What room is left goes to the staging first, and then to a second Q, which
/// loads while the task before still runs.
static void add_buffers(const tf_env_t *env, tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  tf_gemm_view_t output;
  view_output(env, plan, &output);
  tf_shared_layout_t piece = tf_codegen_staging(&output.env, &output.plan);
  tf_stage_t stage = tf_plan_stage(env, plan);
  int64_t stages = tf_or_one(tile->stages);
  int64_t keys = tf_round_up(stage.a, SWIZZLE_PERIOD),
          values = tf_round_up(stage.b, SWIZZLE_PERIOD),
          queries = (int64_t)tile->block[TF_M] * tile->block[TF_K] * HALF_BYTES,
          staging = tf_tile_warp_count(tile) * TF_STAGING_BUFFERS *
                    tf_panel_bytes(&piece);
  int64_t barriers = (2 * stages + 2) * TF_STAGE_BARRIER_BYTES;
  int64_t room = tf_env_shared_memory_room(env) - stages * (keys + values) -
                 queries - barriers;
  staging = staging <= room ? staging : 0;
  bool has_two = tile->options[TF_CODEGEN_PERSISTENT] == TF_TRUE &&
                 staging + queries <= room;
  plan->buffer_count = 0;
  tf_plan_add_shared(plan, "K", stages, keys);
  tf_plan_add_shared(plan, "V", stages, values);
  tf_plan_add_shared(plan, "O", 0, staging);
  tf_plan_add_shared(plan, "Q", has_two ? 2 : 0, queries);
  tf_plan_add_shared(plan, "barriers", 0, barriers);
}

/// A consumer holds the next scores beside P and the output.
static void check_consumers(const tf_env_t *env, tf_plan_t *plan,
                            tf_report_t *report) {
  const int32_t *block = plan->tile.block;
  tf_roles_t roles = tf_codegen_roles(env, plan);
  plan->producer_warps = roles.producer_warps;
  plan->max_registers = roles.budget;
  tf_check_threads(env, plan, report);
  int64_t held = (int64_t)block[TF_M] *
                 (block[TF_N] + block[TF_N] / 2 + plan->chained.n) /
                 tf_plan_threads(env, plan);
  if (held + CONSUMER_REGISTERS > roles.budget)
    tf_report_error(report, TF_RULE_REGISTERS,
                    "needs %" PRId64 " registers = scores, P and output "
                    "%" PRId64 " + %d; each of %" PRId64
                    " warps beside the producer's may have %d",
                    held + CONSUMER_REGISTERS, held, CONSUMER_REGISTERS,
                    tf_tile_warp_count(&plan->tile), roles.budget);
  else
    tf_warn_of_spills(env, plan, report);
}

static void check_specialized(const tf_env_t *env, tf_plan_t *plan,
                              tf_report_t *report) {
  enum { MAX_STAGES = 32 };
  const tf_tile_t *tile = &plan->tile;
  tf_check_head_dim(env, plan, report);
  if (!plan->instruction.form)
    return;
  tf_check_instruction(env, plan, report);
  tf_check_warps(plan, report);
  tf_check_division(env, plan, report);
  check_rows(plan, report);
  tf_plan_chain(env, plan, report);
  if (tf_max(tile->block[TF_M], tile->block[TF_N]) > MAX_BOX ||
      tile->stages > MAX_STAGES)
    tf_report_error(report, TF_RULE_TRAITS,
                    "tma takes at most %d queries and keys, in %d stages",
                    MAX_BOX, MAX_STAGES);
  add_buffers(env, plan);
  tf_check_shared_memory(env, plan, report);
  check_consumers(env, plan, report);
}

/// The forms of `plan` that sum in f32, and are wgmma or are not.
static tf_form_set_t forms_for(const tf_env_t *env, const tf_plan_t *plan,
                               bool is_async) {
  tf_form_set_t forms = 0;
  for (tf_form_set_t rest = plan->forms; rest; rest &= rest - 1) {
    const tf_form_t *form = tf_env_best_form(env, rest);
    if (form->acc == TF_F32 && tf_form_blocks(form) == 1 &&
        tf_storage_is_registers(form->family->inputs) != is_async)
      forms |= rest & -rest;
  }
  return forms;
}

void tf_codegen_judge_attention(const tf_env_t *env, tf_plan_t *plan,
                                tf_report_t *report) {
  bool uses_tma = plan->tile.options[TF_CODEGEN_TMA] == TF_TRUE;
  check_problem(env, &plan->tile, report);
  tf_form_set_t forms = forms_for(env, plan, uses_tma);
  if (plan->forms && !forms)
    tf_report_error(report, TF_RULE_INSTRUCTION,
                    uses_tma ? "tma feeds wgmma, which this tile does not have"
                             : "attention has no kernel for this instruction "
                               "whose threads copy");
  plan->forms = forms;
  if (uses_tma && !plan->tile.stages)
    plan->tile.stages = 2;
  tf_judge_hardware(env, plan, uses_tma ? check_specialized : check_uniform,
                    tf_codegen_copy(env), report);
}

void tf_attention_prefer_tma(const tf_env_t *env, tf_plan_t *plan) {
  if (plan->tile.options[TF_CODEGEN_TMA] || !tf_attention_has_tma(env) ||
      !forms_for(env, plan, true))
    return;
  tf_plan_t trial = *plan;
  tf_report_t silent = {0};
  trial.tile.options[TF_CODEGEN_TMA] = TF_TRUE;
  tf_codegen_judge_attention(env, &trial, &silent);
  if (!silent.errors || !forms_for(env, plan, false))
    plan->tile.options[TF_CODEGEN_TMA] = TF_TRUE;
}

void tf_codegen_schedule_attention(const tf_env_t *env, tf_plan_t *plan) {
  enum { CACHED_BYTES = 24 << 20, USUAL_KEYS = 4096, MAX_HEADS = 1 << 10 };
  const tf_problem_t *problem = &env->problem;
  // Causal tasks differ in length, so the longest of several heads go first: as
  // many heads as L2 holds the K and V of.
  int64_t keys = problem->size[TF_N] > 0 ? problem->size[TF_N] : USUAL_KEYS;
  int64_t row =
      (int64_t)(plan->tile.block[TF_K] + plan->chained.n) * HALF_BYTES;
  int64_t heads = tf_max(CACHED_BYTES / tf_max(row, 1) / keys, 1);
  if (problem->batch > 0)
    heads = tf_ceil_div(problem->batch, tf_ceil_div(problem->batch, heads));
  plan->grid.band_rows =
      problem->is_causal ? (int32_t)tf_min(heads, MAX_HEADS) : 1;
}
