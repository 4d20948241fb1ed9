//===- Triton.c - What Triton does with a kernel --------------------------===//
//
// This follows the compiler: it chooses as Triton would, and counts what that
// takes. Triton compiles nearly any tile, so most of what the generic backend
// rejects is a warning here.
//
//===----------------------------------------------------------------------===//

#include "Backend/Backends.h"
#include "Backend/Limits/Limits.h"
#include "Backend/Triton/Compile.h"
#include "Backend/Triton/Place.h"
#include "Backend/Triton/Requested.h"
#include "Backend/Triton/Rules.h"
#include "Backend/Triton/Schedule.h"
#include "Backend/Triton/Shared.h"
#include "Backend/Triton/Style.h"
#include "Support/Math.h"
#include "Tile/Attention.h"
#include "Tile/Rules.h"

enum {
  DEFAULT_WARPS = 4,
  DEFAULT_NVIDIA_STAGES = 3,
  DEFAULT_AMD_STAGES = 2,
  /// Far past any GPU's limit, and small enough to lay out.
  MAX_WARPS = 256,
  MAX_KPACK = 16,
  SMALL_SIDE = 16,
};

static tf_type_t accumulator_of(const tf_env_t *env, const tf_tile_t *tile,
                                tf_type_t input) {
  const tf_problem_t *problem = &env->problem;
  if (!problem->may_widen_acc)
    return problem->acc;
  tf_type_t acc = tile->acc_type ? tile->acc_type : tf_dot_accumulator(input);
  return tf_type_holds(acc, problem->acc) ? acc : problem->acc;
}

/// A request for an instruction stands for the option that would get it.
static int32_t side_of(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  if (tile->options[TF_TRITON_NONKDIM] || !tf_triton_has(env, TF_TRITON_MFMA))
    return (int32_t)tf_max(tile->options[TF_TRITON_NONKDIM], 0);
  int32_t side = tile->instr[TF_M] == tile->instr[TF_N] ? tile->instr[TF_M] : 0;
  if (tile->instruction[0] && plan->forms)
    side = tf_env_best_form(env, plan->forms)->m;
  return side >= SMALL_SIDE ? side : 0;
}

/// The type that an input is cast to as it arrives: that of the other, if that
/// is a 16-bit float and this an integer or a narrower float.
static tf_type_t cast_of(const tf_env_t *env, tilefit_operand_t input) {
  const tf_operand_t *operands = env->problem.operands;
  tf_type_t own = operands[input].type,
            other = operands[tf_operand_swapped(input)].type;
  // Only weights are unpacked.
  if (input == TILEFIT_OPERAND_A && tf_type_bits(own) < TF_BITS_PER_BYTE)
    return own;
  if (tf_env_decodes(env, input))
    return env->computed[input];
  return (other == TF_F16 || other == TF_BF16) &&
                 (tf_type_is_integer(own) || tf_type_is_fp8(own))
             ? other
             : own;
}

static tf_dot_t dot_of(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_problem_t *problem = &env->problem;
  const tf_tile_t *tile = &plan->tile;
  tf_dot_t dot = {
      .a = problem->a.type,
      .b = problem->b.type,
      .block = {tile->block[TF_M], tile->block[TF_N], tile->block[TF_K]},
      .warps = (int32_t)tf_min(tf_tile_warp_count(tile), MAX_WARPS),
      .side = side_of(env, plan),
      .kpack = (int32_t)tf_or_one(tile->options[TF_TRITON_KPACK]),
      .is_stacked_pair = tile->cluster[TF_M] == 2 && tile->cluster[TF_N] == 1,
      .is_scaled = tf_triton_calls_dot_scaled(env)};
  if (problem->op == TF_ATTENTION) {
    // The kernel masks V's columns up to a power of two.
    int64_t columns = tf_min(tf_value_dim(env, tile), TF_TRITON_MAX_ELEMENTS);
    dot.link = TF_CHAIN_HEAD;
    for (dot.tail_columns = SMALL_SIDE; dot.tail_columns < columns;)
      dot.tail_columns *= 2;
  }
  if (!dot.is_scaled) {
    dot.a = cast_of(env, TILEFIT_OPERAND_A);
    dot.b = cast_of(env, TILEFIT_OPERAND_B);
  }
  dot.acc = accumulator_of(env, tile, dot.a);
  if (!dot.is_scaled && tf_triton_has(env, TF_TRITON_WIDENS_FNUZ) &&
      tf_type_is_fp8(dot.a) && tf_type_is_fp8(dot.b) &&
      (tf_type_is_fnuz(dot.a) || tf_type_is_fnuz(dot.b)))
    dot.a = dot.b = TF_F16;
  return dot;
}

