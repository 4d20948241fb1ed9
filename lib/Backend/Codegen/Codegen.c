//===- Codegen.c - tilefit's own kernels ----------------------------------===//

#include "Backend/Codegen/Codegen.h"

#include "Backend/Backends.h"
#include "Backend/Codegen/Attention.h"
#include "Backend/Generic/Generic.h"
#include "Tile/Alternatives.h"
#include "Tile/Geometry.h"
#include "Tile/Rules.h"

#include <inttypes.h>
#include <stdio.h>

/// Two forms for fp8 cannot be asked of MLIR 22, and have plain twins that can.
/// amdgpu.wmma issues the twin of gfx1250's f8f6f4, and LLVM has no intrinsic
/// for m16n8k16 of kind::f8f6f4.
static bool is_beyond_upstream(const tf_form_t *form) {
  enum { BYTE_CONTAINERS_K = 32 };
  if (tf_form_has(form, TF_BYTE_CONTAINERS))
    return form->k != BYTE_CONTAINERS_K;
  return (form->needs & TF_ISA_GFX1250) &&
         tf_type_in(TF_F4E2M1FN, form->inputs);
}

static bool has_narrow_input(const tf_env_t *env) {
  return tf_min(tf_type_bits(env->computed[TILEFIT_OPERAND_A]),
                tf_type_bits(env->computed[TILEFIT_OPERAND_B])) <
         TF_BITS_PER_BYTE;
}

/// Keeps the forms that have a kernel.
static void prepare(tf_env_t *env) {
  int32_t count = env->form_count;
  env->form_count = 0;
  for (int32_t i = 0; i < count; ++i) {
    const tf_form_t *form = env->forms[i];
    if (form->family->accumulator == TF_IN_REGISTERS && !form->scale_block &&
        tf_form_c(form) == form->acc && !is_beyond_upstream(form) &&
        !has_narrow_input(env) &&
        (form->family->inputs == TF_IN_REGISTERS ||
         !(tf_codegen_narrows(env) ||
           (tf_codegen_decodes_any(env) && form->acc != TF_F32))))
      env->forms[env->form_count++] = form;
  }
}

/// Tells an instruction that has no kernel from one that the target lacks.
static TF_COLD void report_no_form(const tf_env_t *env,
                                   const tf_tile_t *request,
                                   tf_report_t *report) {
  tf_env_t hardware = *env;
  hardware.backend = &tf_generic_backend;
  tf_env_prepare(&hardware);
  tf_plan_t plan;
  tf_plan_begin(&hardware, request, &plan);
  if (!plan.forms) {
    tf_report_no_instruction(&hardware, request, report);
    return;
  }
  if (tf_report_wants_text(report)) {
    tf_generic_backend.judge(&hardware, &plan, &(tf_report_t){0});
    tf_plan_finish(&hardware, &plan);
  }
  tf_report_error(report, TF_RULE_INSTRUCTION, "there is no kernel for %s",
                  plan.tile.instruction);
}

static bool uses_tma(const tf_tile_t *tile) {
  return tile->options[TF_CODEGEN_TMA] == TF_TRUE;
}

static const tf_key_t options[] = {
    {TF_OPTION("tma", TF_CODEGEN_TMA, TF_KEY_FLAG)},
    {TF_OPTION("persistent", TF_CODEGEN_PERSISTENT, TF_KEY_FLAG)},
    {TF_OPTION("ping_pong", TF_CODEGEN_PING_PONG, TF_KEY_FLAG)},
    {TF_OPTION("swap", TF_CODEGEN_SWAP, TF_KEY_FLAG)},
    {TF_NUMBER_OPTION("promote_every", TF_CODEGEN_PROMOTE_EVERY),
     .is_kept = true},
    {TF_NUMBER_OPTION("slices", TF_CODEGEN_SLICES)},
    {0},
};

static void check_options(const tf_env_t *env, const tf_tile_t *tile,
                          tf_report_t *report) {
  bool decodes = tf_codegen_decodes_any(env);
  if (tile->options[TF_CODEGEN_SLICES] > 1 && !decodes)
    tf_report_error(report, TF_RULE_TRAITS, "slices needs a quantized input");
  if (uses_tma(tile)) {
    if (!tf_codegen_has_tma(env) && !tf_attention_has_tma(env))
      tf_report_error(report, TF_RULE_TRAITS,
                      "tma needs wgmma, and a GEMM with at most one quantized "
                      "input, whose rows are multiples of 16 bytes, or an "
                      "attention whose heads are multiples of 8");
    else if (tf_codegen_swaps(tile) && env->computed[TILEFIT_OPERAND_A] !=
                                           env->computed[TILEFIT_OPERAND_B])
      tf_report_error(report, TF_RULE_TYPES, "swap needs A and B of one type");
    return;
  }
  if ((tile->cluster[TF_M] | tile->cluster[TF_N] |
       (decodes && tile->cluster[TF_K] > 0 ? 0 : tile->cluster[TF_K])) &
      ~1)
    tf_report_error(report, TF_RULE_CLUSTER,
                    "there is no kernel for clusters without tma%s",
                    decodes ? ", but along K" : "");
  for (int slot = TF_CODEGEN_PERSISTENT; slot < TF_CODEGEN_SLICES; ++slot)
    if (tile->options[slot] > 0)
      tf_report_error(report, TF_RULE_TRAITS, "%s needs tma",
                      options[slot].name);
}

