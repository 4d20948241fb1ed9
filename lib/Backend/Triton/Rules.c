//===- Rules.c - What Triton refuses, or compiles at a cost ---------------===//

#include "Backend/Triton/Rules.h"

#include "Backend/Triton/Style.h"
#include "Support/Math.h"
#include "Tile/Backend.h"

#include <inttypes.h>

#define REFUSE(...) (tf_report_error(__VA_ARGS__), false)

bool tf_triton_check_target(const tf_env_t *env, tf_report_t *report) {
  if (tf_triton_is_unmodelled(env) && !tf_triton_is_intel(env))
    return REFUSE(report, TF_RULE_TARGET, "Triton for %s is not modelled",
                  env->arch_name);
  return tf_triton_has(env, TF_TRITON_COMPILES) ||
         REFUSE(report, TF_RULE_TARGET, "Triton %s does not compile for %s",
                tf_env_backend_version(env), tilefit_target_arch(env->target));
}

static bool check_power(tf_rule_t rule, const char *name, int64_t value,
                        tf_report_t *report) {
  return tf_is_power_of_two(value) ||
         REFUSE(report, rule,
                "%s = %" PRId64 " is not a power of two, as Triton needs", name,
                value);
}

bool tf_triton_check_sizes(const tf_tile_t *tile, int32_t value_columns,
                           tf_report_t *report) {
  static const char *const names[] = {"block M", "block N", "block K"};
  bool is_fine =
      check_power(TF_RULE_WARPS, "warps", tf_tile_warp_count(tile), report);
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    is_fine &=
        check_power(TF_RULE_DIVISIBILITY, names[dim], tile->block[dim], report);
    if (tile->cluster[dim])
      is_fine &= check_power(TF_RULE_CLUSTER, "cluster",
                             tf_max(tile->cluster[dim], 0), report);
  }
  int64_t m = tile->block[TF_M] * tf_or_one(tile->cluster[TF_M]);
  int64_t n = tile->block[TF_N] * tf_or_one(tile->cluster[TF_N]);
  int64_t elements =
      tf_max(tf_saturating_mul(m, n),
             tf_max(m, n) * tf_max(tile->block[TF_K], value_columns));
  if (elements > TF_TRITON_MAX_ELEMENTS)
    return REFUSE(report, TF_RULE_TRAITS,
                  "has a tensor of %" PRId64 " elements; Triton allows %d",
                  elements, TF_TRITON_MAX_ELEMENTS);
  return is_fine;
}

static bool has_fp8(const tf_env_t *env, tf_type_t type) {
  return type == TF_F8E5M2 ||
         (type == TF_F8E4M3FN && tf_triton_has(env, TF_TRITON_E4M3)) ||
         (tf_type_is_fnuz(type) && tf_triton_has(env, TF_TRITON_FNUZ));
}

static bool check_result(const tf_env_t *env, tf_report_t *report) {
  tf_type_t type = env->problem.result.type;
  return tf_type_bits(type) > TF_BITS_PER_BYTE || type == TF_I8 ||
         type == TF_UI8 || has_fp8(env, type) ||
         REFUSE(report, TF_RULE_TYPES,
                "Triton cannot store a result of %s on %s", tf_type_name(type),
                env->arch_name);
}

static bool check_input(const tf_env_t *env, tf_type_t type,
                        tf_report_t *report) {
  bool is_taken = type == TF_F16 || type == TF_BF16 || type == TF_I8 ||
                  type == TF_F32 || type == TF_F64 || has_fp8(env, type) ||
                  (type == TF_TF32 && tf_triton_has(env, TF_TRITON_TF32));
  return is_taken ||
         REFUSE(report, TF_RULE_TYPES,
                "tl.dot takes no %s on %s; it takes i8, f8E5M2%s%s, f16, "
                "bf16%s, f32 and f64",
                tf_type_name(type), env->arch_name,
                tf_triton_has(env, TF_TRITON_E4M3) ? ", f8E4M3FN" : "",
                tf_triton_has(env, TF_TRITON_FNUZ) ? ", their FNUZ forms" : "",
                tf_triton_has(env, TF_TRITON_TF32) ? ", tf32" : "");
}

