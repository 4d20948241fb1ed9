//===- Dot.c - What Triton makes of a tl.dot ------------------------------===//
//
// The decisions of its accelerate-matmul passes.
//
//===----------------------------------------------------------------------===//

#include "Backend/Triton/Dot.h"

#include "Backend/Triton/Encoding.h"
#include "Backend/Triton/Style.h"
#include "Support/Math.h"

/// The instruction to look for.
typedef struct dot_query {
  tf_dot_kind_t kind;
  tf_type_t a, b, acc;
  int32_t m, ctas;
  /// The longest K up to this, or else the shortest.
  int32_t k;
  bool is_scaled;
} dot_query_t;

static bool is_wanted(const tf_env_t *env, const tf_form_t *form,
                      const dot_query_t *wanted) {
  return form->acc == wanted->acc && tf_type_in(wanted->a, form->inputs) &&
         tf_type_in(wanted->b, form->inputs) &&
         (form->scale_block != 0) == wanted->is_scaled &&
         !tf_form_has(form, TF_SPARSE | TF_WEIGHT_STATIONARY) &&
         (form->m == wanted->m || (form->min_m && form->min_m <= wanted->m)) &&
         tf_form_ctas(form) == wanted->ctas &&
         tf_dot_kind(env, form) == wanted->kind;
}

static const tf_form_t *better(const tf_env_t *env, const tf_form_t *best,
                               const tf_form_t *form,
                               const dot_query_t *wanted) {
  if (!is_wanted(env, form, wanted))
    return best;
  if (!best ||
      (best->k > wanted->k ? form->k < best->k
                           : form->k > best->k && form->k <= wanted->k))
    return form;
  return best;
}

/// Its form is NULL if the target has none.
static tf_instruction_t find(const tf_env_t *env, const dot_query_t *wanted,
                             int32_t n) {
  const tf_problem_t *problem = &env->problem;
  const tf_form_t *best = NULL;
  // `env->forms` has the candidates for the problem's own types.
  if ((wanted->is_scaled && env->scaling == TF_SCALED_BY_INSTRUCTION) ||
      (wanted->a == env->computed[TILEFIT_OPERAND_A] &&
       wanted->b == env->computed[TILEFIT_OPERAND_B] &&
       wanted->acc == problem->acc &&
       (!tf_problem_is_scaled(problem) ||
        env->scaling != TF_SCALED_BY_INSTRUCTION))) {
    // They come with the longest K first.
    for (int32_t i = 0; i < env->form_count && !(best && best->k <= wanted->k);
         ++i)
      best = better(env, best, env->forms[i], wanted);
  } else {
    TF_FOR_EACH_FORM (form, &env->catalog)
      best = better(env, best, form, wanted);
  }
  if (!best)
    return (tf_instruction_t){0};
  return (tf_instruction_t){best, wanted->m, n, best->k, wanted->a, wanted->b};
}

static dot_query_t want(tf_dot_kind_t kind, const tf_dot_t *dot, int32_t m) {
  return (dot_query_t){kind, dot->a, dot->b,           dot->acc,
                       m,    1,      dot->block[TF_K], dot->is_scaled};
}

//===----------------------------------------------------------------------===//
// NVIDIA
//===----------------------------------------------------------------------===//

enum {
  WARP_ROWS = 16,
  WARP_COLUMNS = 8,
  GROUP_WARPS = 4,
  GROUP_ROWS = 64,
  MAX_N = 256
};

/// Whether the block suits an instruction that a group of warps issues.
static bool fills_warp_group(const tf_env_t *env, const tf_dot_t *dot) {
  int32_t least_n =
      tf_triton_is_from(env, TF_TRITON_3_8) ? WARP_COLUMNS : 2 * WARP_COLUMNS;
  return dot->warps >= GROUP_WARPS && dot->block[TF_M] >= GROUP_ROWS &&
         dot->block[TF_N] >= least_n;
}

bool tf_dot_suits_tcgen05(const tf_env_t *env, const tf_dot_t *dot) {
  return tf_triton_has(env, dot->a == TF_I8 ? TF_TRITON_TCGEN05_I8
                                            : TF_TRITON_TCGEN05) &&
         fills_warp_group(env, dot) && dot->warps <= 2 * GROUP_WARPS;
}

tf_storage_t tf_computed_a_storage(const tf_instruction_t *instruction) {
  if (!instruction->form ||
      instruction->form->family->accumulator != TF_IN_TENSOR_MEMORY)
    return TF_IN_REGISTERS;
  return tf_type_bits(instruction->a) > TF_BITS_PER_BYTE ? TF_IN_TENSOR_MEMORY
                                                         : TF_IN_SHARED_MEMORY;
}