void tf_codegen_check(const tf_env_t *env, const tf_plan_t *plan,
                      tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  const tf_tile_t *tile = &plan->tile;
  tf_type_t result = problem->result.type;
  if (env->target->arch->is_generic)
    tf_report_error(report, TF_RULE_TARGET,
                    "%s is a generic target; name one of its chips",
                    env->arch_name);
  if (env->target->arch->lacks_compiler)
    tf_report_error(report, TF_RULE_TARGET,
                    "LLVM 22 cannot compile kernels for %s", env->arch_name);
  check_options(env, tile, report);
  if (problem->op == TF_GEMM && tf_env_sums_in_blocks(env) &&
      problem->scale_block % tile->block[TF_K])
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "block K = %d does not divide the %d elements that share a "
                    "scale, which is applied to each step's sums",
                    tile->block[TF_K], problem->scale_block);
  if (env->scaling == TF_SCALED_BY_INSTRUCTION &&
      (tile->scale_block || tile->scale_type || tf_problem_is_scaled(problem)))
    tf_report_error(report, TF_RULE_TYPES,
                    "there is no kernel for block scales");
  else if (has_narrow_input(env))
    tf_report_error(
        report, TF_RULE_TYPES,
        "there is no kernel for %s x %s, or other types narrower than a byte",
        tf_type_name(problem->a.type), tf_type_name(problem->b.type));
  else if (!plan->forms)
    report_no_form(env, tile, report);
  if (tf_type_bytes(result) < (tf_type_is_integer(result) ? 1 : 2) ||
      result == TF_TF32)
    tf_report_error(report, TF_RULE_TYPES,
                    "there is no kernel for a result of type %s",
                    tf_type_name(result));
}

static void check_hardware(const tf_env_t *env, tf_plan_t *plan,
                           tf_report_t *report) {
  if (uses_tma(&plan->tile) && plan->instruction.form) {
    tf_check_instruction(env, plan, report);
    tf_check_warps(plan, report);
    tf_check_division(env, plan, report);
    tf_check_cluster(env, plan, report);
    if (tf_codegen_decodes_any(env) && tf_plan_has_async_matrix(plan))
      tf_codegen_check_decoding(env, plan, report);
    tf_codegen_check_tma(env, plan, report);
    return;
  }
  int32_t stages = (int32_t)tf_or_one(plan->tile.stages);
  tf_check_hardware(env, plan,
                    tf_copy_limit_depth(tf_codegen_copy(env), stages), report);
  if (plan->instruction.form && tf_codegen_decodes_any(env))
    tf_codegen_check_decoding(env, plan, report);
}

/// The findings from `first` on were worded for B' x A'.
static TF_COLD void mention_swap(tf_findings_t *findings, size_t first) {
  for (size_t i = first; i < findings->count; ++i) {
    char *message = findings->messages[i];
    size_t length = strlen(message);
    snprintf(message + length, sizeof findings->messages[i] - length,
             " (swap has exchanged M with N, and A with B)");
  }
}

static void judge(const tf_env_t *env, tf_plan_t *plan, tf_report_t *report) {
  if (env->problem.op == TF_ATTENTION) {
    tf_attention_prefer_tma(env, plan);
    tf_codegen_check(env, plan, report);
    tf_codegen_judge_attention(env, plan, report);
    return;
  }
  if (tf_codegen_decodes_any(env))
    tf_codegen_plan_decoding(env, plan);
  tf_codegen_check(env, plan, report);
  if (!tf_codegen_swaps(&plan->tile)) {
    tf_judge_hardware(env, plan, check_hardware, tf_codegen_copy(env), report);
    return;
  }
  size_t first = report->findings ? report->findings->count : 0;
  tf_env_t swapped = *env;
  tf_codegen_orient(&swapped, plan);
  tf_judge_hardware(&swapped, plan, check_hardware, tf_codegen_copy(env),
                    report);
  tf_codegen_orient(&swapped, plan);
  if (tf_report_wants_text(report))
    mention_swap(report->findings, first);
}

static void schedule(const tf_env_t *env, tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  tf_plan_copy_by(plan, uses_tma(tile) ? TF_COPY_TMA : tf_codegen_copy(env));
  if (tile->options[TF_CODEGEN_PERSISTENT] == TF_TRUE)
    plan->grid.scheduler = TF_PERSISTENT;
  if (env->problem.op == TF_ATTENTION)
    tf_codegen_schedule_attention(env, plan);
}

static tf_placement_t place(const tf_env_t *env, const tf_plan_t *plan,
                            tilefit_operand_t operand) {
  if (!tf_codegen_swaps(&plan->tile))
    return tf_codegen_place(env, plan, operand);
  tf_env_t swapped_env = *env;
  tf_plan_t swapped = *plan;
  tf_codegen_orient(&swapped_env, &swapped);
  tf_placement_t placement =
      tf_codegen_place(&swapped_env, &swapped, tf_operand_swapped(operand));
  tf_layout_transpose(&placement.layout);
  if (placement.major != TF_K)
    placement.major = placement.major == TF_M ? TF_N : TF_M;
  return placement;
}

static const tf_search_axis_t axes[] = {
    TF_SEARCH_AXIS(warps, 4, 8, 16, 2, 1),
    TF_SEARCH_AXIS(split_k, 0, 2, 4, 8, 16, 32),
    TF_SEARCH_AXIS(stages, 1, 2, 3, 4, 5, 6, 7, 8),
};

const tf_backend_t tf_codegen_backend = {
    .name = "codegen",
    .options = options,
    .axes = axes,
    .register_rates = tf_gemm_register_rates,
    .attention_register_rates = tf_attention_register_rates,
    .other_ops = TF_OP_BIT(TF_ATTENTION) | TF_OP_BIT(TF_CONV),
    .dequantizes = true,
    .keeps_scales_in_registers = true,
    .splits_k = true,
    .splits_keys = true,
    .has_no_defaults = true,
    .prepare = prepare,
    .judge = judge,
    .suggest = tf_codegen_suggest_attention,
    .place = place,
    .schedule = schedule,
    .judges_alike = tf_always_judges_alike};