static bool check_accumulator(const tf_dot_t *dot, tf_report_t *report) {
  tf_type_t usual = tf_dot_accumulator(dot->a);
  bool may_be_f16 = dot->a == TF_F16 || tf_type_is_fp8(dot->a);
  return dot->acc == usual || (dot->acc == TF_F16 && may_be_f16) ||
         REFUSE(report, TF_RULE_TYPES, "tl.dot accumulates %s in %s%s, not %s",
                tf_type_name(dot->a), tf_type_name(usual),
                may_be_f16 ? " or f16" : "", tf_type_name(dot->acc));
}

/// NVIDIA's compiler wants one instruction's worth of K.
static int32_t least_k(const tf_env_t *env, const tf_dot_t *dot) {
  enum { INSTRUCTION_BITS = 256, LEAST_BEFORE_3_8 = 16 };
  if (!tf_triton_is_nvidia(env))
    return 1;
  return (int32_t)tf_max(
      INSTRUCTION_BITS / tf_type_bits(dot->a),
      tf_triton_is_from(env, TF_TRITON_3_8) ? 1 : LEAST_BEFORE_3_8);
}

static bool check_k(const tf_env_t *env, const tf_dot_t *dot,
                    tf_report_t *report) {
  int32_t least = least_k(env, dot);
  return dot->block[TF_K] >= least ||
         REFUSE(report, TF_RULE_DIVISIBILITY,
                "block K = %d is less than the %d that tl.dot needs for %s",
                dot->block[TF_K], least, tf_type_name(dot->a));
}

static bool is_microscaled(tf_type_t type) {
  return type == TF_F4E2M1FN || type == TF_F8E4M3FN || type == TF_F8E5M2 ||
         type == TF_F16 || type == TF_BF16;
}

static bool check_scaled(const tf_env_t *env, const tf_dot_t *dot,
                         tf_report_t *report) {
  enum { MX_BLOCK = 32, NVFP4_BLOCK = 16 };
  tf_type_t scale = env->problem.scale_type;
  int32_t block = env->problem.scale_block;
  bool is_nvfp4 = scale == TF_F8E4M3FN || (!scale && block == NVFP4_BLOCK);
  int32_t wanted = is_nvfp4 ? NVFP4_BLOCK : MX_BLOCK;
  if (!is_microscaled(dot->a) || !is_microscaled(dot->b) ||
      dot->acc != TF_F32 || (scale && !is_nvfp4 && scale != TF_F8E8M0FNU) ||
      (block && block != wanted))
    return REFUSE(
        report, TF_RULE_TYPES,
        "tl.dot_scaled takes f4E2M1FN, f8E4M3FN, f8E5M2, f16 and bf16 into "
        "f32, with an f8E8M0FNU for each 32 or an f8E4M3FN for each 16");
  return dot->block[TF_K] >= wanted ||
         REFUSE(report, TF_RULE_DIVISIBILITY,
                "block K = %d is less than the %d that share a scale",
                dot->block[TF_K], wanted);
}

bool tf_triton_check_keys(const tf_env_t *env, const tf_dot_t *output,
                          tf_report_t *report) {
  int32_t least = least_k(env, output);
  return output->block[TF_K] >= least ||
         REFUSE(report, TF_RULE_DIVISIBILITY,
                "block N = %d is less than the %d keys that P x V needs for %s",
                output->block[TF_K], least, tf_type_name(output->a));
}