static bool check_kpack(const tf_env_t *env, const tf_dot_t *dot,
                        tf_report_t *report) {
  if (!tf_triton_has(env, TF_TRITON_MFMA) ||
      tf_triton_has(env, TF_TRITON_IGNORES_KPACK) ||
      (tf_is_power_of_two(dot->kpack) && dot->kpack <= MAX_KPACK))
    return true;
  tf_report_error(report, TF_RULE_TRAITS,
                  "kpack is %d; it must be a power of two up to %d", dot->kpack,
                  MAX_KPACK);
  return false;
}

/// A request for a k_width stands for the kpack that would get it.
static tf_dot_choice_t choose(const tf_env_t *env, const tf_tile_t *tile,
                              tf_dot_t *dot) {
  tf_dot_choice_t choice = tf_dot_choose(env, dot);
  if (tile->options[TF_TRITON_KPACK] || !choice.k_width ||
      tile->k_width <= choice.k_width)
    return choice;
  int32_t kpack = tile->k_width / choice.k_width;
  if (tf_is_power_of_two(kpack) && kpack <= MAX_KPACK)
    dot->kpack = kpack;
  return tf_dot_choose(env, dot);
}

/// Tuning files avoid this crash by setting matrix_instr_nonkdim, so a request
/// that leaves that open is completed the same way.
static void avoid_pingpong_bug(tf_compiled_dot_t *compiled, tf_plan_t *plan,
                               tf_report_t *report) {
  static const char bug[] =
      "Triton 3.6 crashes on a pipelined loop with no matrix instruction";
  compiled->dot.side = SMALL_SIDE;
  tf_dot_choice_t choice = tf_dot_choose(compiled->env, &compiled->dot);
  if (plan->tile.options[TF_TRITON_NONKDIM] || !choice.instruction.form) {
    tf_report_error(report, TF_RULE_INSTRUCTION, "%s", bug);
    return;
  }
  tf_report_warning(report, TF_RULE_INSTRUCTION,
                    "%s, so this tile needs matrix_instr_nonkdim = %d", bug,
                    SMALL_SIDE);
  plan->tile.options[TF_TRITON_NONKDIM] = SMALL_SIDE;
  tf_triton_check_choice(compiled->env, &compiled->dot, &choice, report);
  tf_triton_compile(compiled, &choice, plan);
}

static void judge_dot(tf_compiled_dot_t *compiled, tf_plan_t *plan,
                      tf_report_t *report) {
  const tf_env_t *env = compiled->env;
  const tf_encoding_t *encoding = &compiled->encoding;
  tf_dot_t *dot = &compiled->dot;
  tf_saved_keys_t requested = tf_saved_keys_of(&plan->tile);
  tf_dot_choice_t choice = choose(env, &plan->tile, dot);
  tf_triton_check_choice(env, dot, &choice, report);
  bool is_pipelined = tf_triton_compile(compiled, &choice, plan);
  if (is_pipelined && !plan->instruction.form &&
      tf_triton_has(env, TF_TRITON_PINGPONG_BUG))
    avoid_pingpong_bug(compiled, plan, report);
  tf_check_shared_memory(env, plan, report);
  if (encoding->kind == TF_DOT_TCGEN05)
    tf_check_tensor_memory(env, plan, report);
  if (tf_plan_threads(env, plan) <= env->target->limits.max_threads_per_block)
    tf_check_registers(env, plan, report);
  tf_saved_keys_restore(env, dot, encoding, &requested, plan, report);
  tf_triton_warn_of_types(env, dot, plan, report);
  tf_style_warn(env, dot, plan, report);
  tf_triton_warn_of_waste(encoding, report);
}

