//===- Style.c - Which kernel a problem and a tile stand for --------------===//

#include "Backend/Triton/Style.h"

#include "Tile/Backend.h"

#include <inttypes.h>

bool tf_triton_calls_dot_scaled(const tf_env_t *env) {
  const tf_problem_t *problem = &env->problem;
  return tf_problem_is_scaled(problem) &&
         !(problem->scale_type &&
           tf_type_bits(problem->scale_type) > TF_BITS_PER_BYTE) &&
         !(tf_env_decodes(env, TILEFIT_OPERAND_B) &&
           tf_type_is_integer(problem->b.type));
}

// A flattened or specialized loop reads one tile's accumulator while it starts
// on the next.
int32_t tf_style_accumulators(const tf_env_t *env, const tf_tile_t *tile) {
  bool overlaps =
      tf_style_is_specialized(env, tile)
          ? tf_style_is_persistent(tile)
          : tf_style_has(tile, TF_TRITON_FLATTEN) && tile->stages > 1;
  return overlaps ? 2 : 1;
}

/// The rows of a descriptor's block, and of its tensor, are whole 16 bytes.
static bool check_descriptors(const tf_env_t *env, const tf_tile_t *tile,
                              tf_report_t *report) {
  enum { UNIT_BITS = 128 };
  const tf_problem_t *problem = &env->problem;
  int last = problem->op == TF_GEMM ? TILEFIT_OPERAND_ACC : TILEFIT_OPERAND_A;
  for (int operand = 0; operand <= last; ++operand) {
    tf_dim_t dim = tf_problem_major(problem, operand);
    tf_type_t type = problem->operands[operand].type;
    int64_t size = problem->size[dim];
    int32_t unit = UNIT_BITS / tf_type_bits(type);
    if (tile->block[dim] < unit) {
      tf_report_error(report, TF_RULE_DIVISIBILITY,
                      "block %c = %d is less than the %d of %s that a tensor "
                      "descriptor needs",
                      tf_dim_letter(dim), tile->block[dim], unit,
                      tf_type_name(type));
      return false;
    }
    // The kernel's author may have padded the rows.
    if (size != TF_DYNAMIC && size % unit)
      tf_report_warning(report, TF_RULE_ALIGNMENT,
                        "a tensor descriptor's rows must be a multiple of 16 "
                        "bytes apart, so %c = %" PRId64 " needs padding",
                        tf_dim_letter(dim), size);
  }
  return true;
}

/// Why Triton fails on a loop with warp_specialize, or NULL.
static const char *specialization_fault(const tf_env_t *env,
                                        const tf_tile_t *tile) {
  enum { GROUP_WARPS = 4 };
  if (!tf_style_is_specialized(env, tile))
    return NULL;
  // From 3.8, a loop of pointers compiles with any number.
  if (tf_tile_warp_count(tile) % GROUP_WARPS &&
      (tf_style_has(tile, TF_TRITON_TMA) ||
       !tf_triton_is_from(env, TF_TRITON_3_8)))
    return "the warps must be a multiple of 4";
  if (tf_style_is_persistent(tile) && !tf_style_has(tile, TF_TRITON_FLATTEN) &&
      !tf_triton_is_from(env, TF_TRITON_3_7))
    return "a persistent loop must be flattened";
  return NULL;
}

bool tf_style_check(const tf_env_t *env, const tf_tile_t *tile,
                    tf_report_t *report) {
  const char *fault = specialization_fault(env, tile);
  if (fault)
    tf_report_error(report, TF_RULE_TRAITS,
                    "for warp_specialize in Triton %s, %s",
                    tf_env_backend_version(env), fault);
  return (!tf_style_has(tile, TF_TRITON_TMA) ||
          check_descriptors(env, tile, report)) &&
         !fault;
}

/// What keeps attention from being modelled to the byte, or NULL.
static const char *attention_doubt(const tf_env_t *env, const tf_plan_t *plan) {
  enum { HALF_BITS = 16 };
  const tf_tile_t *tile = &plan->tile;
  if (tf_style_has(tile, TF_TRITON_TMA) || tf_style_is_persistent(tile) ||
      tf_style_has(tile, TF_TRITON_WARP_SPECIALIZE))
    return "tma, persistent or warp_specialize in attention";
  if (!plan->instruction.form || !plan->chained.instruction.form)
    return "attention that has no matrix instruction";
  if (tf_type_bits(env->problem.a.type) != HALF_BITS)
    return "attention in other types than f16 and bf16";
  return env->problem.is_masked ? "a mask from memory" : NULL;
}