bool tf_triton_check_types(const tf_env_t *env, const tf_dot_t *dot,
                           tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  if (!check_result(env, report))
    return false;
  if (dot->is_scaled)
    return check_scaled(env, dot, report);
  // An integer that is cast never reaches the dot.
  TF_FOR_EACH_INPUT (input) {
    tf_type_t type = problem->operands[input].type;
    bool is_dropped =
        tf_dot_casts(env, dot, input) &&
        (tf_type_is_integer(type) || tf_type_bits(type) < TF_BITS_PER_BYTE);
    if (!is_dropped && !check_input(env, type, report))
      return false;
  }
  if (dot->a != dot->b && !(tf_type_is_fp8(dot->a) && tf_type_is_fp8(dot->b)))
    return REFUSE(
        report, TF_RULE_TYPES,
        "tl.dot needs A and B of one type, or both fp8, not %s and %s",
        tf_type_name(dot->a), tf_type_name(dot->b));
  if (dot->a == TF_I8 && tf_triton_is_nvidia(env) &&
      !tf_triton_has(env, TF_TRITON_MMA))
    return REFUSE(report, TF_RULE_TYPES,
                  "tl.dot takes i8 only from sm_80; f16 would work");
  bool is_fine = check_accumulator(dot, report);
  return check_k(env, dot, report) && is_fine;
}

/// Why Triton 3.6 or 3.7 fails on a dot that it accepted, or NULL.
static const char *early_fault(const tf_env_t *env, const tf_dot_t *dot,
                               const tf_instruction_t *instruction) {
  enum { SIDE = 16 };
  int32_t m = dot->block[TF_M], n = dot->block[TF_N];
  if (dot->a == TF_F64 && tf_dot_suits_tcgen05(env, dot))
    return "it tries tcgen05 for f64 at this size";
  if (tf_triton_has(env, TF_TRITON_WMMA) && instruction->form) {
    if (instruction->a != instruction->b && tf_triton_is(env, TF_TRITON_3_6))
      return "its WMMA needs A and B of one fp8 type";
    if ((m > 1 && m < SIDE) || (n > 1 && n < SIDE))
      return "matrix_instr_nonkdim asks for a WMMA that is larger than the "
             "block";
  }
  // gfx950 widens its 16-bit stores by swapping columns 4 and 8.
  if (instruction->m > SIDE && n < SIDE && (env->catalog.isa & TF_ISA_CDNA4) &&
      (env->problem.result.type == TF_F16 ||
       env->problem.result.type == TF_BF16))
    return "matrix_instr_nonkdim = 32 needs a block N of at least 16";
  return NULL;
}

/// Before 3.9, an MFMA for tf32 fails an assertion unless block K is at least
/// twice what the lanes of a row hold together.
static bool starves_tf32(const tf_env_t *env, const tf_dot_t *dot,
                         const tf_dot_choice_t *choice) {
  const tf_instruction_t *instruction = &choice->instruction;
  return instruction->a == TF_TF32 && tf_triton_has(env, TF_TRITON_MFMA) &&
         !tf_triton_is_from(env, TF_TRITON_3_9) &&
         dot->block[TF_K] < 2 * (int64_t)choice->k_width *
                                env->target->limits.warp_size / instruction->m;
}

/// 3.6 swaps an MFMA's inputs, but not the two fp8 types in its name (Triton's
/// pull request 9567). The MFMAs that also take fp4 name no types.
static bool confuses_fp8(const tf_env_t *env,
                         const tf_instruction_t *instruction) {
  return instruction->a != instruction->b && tf_triton_is(env, TF_TRITON_3_6) &&
         tf_triton_has(env, TF_TRITON_MFMA) &&
         !tf_type_in(TF_F4E2M1FN, instruction->form->inputs);
}

