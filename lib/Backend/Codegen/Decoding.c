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

tf_storage_unit_t tf_codegen_unit(const tf_env_t *env,
                                  tilefit_operand_t input) {
  int64_t bits = stored_bits(env, input),
          word = env->problem.operands[input].k_word_bytes;
  tf_storage_unit_t unit = {tf_problem_major(&env->problem, input), 1,
                            tf_bytes(bits)};
  if (!tf_codegen_decodes(env, input))
    return unit;
  if (word)
    unit = (tf_storage_unit_t){TF_K, .bytes = word};
  unit.count = unit.bytes * TF_BITS_PER_BYTE / bits;
  return unit;
}

//===----------------------------------------------------------------------===//
// Placing
//===----------------------------------------------------------------------===//

/// How many neighbours along M or N a lane gets, one for each of as many
/// instructions. It is 1 unless a decoded input lies along that dimension.
static int64_t outer_width(const tf_env_t *env, const tf_plan_t *plan,
                           tilefit_operand_t input) {
  tf_dim_t dim = tf_outer_dim(input);
  if (!tf_codegen_decodes(env, input) ||
      tf_problem_major(&env->problem, input) != dim)
    return 1;
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  int32_t tiles = plan->tile.tiles_per_warp[dim];
  return tf_gcd(
      tiles > 0 ? tiles
                : plan->tile.block[dim] / tf_plan_granule(env, plan, dim),
      TF_VECTOR_BYTES / unit.bytes * (unit.dim == dim ? unit.count : 1));
}

/// Shuffles each `width` neighbouring tiles of `extent` along `axis`, so that
/// the same place in all of them makes one run.
static tf_layout_t interleave(const tf_layout_t *tiled, tf_axis_t axis,
                              int64_t extent, int64_t width) {
  tf_layout_t layout = {0};
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &tiled->index[index]) {
      int64_t stride = digit->stride, left = digit->extent;
      if (digit->axis == axis && stride < extent) {
        int64_t within = tf_min(left, extent / stride);
        tf_layout_add(&layout, index, within, axis, stride * width);
        stride *= within;
        left /= within;
      }
      if (digit->axis == axis && stride == extent && left > 1) {
        tf_layout_add(&layout, index, width, axis, 1);
        stride *= width;
        left /= width;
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
  int64_t widths[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (input) {
    int32_t *tiles = &slice.tile.tiles_per_warp[tf_outer_dim(input)];
    widths[input] = outer_width(env, plan, input);
    *tiles = (int32_t)tf_max(*tiles, widths[input]);
  }
  tf_placement_t placement = tf_place(env, &slice, operand);
  tf_footprint_t footprint = tf_plan_footprint(plan);
  TF_FOR_EACH_INPUT (input) {
    tf_dim_t dim = tf_outer_dim(input);
    if (widths[input] > 1 && tf_axis_of(operand, dim) != TF_REPLICATED)
      placement.layout = interleave(
          &placement.layout, tf_axis_of(operand, dim),
          footprint.extent[dim] * footprint.blocks[dim], widths[input]);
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
        env->problem.scale_block % width == 0)
      return (int32_t)width;
  return 0;
}

void tf_codegen_plan_decoding(const tf_env_t *env, tf_plan_t *plan) {
  plan->slices = (int32_t)tf_or_one(plan->tile.options[TF_CODEGEN_SLICES]);
  if (!plan->tile.k_width)
    plan->tile.k_width = choose_k_width(env, plan);
}

tf_scale_table_t tf_codegen_scale_table(const tf_env_t *env,
                                        const tf_plan_t *plan,
                                        tilefit_operand_t input) {
  // This keeps the blocks that a warp reads at once in different banks.
  enum { PADDING = 8 };
  const tf_problem_t *problem = &env->problem;
  const int32_t *block = plan->tile.block;
  if (!problem->scale_block || !tf_codegen_decodes(env, input))
    return (tf_scale_table_t){0};
  bool is_wide =
      problem->scale_type && problem->scale_type != env->computed[input];
  int64_t span = tf_gcd(block[TF_K], problem->scale_block),
          bits = tf_type_bits(is_wide ? TF_F32 : env->computed[input]);
  return (tf_scale_table_t){
      span, block[TF_K] / span, block[tf_outer_dim(input)] + PADDING,
      tf_bytes(bits) * (1 + problem->operands[input].has_zero_point)};
}

/// Each of a lane's loads has to be whole units, under one scale.
static void check_lanes(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t input, tf_report_t *report) {
  tf_k_partition_t partition = tf_plan_k_partition(env, plan, input);
  int64_t run = tf_max(plan->tile.k_width, partition.run),
          granule = tf_plan_k_granule(env, plan);
  int64_t scaled = run * partition.groups == granule ? run : granule;
  if (env->problem.scale_block % scaled)
    tf_report_error(
        report, TF_RULE_DIVISIBILITY,
        "a lane decodes from %" PRId64
        " elements along K at a time, and each %d have a scale of their own",
        scaled, env->problem.scale_block);
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  int64_t held = unit.dim == TF_K ? run : outer_width(env, plan, input);
  if (held % unit.count)
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "%c packs %" PRId64 " neighbours along %c, and a lane has "
                    "only %" PRId64,
                    "AB"[input], unit.count, tf_dim_letter(unit.dim), held);
}

void tf_codegen_check_decoding(const tf_env_t *env, tf_plan_t *plan,
                               tf_report_t *report) {
  const tf_tile_t *tile = &plan->tile;
  int64_t granule = tf_plan_k_granule(env, plan);
  if (plan->slices > 1 && tile->block[TF_K] % (plan->slices * granule))
    tf_report_error(report, TF_RULE_DIVISIBILITY,
                    "block K = %d is not a multiple of %d slices x %" PRId64,
                    tile->block[TF_K], plan->slices, granule);
  TF_FOR_EACH_INPUT (input)
    if (tf_codegen_decodes(env, input) &&
        !(report->errors & TF_RULE_BIT(TF_RULE_DIVISIBILITY)))
      check_lanes(env, plan, input, report);
  int64_t scales = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_scale_table_t table = tf_codegen_scale_table(env, plan, input);
    scales += tf_scale_table_bytes(&table);
  }
  tf_plan_add_shared(plan, "scales", TF_SCALE_STAGES, scales);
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