/// Returns whether Triton gets as far as allocating memory.
static bool check_source(const tf_env_t *env, const tf_dot_t *dot,
                         const tf_plan_t *plan, tf_report_t *report) {
  const tf_tile_t *tile = &plan->tile;
  bool compiles = tf_triton_check_types(env, dot, report);
  if (dot->link) {
    tf_dot_t tail = tf_dot_tail(dot);
    tf_check_head_dim(env, plan, report);
    compiles = compiles && tf_triton_check_keys(env, &tail, report);
  }
  compiles &= tf_triton_check_sizes(tile, dot->tail_columns, report);
  compiles &= check_kpack(env, dot, report);
  return tf_style_check(env, tile, report) && compiles;
}

/// The language's rules hold whatever the compiler does.
static void judge_unmodelled(const tf_env_t *env, tf_plan_t *plan,
                             tf_report_t *report) {
  tf_triton_check_sizes(&plan->tile, 0, report);
  tf_judge_by_limits(env, plan,
                     tf_triton_is_intel(env)
                         ? "Triton for Intel GPUs is not modelled"
                         : "Triton for this chip is not modelled",
                     report);
}

static void judge(const tf_env_t *env, tf_plan_t *plan, tf_report_t *report) {
  tf_tile_t *tile = &plan->tile;
  if (!tile->warps[TF_M])
    tile->warps[TF_M] = DEFAULT_WARPS;
  if (!tile->stages)
    tile->stages =
        tf_triton_is_nvidia(env) ? DEFAULT_NVIDIA_STAGES : DEFAULT_AMD_STAGES;
  if (tf_triton_is_unmodelled(env)) {
    judge_unmodelled(env, plan, report);
    return;
  }
  if (!tf_triton_check_target(env, report))
    return;
  tf_compiled_dot_t compiled;
  compiled.env = env;
  compiled.dot = dot_of(env, plan);
  if (check_source(env, &compiled.dot, plan, report))
    judge_dot(&compiled, plan, report);
  tf_check_threads(env, plan, report);
  if (tile->cluster[TF_M] || tile->cluster_split[TF_M] ||
      tile->cluster_order[TF_M])
    tf_check_cluster(env, plan, report);
}

