//===- Decoding.c - Plans whose inputs are decoded in registers -----------===//

#include "Backend/Codegen/Decoding.h"

#include "Backend/Codegen/Codegen.h"
#include "Tile/Geometry.h"
#include "Tile/Resources.h"

#include <inttypes.h>

enum { VECTOR_BITS = TF_VECTOR_BYTES * TF_BITS_PER_BYTE };

static int32_t stored_bits(const tf_env_t *env, tilefit_operand_t input) {
  return tf_type_bits(env->problem.operands[input].type);
}

bool tf_codegen_decodes(const tf_env_t *env, tilefit_operand_t input) {
  tf_type_t stored = env->problem.operands[input].type;
  return (env->computed[input] == TF_F16 || env->computed[input] == TF_BF16) &&
         (tf_type_bits(stored) == TF_BITS_PER_BYTE || stored == TF_I4 ||
          stored == TF_UI4);
}

static bool decodes_both(const tf_env_t *env) {
  return tf_codegen_decodes(env, TILEFIT_OPERAND_A) &&
         tf_codegen_decodes(env, TILEFIT_OPERAND_B);
}

int64_t tf_codegen_fragment_rows(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t input) {
  tf_layout_t fragment = tf_plan_fragment(env, plan, input);
  int64_t rows = 1;
  TF_FOR_EACH_DIGIT (digit, &fragment.index[TF_ELEMENT])
    if (digit->axis == tf_axis_of(input, tf_outer_dim(input)))
      rows *= digit->extent;
  return rows;
}

bool tf_codegen_decodes_under_tma(const tf_env_t *env) {
  if (!tf_codegen_decodes_any(env) || decodes_both(env) ||
      env->problem.acc != TF_F32)
    return false;
  tilefit_operand_t input = tf_codegen_decoded_input(env);
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  tf_dim_t major = tf_problem_major(&env->problem, input);
  int64_t row = env->problem.size[major];
  // A kernel's K is static, so it is unknown only in a query without sizes.
  if (row == TF_DYNAMIC)
    return major == TF_K;
  return row * unit.bytes / (unit.dim == major ? unit.count : 1) %
             TF_VECTOR_BYTES ==
         0;
}

tf_storage_unit_t tf_codegen_unit(const tf_env_t *env,
                                  tilefit_operand_t input) {
  const tf_operand_t *operand = &env->problem.operands[input];
  int64_t bits = stored_bits(env, input);
  tf_storage_unit_t unit = {tf_problem_major(&env->problem, input), 1,
                            tf_bytes(bits)};
  if (!tf_codegen_decodes(env, input))
    return unit;
  if (operand->word_bytes) {
    unit.dim = operand->packs_k ? TF_K : tf_outer_dim(input);
    unit.bytes = operand->word_bytes;
  }
  unit.count = unit.bytes * TF_BITS_PER_BYTE / bits;
  return unit;
}

int64_t tf_codegen_span(const tf_env_t *env, const tf_plan_t *plan) {
  int64_t span = tf_gcd(tf_codegen_slice_k(plan), env->problem.scale_block),
          granule = tf_plan_k_granule(env, plan);
  // Otherwise the lanes' runs lie under different scales.
  return span % granule ? granule : span;
}

/// As tf_codegen_scales_sums, if each granule of K has one scale. Two decoded
/// inputs are exact only without their scales.
static bool would_scale_sums(const tf_env_t *env, const tf_plan_t *plan) {
  // Shorter spans were measured to lose more by their sums than they save.
  enum { MOST_ROWS = 32, LEAST_SPAN = 64 };
  const tf_problem_t *problem = &env->problem;
  if (env->scaling != TF_SCALED_ON_DECODE || decodes_both(env))
    return env->scaling != TF_SCALED_BY_INSTRUCTION;
  tilefit_operand_t input = tf_codegen_decoded_input(env);
  int64_t rows = plan->tile.block[tf_outer_dim(tf_operand_swapped(input))];
  return tf_codegen_may_round_less(env) && problem->acc == TF_F32 &&
         !problem->operands[input].has_offset &&
         (!problem->scale_block ||
          (plan->tile.options[TF_CODEGEN_TMA] != TF_TRUE &&
           problem->scale_block >= LEAST_SPAN &&
           rows <= tf_min(problem->scale_block / 4, MOST_ROWS)));
}