static tf_dot_choice_t choose_tcgen05(const tf_env_t *env,
                                      const tf_dot_t *dot) {
  enum { MAX_M = 128, LEAST_PAIRED_N = 32 };
  dot_query_t wanted =
      want(TF_DOT_TCGEN05, dot, (int32_t)tf_min(dot->block[TF_M], MAX_M));
  if (dot->is_stacked_pair && !dot->is_scaled &&
      tf_triton_has(env, TF_TRITON_TCGEN05_PAIRS) &&
      dot->block[TF_N] >= LEAST_PAIRED_N) {
    wanted.ctas = 2;
    wanted.m *= 2;
  }
  return (tf_dot_choice_t){
      .instruction =
          find(env, &wanted, (int32_t)tf_min(dot->block[TF_N], MAX_N)),
      .warps = {GROUP_WARPS, dot->warps / GROUP_WARPS}};
}

static tf_dot_choice_t choose_wgmma(const tf_env_t *env, const tf_dot_t *dot) {
  int32_t along_m = (int32_t)tf_min(dot->warps, dot->block[TF_M] / WARP_ROWS);
  int32_t along_n = dot->warps / along_m;
  // Triton's list of sizes for i8 stops short of 256.
  int64_t n = tf_min(dot->a == TF_I8 ? MAX_N / 2 : MAX_N,
                     tf_max(dot->block[TF_N] / along_n, WARP_COLUMNS));
  // Each row of a softmax stays in one warp, even if others then repeat it.
  if (dot->link == TF_CHAIN_HEAD) {
    along_m = dot->warps;
    along_n = 1;
  }
  dot_query_t wanted = want(TF_DOT_WGMMA, dot, GROUP_ROWS);
  return (tf_dot_choice_t){.instruction = find(env, &wanted, (int32_t)n),
                           .warps = {along_m, along_n}};
}

static tf_dot_choice_t choose_mma(const tf_env_t *env, const tf_dot_t *dot) {
  bool is_short =
      dot->a == TF_F64 && !tf_triton_has(env, TF_TRITON_MMA_F64_16X8);
  dot_query_t wanted =
      want(TF_DOT_MMA, dot, is_short ? WARP_ROWS / 2 : WARP_ROWS);
  if (tf_type_is_fp8(dot->a) && !dot->is_scaled &&
      !tf_triton_has(env, TF_TRITON_MMA_FP8))
    wanted.a = wanted.b = TF_F16;
  // K is ordered for the narrowest type that was loaded.
  int64_t bits = tf_type_bits(env->problem.a.type);
  if (dot->is_scaled || !tf_triton_decodes_weights(env))
    bits = tf_type_bits(env->problem.b.type);
  if (tf_dot_casts(env, dot, TILEFIT_OPERAND_A))
    bits = tf_min(bits, tf_type_bits(env->problem.a.type));
  tf_dot_choice_t choice = {.instruction = find(env, &wanted, WARP_COLUMNS),
                            .warps = {1, 1},
                            .k_width =
                                (int32_t)tf_max(1, TF_REGISTER_BITS / bits)};
  // Both dots of a chain have all their warps along the tail's longer side.
  if (dot->link) {
    choice.warps[dot->block[TF_M] >= dot->tail_columns ? TF_M : TF_N] =
        dot->warps;
    return choice;
  }
  // Each doubling of the warps halves the longer run of instructions.
  int32_t steps[] = {(int32_t)tf_max(1, dot->block[TF_M] / WARP_ROWS),
                     dot->block[TF_N] / WARP_COLUMNS};
  for (int32_t warps = 1; warps < dot->warps; warps *= 2) {
    tf_dim_t dim = steps[TF_M] >= steps[TF_N] ? TF_M : TF_N;
    choice.warps[dim] *= 2;
    steps[dim] = (steps[dim] + 1) / 2;
  }
  return choice;
}

static tf_dot_choice_t choose_nvidia(const tf_env_t *env, const tf_dot_t *dot) {
  if (!tf_triton_has(env, dot->a == TF_F64 ? TF_TRITON_MMA_F64 : TF_TRITON_MMA))
    return (tf_dot_choice_t){0};
  if (dot->a != TF_F64 && tf_dot_suits_tcgen05(env, dot))
    return choose_tcgen05(env, dot);
  if (dot->a != TF_F64 && tf_triton_has(env, TF_TRITON_WGMMA) &&
      fills_warp_group(env, dot))
    return choose_wgmma(env, dot);
  return choose_mma(env, dot);
}