void tf_triton_check_choice(const tf_env_t *env, const tf_dot_t *dot,
                            const tf_dot_choice_t *choice,
                            tf_report_t *report) {
  enum { LARGE_SIDE = 32 };
  const tf_instruction_t *instruction = &choice->instruction;
  const char *fault = tf_triton_is_from(env, TF_TRITON_3_8)
                          ? NULL
                          : early_fault(env, dot, instruction);
  if (instruction->a == TF_BF16 && instruction->m == LARGE_SIDE &&
      instruction->form->needs == TF_ISA_CDNA1 &&
      (env->catalog.isa & TF_ISA_CDNA2))
    fault = "it picks the wrong bf16 instruction for a block K of 4";
  if (starves_tf32(env, dot, choice))
    fault = "with tf32, block K must be at least twice the instruction's K "
            "times kpack";
  if (fault)
    tf_report_error(report, TF_RULE_INSTRUCTION, "Triton %s crashes: %s",
                    tf_env_backend_version(env), fault);
  if (confuses_fp8(env, instruction))
    tf_report_error(
        report, TF_RULE_INSTRUCTION,
        "Triton 3.6 miscompiles this MFMA: it reads A as %s and B as %s",
        tf_type_name(instruction->b), tf_type_name(instruction->a));
}

//===----------------------------------------------------------------------===//
// Warnings
//===----------------------------------------------------------------------===//

void tf_triton_warn_of_types(const tf_env_t *env, const tf_dot_t *dot,
                             const tf_plan_t *plan, tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  const tf_instruction_t *instruction = &plan->instruction;
  tf_type_t b = instruction->form ? instruction->b : dot->b;
  bool casts_a = tf_dot_casts(env, dot, TILEFIT_OPERAND_A);
  // Packed or scaled weights are decoded as a matter of course.
  if (tf_triton_decodes_weights(env))
    return;
  if (casts_a != tf_dot_casts(env, dot, TILEFIT_OPERAND_B))
    tf_report_warning(
        report, TF_RULE_TYPES,
        "tl.dot needs A and B of one type, so the kernel has to %s to %s",
        casts_a ? "cast A" : "widen B", tf_type_name(b));
  else if (b != problem->b.type)
    tf_report_warning(report, TF_RULE_TYPES,
                      "emulated: Triton widens %s to %s here",
                      tf_type_name(problem->b.type), tf_type_name(b));
  if (instruction->form && instruction->form->acc != dot->acc)
    tf_report_warning(
        report, TF_RULE_TYPES,
        "emulated: Triton accumulates in %s, and rounds to %s at each step",
        tf_type_name(instruction->form->acc), tf_type_name(dot->acc));
}

void tf_triton_warn_of_waste(const tf_encoding_t *encoding,
                             tf_report_t *report) {
  const int32_t *block = encoding->block, *shape = encoding->shape,
                *warps = encoding->warps;
  if (encoding->kind == TF_DOT_FMA) {
    tf_report_warning(
        report, TF_RULE_INSTRUCTION,
        "Triton uses no matrix instruction here, only plain multiply-adds");
    return;
  }
  if (block[TF_M] < shape[TF_M] || block[TF_N] < shape[TF_N] ||
      block[TF_K] < shape[TF_K])
    tf_report_warning(report, TF_RULE_DIVISIBILITY,
                      "the block fills only part of an instruction of %dx%dx%d",
                      shape[TF_M], shape[TF_N], shape[TF_K]);
  if (encoding->kind == TF_DOT_TCGEN05)
    return;
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim) {
    int64_t tiles = encoding->tiles_per_warp[dim];
    if (tiles > 1 && block[dim] < tiles * warps[dim] * shape[dim])
      tf_report_warning(report, TF_RULE_DIVISIBILITY,
                        "with tiles_per_warp, the warps cover %" PRId64
                        " along %c, so they repeat the block's %d",
                        tiles * warps[dim] * shape[dim], tf_dim_letter(dim),
                        block[dim]);
  }
  int64_t busy = 1;
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim)
    busy *= block[dim] >= warps[dim] * shape[dim]
                ? warps[dim]
                : tf_max(1, block[dim] / shape[dim]);
  if (busy < warps[TF_M] * warps[TF_N])
    tf_report_warning(report, TF_RULE_WARPS,
                      "the block has work for %" PRId64
                      " of %dx%d warps; the others repeat it",
                      busy, warps[TF_M], warps[TF_N]);
}