bool tf_codegen_scales_sums(const tf_env_t *env, const tf_plan_t *plan) {
  return would_scale_sums(env, plan) &&
         env->problem.scale_block % tf_plan_k_granule(env, plan) == 0;
}

int64_t tf_codegen_pair_distance(const tf_env_t *env, const tf_plan_t *plan) {
  enum { NIBBLES = 8 };
  if (!tf_codegen_decodes_any(env) || decodes_both(env))
    return 1;
  tilefit_operand_t input = tf_codegen_decoded_input(env);
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  tf_dim_t own = tf_outer_dim(input),
           other = tf_outer_dim(tf_operand_swapped(input));
  const tf_tile_t *tile = &plan->tile;
  bool has_words =
      stored_bits(env, input) * NIBBLES == TF_REGISTER_BITS &&
      unit.dim == TF_K &&
      (unit.count == NIBBLES ||
       tf_problem_major(&env->problem, input) == TF_K) &&
      tf_problem_major(&env->problem, tf_operand_swapped(input)) == TF_K &&
      tile->k_width > 0 && tile->k_width % NIBBLES == 0;
  return has_words && NIBBLES / 2 * tile->block[other] * tile->warps[own] <=
                          tile->block[own] * tile->warps[other]
             ? NIBBLES / 2
             : 1;
}

//===----------------------------------------------------------------------===//
// Placing
//===----------------------------------------------------------------------===//

/// The rows of a decoded input that a lane gets side by side, if it lies along
/// M or N: all those that it has of so many tiles.
typedef struct outer_run {
  int64_t tiles, rows;
} outer_run_t;

static outer_run_t outer_run(const tf_env_t *env, const tf_plan_t *plan,
                             tilefit_operand_t input) {
  tf_dim_t dim = tf_outer_dim(input);
  if (!tf_codegen_decodes(env, input) || tf_plan_has_async_matrix(plan) ||
      tf_problem_major(&env->problem, input) != dim)
    return (outer_run_t){1, 1};
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  int64_t tiles = plan->tile.tiles_per_warp[dim],
          each = tf_codegen_fragment_rows(env, plan, input);
  if (tiles <= 0)
    tiles = plan->tile.block[dim] / tf_plan_granule(env, plan, dim);
  tiles = tf_gcd(tiles, TF_VECTOR_BYTES / unit.bytes *
                            (unit.dim == dim ? unit.count : 1) / each);
  return (outer_run_t){tiles, tiles * each};
}

int64_t tf_codegen_load_elements(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t input) {
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  int64_t run = plan->tile.k_width > 0
                    ? plan->tile.k_width
                    : tf_plan_k_partition(env, plan, input).run;
  if (tf_problem_major(&env->problem, input) == TF_K)
    return run;
  return outer_run(env, plan, input).rows *
         (unit.dim == TF_K ? tf_min(run, unit.count) : 1);
}

/// Shuffles each `width` neighbouring pieces of `extent` along `axis`, so that
/// the same place in all of them makes one run.
static tf_layout_t interleave(const tf_layout_t *tiled, tf_axis_t axis,
                              int64_t extent, int64_t width) {
  tf_layout_t layout = {0};
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &tiled->index[index]) {
      int64_t stride = digit->stride, left = digit->extent;
      // The part of the digit within a piece, and the one that counts pieces.
      for (int counts = 0; counts <= 1 && digit->axis == axis; ++counts) {
        int64_t end = counts ? extent * width : extent;
        int64_t part = tf_gcd(left, tf_max(end / stride, 1));
        tf_layout_add(&layout, index, part, axis,
                      counts ? stride / extent : stride * width);
        stride *= part;
        left /= part;
      }
      tf_layout_add(&layout, index, left, digit->axis, stride);
    }
  return layout;
}

tf_placement_t tf_codegen_place_decoding(const tf_env_t *env,
                                         const tf_plan_t *plan,
                                         tilefit_operand_t operand) {
  tf_plan_t slice = *plan;
  slice.tile.block[TF_K] = (int32_t)tf_codegen_slice_k(plan);
  outer_run_t runs[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (input) {
    int32_t *tiles = &slice.tile.tiles_per_warp[tf_outer_dim(input)];
    runs[input] = outer_run(env, plan, input);
    *tiles = (int32_t)tf_max(*tiles, runs[input].tiles);
  }
  tf_placement_t placement = tf_place(env, &slice, operand);
  tf_footprint_t footprint = tf_plan_footprint(plan);
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    outer_run_t run = runs[input];
    int64_t covered = footprint.extent[dim] * footprint.blocks[dim] * run.tiles;
    if (run.rows > 1 && tf_axis_of(operand, dim) != TF_REPLICATED)
      placement.layout = interleave(&placement.layout, tf_axis_of(operand, dim),
                                    covered / run.rows, run.rows);
  }
  tf_layout_add(&placement.layout, TF_WARP, plan->slices,
                tf_axis_of(operand, TF_K), slice.tile.block[TF_K]);
  return placement;
}