//===----------------------------------------------------------------------===//
// AMD
//===----------------------------------------------------------------------===//

enum { SMALL_SIDE = 16, LARGE_SIDE = 32 };

/// Doubles the warps along M while a warp has twice the steps there that it has
/// along N. If they then overhang N, the two counts change places. A chain's
/// head has all along M, and its tail as many as there is room for.
static void arrange(const tf_dot_t *dot, int32_t m, int32_t n,
                    int32_t out_warps[2]) {
  int32_t steps_m = dot->block[TF_M] / m, steps_n = dot->block[TF_N] / n;
  if (dot->link) {
    out_warps[TF_M] = dot->link == TF_CHAIN_HEAD
                          ? dot->warps
                          : (int32_t)tf_min(dot->warps, tf_max(steps_m, 1));
    out_warps[TF_N] = dot->warps / out_warps[TF_M];
    return;
  }
  int32_t along_m = 1, along_n = 1;
  while (along_m * along_n < dot->warps) {
    if (steps_m / 2 >= steps_n && steps_m > 1) {
      along_m *= 2;
      steps_m /= 2;
    } else {
      along_n *= 2;
      steps_n /= 2;
    }
  }
  bool overhangs = along_n * n > dot->block[TF_N];
  out_warps[TF_M] = overhangs ? along_n : along_m;
  out_warps[TF_N] = overhangs ? along_m : along_n;
}

/// The rows of the MFMA that suits the block, or 0.
static int32_t mfma_side(const tf_dot_t *dot) {
  int64_t shorter = tf_min(dot->block[TF_M], dot->block[TF_N]);
  int64_t longer = tf_max(dot->block[TF_M], dot->block[TF_N]);
  if (dot->side)
    return dot->side >= SMALL_SIDE ? dot->side : 0;
  if (shorter >= SMALL_SIDE)
    return shorter >= LARGE_SIDE && dot->a != TF_F64 ? LARGE_SIDE : SMALL_SIDE;
  return shorter >= TF_NARROW_MFMA && longer >= TF_NARROW_MFMA_SPAN
             ? TF_NARROW_MFMA
             : 0;
}

/// AMD's backend accumulates 16-bit results in f32 too.
static dot_query_t want_amd(tf_dot_kind_t kind, const tf_dot_t *dot,
                            int32_t m) {
  dot_query_t wanted = want(kind, dot, m);
  if (wanted.acc == TF_F16)
    wanted.acc = TF_F32;
  return wanted;
}

/// Lays out a chain's MFMAs so that its head's result is its tail's A.
static void suit_chain(const tf_env_t *env, const tf_dot_t *dot,
                       tf_dot_choice_t *choice) {
  enum { ACCUMULATOR_RUN = 4 };
  if (dot->link == TF_CHAIN_TAIL && (dot->a == TF_F16 || dot->a == TF_BF16))
    choice->k_width = ACCUMULATOR_RUN;
  // Two tiles of 16 rows make the A of one of 32.
  if (dot->link == TF_CHAIN_HEAD && (env->catalog.isa & TF_ISA_CDNA4) &&
      choice->instruction.m == SMALL_SIDE && dot->block[TF_N] == SMALL_SIDE &&
      dot->block[TF_M] >= LARGE_SIDE * dot->warps) {
    choice->tiles_per_warp[TF_M] = 2;
    choice->tiles_per_warp[TF_N] = 1;
  }
}

static tf_dot_choice_t choose_mfma(const tf_env_t *env, const tf_dot_t *dot) {
  int32_t side = mfma_side(dot), k = dot->block[TF_K];
  bool is_narrow = side == TF_NARROW_MFMA;
  dot_query_t wanted = want_amd(TF_DOT_MFMA, dot, side);
  if (tf_type_is_fp8(dot->a) && !tf_type_is_fnuz(dot->a) &&
      !tf_type_is_fnuz(dot->b) && !(env->catalog.isa & TF_ISA_CDNA4))
    wanted.a = wanted.b = TF_F16;
  tf_dot_choice_t choice = {.instruction = find(env, &wanted, side)};
  if (!side || !choice.instruction.form)
    return (tf_dot_choice_t){0};
  int32_t step =
      is_narrow ? tf_narrow_mfma_k(&choice.instruction) : choice.instruction.k;
  if (k < step)
    return (tf_dot_choice_t){0};
  int32_t shape[] = {side, side};
  choice.is_transposed = !is_narrow || dot->block[TF_M] >= TF_NARROW_MFMA_SPAN;
  if (is_narrow)
    shape[choice.is_transposed ? TF_M : TF_N] = TF_NARROW_MFMA_SPAN;
  arrange(dot, shape[TF_M], shape[TF_N], choice.warps);
  bool packs = !tf_triton_has(env, TF_TRITON_IGNORES_KPACK) &&
               (!tf_triton_is_from(env, TF_TRITON_3_8) ||
                (!is_narrow && k >= step * dot->kpack));
  choice.k_width =
      tf_triton_k_width(env, &choice.instruction, TILEFIT_OPERAND_A) *
      (packs && dot->link != TF_CHAIN_TAIL ? dot->kpack : 1);
  suit_chain(env, dot, &choice);
  return choice;
}