// Fitted to Triton 3.6, with test/Peers/Registers. On NVIDIA the cost model was
// fitted to the usual rates, which only many loads depart from.
// clang-format off
static const tf_register_rates_t register_rates[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_TENSOR_MEMORY]   = {.base = 26, .per_load = 0.5, .drains_tensor_memory = true},
  [TF_LOOP_MMA]             = {.base = 20, .per_slice_register = 1, .per_load = 1.5, .per_late_load = 1.5},
  [TF_LOOP_MFMA]            = {.base = 17, .per_step_register = {0, 0.94}, .per_slice = 1.8, .uncertainty = 0.1},
  [TF_LOOP_AGPR_MFMA]       = {.base = 17, .per_step_register = {0, 0.94}, .per_slice = 1.8, .full_agprs = 177, .uncertainty = 0.1},
  [TF_LOOP_WMMA]            = {.base = 16, .per_lone_step_register = 0.28, .per_slice = 5, .uncertainty = 0.15},
  [TF_LOOP_REPLICATED_WMMA] = {.base = 37, .per_lone_step_register = 0.3, .per_slice = 5.9, .uncertainty = 0.15},
  [TF_LOOP_FMA]             = {.base = 36, .per_slice_register = 4, .per_load = 1.5, .uncertainty = 0.15},
  [TF_LOOP_WIDENING_FMA]    = {.base = 24, .per_step_register = {1.44, 1.44}, .uncertainty = 0.1},
  [TF_LOOP_AMD_FMA]         = {.base = 40, .per_slice_register = 1, .per_lone_step_register = 0.52, .uncertainty = 0.15},
};
static const tf_register_rates_t attention_register_rates[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_TENSOR_MEMORY]   = {.base = 26, .per_score = 0.25, .uncertainty = 0.1, .drains_tensor_memory = true},
  [TF_LOOP_MMA]             = {.base = 20, .per_slice_register = 1, .per_load = 1.5, .per_query_register = 0.65, .uncertainty = 0.2},
  [TF_LOOP_MFMA]            = {.base = 18, .per_step_register = {0, 0.18}, .per_slice = 3.54, .per_value_slice = 2.9, .shared_p = 20,
                               .uncertainty = 0.15, .stages_in_turn = true},
  [TF_LOOP_AGPR_MFMA]       = {.base = 103, .per_step_register = {0.97, 0.1}, .full_agprs = 35, .per_value_slice = 3.6, .shared_p = 40,
                               .uncertainty = 0.15, .stages_in_turn = true},
  [TF_LOOP_WMMA]            = {.base = 6, .per_step_register = {2.07, 0.38}, .per_lone_step_register = -0.38, .shared_p = 27,
                               .uncertainty = 0.2, .stages_in_turn = true},
  [TF_LOOP_REPLICATED_WMMA] = {.base = 56, .per_step_register = {0.65, 0.08}, .shared_p = 48, .uncertainty = 0.2, .stages_in_turn = true},
  [TF_LOOP_WIDENING_FMA]    = {.base = 20, .per_step_register = {0.4, 0.4}, .per_value_slice = 2.6, .uncertainty = 0.15},
};
// clang-format on

static const char *const containers[] = {"i8", "i32", NULL};

static const tf_key_t options[] = {
    {TF_NUMBER_OPTION("matrix_instr_nonkdim", TF_TRITON_NONKDIM),
     .allows_zero = true},
    {TF_NUMBER_OPTION("kpack", TF_TRITON_KPACK)},
    {TF_NUMBER_OPTION("waves_per_eu", TF_TRITON_WAVES_PER_EU),
     .allows_zero = true},
    {TF_OPTION("tma", TF_TRITON_TMA, TF_KEY_FLAG), .is_kept = true},
    {TF_OPTION("persistent", TF_TRITON_PERSISTENT, TF_KEY_FLAG),
     .is_kept = true},
    {TF_OPTION("flatten", TF_TRITON_FLATTEN, TF_KEY_FLAG), .is_kept = true},
    {TF_OPTION("warp_specialize", TF_TRITON_WARP_SPECIALIZE, TF_KEY_FLAG)},
    {TF_OPTION("packed_in", TF_TRITON_PACKED_IN, TF_KEY_WORD),
     .words = containers, .is_kept = true},
    {0},
};

static const char *const versions[] = {TF_TRITON_RELEASES, NULL};

const tf_backend_t tf_triton_backend = {.name = "triton",
                                        .versions = versions,
                                        .options = options,
                                        .axes = tf_usual_axes,
                                        .stage_name = "buffer",
                                        .register_rates = register_rates,
                                        .attention_register_rates =
                                            attention_register_rates,
                                        .other_ops = TF_OP_BIT(TF_ATTENTION),
                                        .dequantizes = true,
                                        .splits_k = true,
                                        .uses_fullest_arch = true,
                                        .has_fixed_defaults = true,
                                        .prepare = tf_triton_prepare,
                                        .judge = judge,
                                        .place = tf_triton_place,
                                        .share = tf_triton_share,
                                        .schedule = tf_triton_schedule,
                                        .judges_alike = tf_triton_aligns_alike};