//===----------------------------------------------------------------------===//
// Judging
//===----------------------------------------------------------------------===//

/// mma.sync gives a lane only two neighbours along K, which may be one byte.
/// The more it has, the fewer loads of weights and of scales it takes.
/// Elsewhere the instruction's own order will do, if it keeps words whole.
static int32_t choose_k_width(const tf_env_t *env, const tf_plan_t *plan) {
  enum { QUAD = 4, LEAST = 8 };
  int64_t width = 0, unit = 1;
  TF_FOR_EACH_INPUT (input)
    if (tf_codegen_decodes(env, input)) {
      width = tf_max(width, VECTOR_BITS / stored_bits(env, input));
      unit = tf_max(unit, tf_codegen_unit(env, input).bytes);
    }
  if (env->target->arch->vendor != TF_NVIDIA)
    return unit > 2 && plan->forms &&
                   !tf_env_best_form(env, plan->forms)->family->input_lanes
               ? LEAST
               : 0;
  for (; width >= LEAST; width /= 2)
    if (tf_codegen_slice_k(plan) % (QUAD * width) == 0 &&
        env->problem.scale_block %
                (would_scale_sums(env, plan) ? QUAD * width : width) ==
            0)
      return (int32_t)width;
  return 0;
}

void tf_codegen_plan_decoding(const tf_env_t *env, tf_plan_t *plan) {
  bool uses_tma = plan->tile.options[TF_CODEGEN_TMA] == TF_TRUE;
  // wgmma gets decoded inputs only under TMA.
  for (int32_t i = 0; i < env->form_count && !uses_tma; ++i)
    if (env->forms[i]->family->inputs != TF_IN_REGISTERS)
      plan->forms &= ~((tf_form_set_t)1 << i);
  plan->slices = (int32_t)tf_or_one(plan->tile.options[TF_CODEGEN_SLICES]);
  if (!plan->tile.k_width && !uses_tma)
    plan->tile.k_width = choose_k_width(env, plan);
  plan->has_second_sum =
      env->problem.scale_block && would_scale_sums(env, plan);
}

tf_scale_table_t tf_codegen_scale_table(const tf_env_t *env,
                                        const tf_plan_t *plan,
                                        tilefit_operand_t input) {
  // This keeps the blocks that a warp reads at once in different banks.
  enum { PADDING = 8 };
  const tf_problem_t *problem = &env->problem;
  const int32_t *block = plan->tile.block;
  if (!problem->scale_block || !tf_codegen_decodes(env, input) ||
      tf_plan_has_async_matrix(plan))
    return (tf_scale_table_t){0};
  bool is_wide =
      problem->scale_type && problem->scale_type != env->computed[input];
  int64_t span = tf_gcd(block[TF_K], problem->scale_block),
          bits = tf_type_bits(is_wide ? TF_F32 : env->computed[input]);
  bits = bits * problem->operands[input].has_zero_point +
         (tf_codegen_scales_sums(env, plan) ? tf_type_bits(TF_F32) : bits);
  return (tf_scale_table_t){span, block[TF_K] / span,
                            block[tf_outer_dim(input)] + PADDING,
                            tf_bytes(bits)};
}

/// Two decoded inputs have to be scaled on their sums. And past the end of K,
/// one of them has to be zero.
static void check_both(const tf_env_t *env, const tf_plan_t *plan,
                       tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  if (!tf_codegen_scales_sums(env, plan))
    tf_report_error(
        report, TF_RULE_DIVISIBILITY,
        "a warp sums %" PRId64
        " elements along K at a time, and each %d have a scale of their own",
        tf_plan_k_granule(env, plan), problem->scale_block);
  if (problem->a.has_zero_point && problem->b.has_zero_point &&
      problem->size[TF_K] % plan->tile.block[TF_K])
    tf_report_error(
        report, TF_RULE_DIVISIBILITY,
        "block K = %d has to divide K if both inputs have zero points",
        plan->tile.block[TF_K]);
}