/// From 3.8 any tile is padded to a WMMA, and in 3.7 any K. In 3.6 that takes
/// matrix_instr_nonkdim, which the later ones ignore.
static bool suits_wmma(const tf_env_t *env, const tf_dot_t *dot) {
  const int32_t *block = dot->block;
  bool fills = tf_min(block[TF_M], block[TF_N]) >= SMALL_SIDE;
  if (tf_triton_is_from(env, TF_TRITON_3_8))
    return block[TF_K] > 1;
  if (dot->a == TF_F32)
    return false;
  if (tf_triton_is(env, TF_TRITON_3_7))
    return fills;
  return dot->side ? dot->side == SMALL_SIDE
                   : fills && block[TF_K] >= SMALL_SIDE;
}

static tf_dot_choice_t choose_wmma(const tf_env_t *env, const tf_dot_t *dot) {
  if (!suits_wmma(env, dot))
    return (tf_dot_choice_t){0};
  dot_query_t wanted = want_amd(TF_DOT_WMMA, dot, SMALL_SIDE);
  tf_dot_choice_t choice = {.instruction = find(env, &wanted, SMALL_SIDE),
                            .is_transposed = true};
  if (!choice.instruction.form && tf_type_is_fp8(dot->a)) {
    wanted.a = wanted.b = TF_F16;
    choice.instruction = find(env, &wanted, SMALL_SIDE);
  }
  if (!choice.instruction.form)
    return (tf_dot_choice_t){0};
  arrange(dot, SMALL_SIDE, SMALL_SIDE, choice.warps);
  choice.k_width =
      tf_triton_k_width(env, &choice.instruction, TILEFIT_OPERAND_A);
  return choice;
}

/// With no matrix instruction, threads fill a row of the block before the next.
static tf_dot_choice_t choose_fma(const tf_env_t *env, const tf_dot_t *dot) {
  int32_t warp_size = (int32_t)env->target->limits.warp_size;
  int32_t side = tf_fma_side(dot->block, dot->warps * warp_size);
  int32_t along_n = (int32_t)tf_max(
      1, tf_min(dot->block[TF_N] / (side * warp_size), dot->warps));
  return (tf_dot_choice_t){.warps = {dot->warps / along_n, along_n}};
}

static tf_dot_choice_t choose_matrix(const tf_env_t *env, const tf_dot_t *dot) {
  if (tf_triton_is_nvidia(env))
    return choose_nvidia(env, dot);
  if (tf_triton_has(env, TF_TRITON_MFMA))
    return choose_mfma(env, dot);
  return tf_triton_has(env, TF_TRITON_WMMA) ? choose_wmma(env, dot)
                                            : (tf_dot_choice_t){0};
}

/// With no scaled instruction to take it, Triton applies the scales in bf16.
static tf_dot_choice_t choose_scaled(const tf_env_t *env, const tf_dot_t *dot) {
  tf_dot_choice_t choice = choose_matrix(env, dot);
  tf_dot_kind_t kind = tf_dot_kind(env, choice.instruction.form);
  // Scales fix the order of K, which may then differ between A and B.
  choice.k_width = 0;
  if (kind != TF_DOT_FMA && (kind != TF_DOT_MMA || dot->a == dot->b))
    return choice;
  tf_dot_t widened = *dot;
  widened.a = widened.b = TF_BF16;
  widened.is_scaled = false;
  return choose_matrix(env, &widened);
}

tf_dot_choice_t tf_dot_choose(const tf_env_t *env, const tf_dot_t *dot) {
  tf_dot_choice_t choice =
      dot->is_scaled ? choose_scaled(env, dot) : choose_matrix(env, dot);
  return choice.instruction.form ? choice : choose_fma(env, dot);
}