/// The same for the way in which a GEMM's inputs are converted and scaled.
static const char *conversion_doubt(const tf_env_t *env, const tf_dot_t *dot,
                                    const tf_plan_t *plan) {
  const tf_problem_t *problem = &env->problem;
  tf_type_t a = problem->a.type, b = problem->b.type;
  bool decodes = tf_triton_decodes_weights(env);
  if (dot->is_scaled)
    return "tl.dot_scaled";
  if (decodes && !(problem->scale_block && (b == TF_I4 || b == TF_UI4)))
    return "weights other than 4-bit integers with a scale block";
  if (!decodes && problem->scale_block &&
      (problem->scale_type != TF_F32 || tf_type_bits(a) != TF_BITS_PER_BYTE ||
       tf_type_bits(b) != TF_BITS_PER_BYTE))
    return "scales at each step, other than f32 on two 8-bit inputs";
  if (problem->scale_block &&
      (problem->a.has_zero_point || problem->b.has_zero_point))
    return "zero points";
  if (tf_type_bits(a) > tf_type_bits(dot->a) ||
      tf_type_bits(b) > tf_type_bits(dot->b))
    return "an input that is cast to a narrower type";
  if (!plan->instruction.form &&
      (problem->scale_block || (a != b && a != dot->a && b == dot->b)))
    return "scales or a cast A, and no matrix instruction";
  return NULL;
}

/// The same for packed weights on AMD, where the compiler sometimes decodes
/// them in the dot's own layout. Its choice depends on accidents, such as block
/// M being equal to block K.
static const char *decoding_doubt(const tf_env_t *env, const tf_plan_t *plan) {
  if (!tf_triton_decodes_weights(env) || tf_triton_is_nvidia(env))
    return NULL;
  if (tf_tile_warp_count(&plan->tile) == 1)
    return "packed weights and one warp on an AMD GPU";
  if (tf_triton_is_from(env, TF_TRITON_3_9) &&
      (env->catalog.isa & TF_ISA_RDNA3) &&
      plan->tile.block[TF_N] >= tf_plan_threads(env, plan))
    return "packed weights on RDNA3, and a column of them for each thread";
  return NULL;
}

/// The same for the way in which its loop is written.
static const char *loop_doubt(const tf_env_t *env, const tf_dot_t *dot,
                              const tf_plan_t *plan) {
  const tf_problem_t *problem = &env->problem;
  const tf_tile_t *tile = &plan->tile;
  bool has_descriptors = tf_style_has(tile, TF_TRITON_TMA);
  bool is_flattened = tf_style_has(tile, TF_TRITON_FLATTEN);
  if (tf_style_is_specialized(env, tile) &&
      !(has_descriptors && tf_style_is_persistent(tile)))
    return "warp_specialize, other than in a persistent loop with TMA";
  // Hopper has a pass of its own for that, which passes over a flattened loop.
  if (tf_style_has(tile, TF_TRITON_WARP_SPECIALIZE) &&
      tf_triton_has(env, TF_TRITON_WGMMA) && !(has_descriptors && is_flattened))
    return "warp_specialize on Hopper";
  if (is_flattened && !has_descriptors && !tf_triton_is_nvidia(env))
    return "a flattened loop of pointers on an AMD GPU";
  if (is_flattened && problem->scale_block)
    return "scales in a flattened loop";
  if (!has_descriptors)
    return NULL;
  if (problem->scale_block || tile->split_k > 1 ||
      tf_dot_casts(env, dot, TILEFIT_OPERAND_A) ||
      tf_dot_casts(env, dot, TILEFIT_OPERAND_B))
    return "tensor descriptors beside scales, casts or split_k";
  if (!plan->instruction.form || tf_triton_has(env, TF_TRITON_PADS_FOR_WMMA))
    return "tensor descriptors on this kind of instruction";
  if (tf_type_bits(dot->a) == TF_BITS_PER_BYTE &&
      (problem->a.is_column_major || !problem->b.is_column_major))
    return "descriptors of 8-bit inputs that do not run along K";
  return NULL;
}

static const char *doubt_of(const tf_env_t *env, const tf_dot_t *dot,
                            const tf_plan_t *plan) {
  if (tf_tile_cluster_size(&plan->tile) > 1 && !dot->is_scaled)
    return "num_ctas above 1";
  if (env->problem.op == TF_ATTENTION)
    return attention_doubt(env, plan);
  const char *doubt = conversion_doubt(env, dot, plan);
  doubt = doubt ? doubt : decoding_doubt(env, plan);
  return doubt ? doubt : loop_doubt(env, dot, plan);
}

void tf_style_warn(const tf_env_t *env, const tf_dot_t *dot, tf_plan_t *plan,
                   tf_report_t *report) {
  const tf_tile_t *tile = &plan->tile;
  const char *doubt = doubt_of(env, dot, plan);
  plan->is_estimate = doubt != NULL;
  if (doubt)
    tf_report_warning(report, TF_RULE_SHARED_MEMORY,
                      "with %s, the shared memory is an estimate", doubt);
  if (tile->options[TF_TRITON_PACKED_IN] && !tf_triton_decodes_weights(env))
    tf_report_warning(report, TF_RULE_TYPES,
                      "packed_in has no effect, as B is not unpacked or scaled "
                      "before the dot");
  if (tf_env_sums_in_blocks(env) &&
      env->problem.scale_block % tile->block[TF_K])
    tf_report_warning(report, TF_RULE_DIVISIBILITY,
                      "block K = %d does not divide the scale block of %d, so "
                      "one scale for each step is not enough",
                      tile->block[TF_K], env->problem.scale_block);
}