/// Each of a lane's runs along K has one scale, and no part of a second unit.
static void check_lanes(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t input, tf_report_t *report) {
  tf_k_partition_t partition = tf_plan_k_partition(env, plan, input);
  int64_t run = tf_max(plan->tile.k_width, partition.run),
          granule = tf_plan_k_granule(env, plan);
  int64_t scaled = run * partition.groups == granule ? run : granule;
  if (!tf_is_multiple(env->problem.scale_block, scaled))
    tf_report_error(
        report, TF_RULE_DIVISIBILITY,
        "a lane decodes from %" PRId64
        " elements along K at a time, and each %d have a scale of their own",
        scaled, env->problem.scale_block);
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  if (unit.dim == TF_K &&
      !tf_is_multiple(tf_max(run, unit.count), tf_min(run, unit.count)))
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "%c packs %" PRId64
                    " neighbours along K, and a lane has %" PRId64,
                    "AB"[input], unit.count, run);
}

/// wgmma takes only its A from registers, and TMA copies whole vectors.
static void check_for_wgmma(const tf_env_t *env, tf_plan_t *plan,
                            tf_report_t *report) {
  const tilefit_operand_t a = TILEFIT_OPERAND_A;
  if (!tf_codegen_decodes(env, a)) {
    tf_report_error(report, TF_RULE_TRAITS,
                    "under tma only A is decoded, so %s",
                    tf_codegen_swaps(&plan->tile) ? "it takes no swap"
                                                  : "a quantized B needs swap");
    return;
  }
  plan->storage[a] = TF_IN_REGISTERS;
  if (plan->slices > 1 || plan->tile.k_width)
    tf_report_error(report, TF_RULE_TRAITS,
                    "tma takes neither slices nor a k_width");
  else
    check_lanes(env, plan, a, report);
  tf_dim_t major = tf_problem_major(&env->problem, a);
  int64_t row = tf_codegen_stored_extent(env, &plan->tile, a, major) *
                tf_codegen_unit(env, a).bytes;
  if (row % TF_VECTOR_BYTES)
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "the block's rows of A have %" PRId64
                    " bytes; tma copies multiples of %d",
                    row, TF_VECTOR_BYTES);
  if (tf_codegen_sharers(&plan->tile, a) > 1)
    tf_report_error(report, TF_RULE_CLUSTER,
                    "a cluster does not share a quantized input");
}

void tf_codegen_check_decoding(const tf_env_t *env, tf_plan_t *plan,
                               tf_report_t *report) {
  const tf_tile_t *tile = &plan->tile;
  if (tf_plan_has_async_matrix(plan)) {
    check_for_wgmma(env, plan, report);
    return;
  }
  int64_t granule = tf_plan_k_granule(env, plan);
  if (plan->slices > 1 && tile->block[TF_K] % (plan->slices * granule))
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "block K = %d is not a multiple of %d slices x %" PRId64,
                    tile->block[TF_K], plan->slices, granule);
  TF_FOR_EACH_INPUT (input)
    if (tf_codegen_decodes(env, input) &&
        !(report->errors & TF_RULE_BIT(TF_RULE_DIVISIBILITY)))
      check_lanes(env, plan, input, report);
  if (decodes_both(env))
    check_both(env, plan, report);
  int64_t scales = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_scale_table_t table = tf_codegen_scale_table(env, plan, input);
    scales += tf_scale_table_bytes(&table);
  }
  tf_plan_add_shared(plan, "scales", TF_SCALE_STAGES,
                     tf_round_up(scales, TF_VECTOR_BYTES));
  int64_t bytes = tf_codegen_sum_bytes(plan);
  tf_plan_add_buffer(plan,
                     (tf_buffer_t){"slices' sums", bytes * (plan->slices - 1),
                                   0, TF_IN_SHARED_MEMORY, TF_EPILOGUE});
  tf_plan_add_buffer(
      plan, (tf_buffer_t){"cluster's sums", tf_codegen_inbox_bytes(plan), 0,
                          TF_IN_SHARED_MEMORY, TF_MAIN_LOOP | TF_EPILOGUE});
  if (!(report->errors & TF_RULE_BIT(TF_RULE_SHARED_MEMORY)))
    tf_check_shared_memory(env, plan, report);
}
