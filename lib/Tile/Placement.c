//===- Placement.c - Where a block's operands live ------------------------===//

#include "Tile/Placement.h"

#include "Support/Math.h"
#include "Tile/Geometry.h"

/// Lays a digit that counts the instruction's blocks along M, and what is left
/// of it along N.
static void fold_digit(tf_layout_t *layout, tf_index_t index, tf_digit_t digit,
                       const tf_footprint_t *footprint,
                       tilefit_operand_t operand) {
  int64_t along_m =
      tf_min(digit.extent, tf_max(1, footprint->blocks[TF_M] / digit.stride));
  tf_layout_add(layout, index, along_m, tf_axis_of(operand, TF_M),
                digit.stride * footprint->extent[TF_M]);
  tf_layout_add(layout, index, digit.extent / along_m,
                tf_axis_of(operand, TF_N),
                digit.stride * along_m / footprint->blocks[TF_M] *
                    footprint->extent[TF_N]);
}

/// The fragment with its blocks folded in and without padding. Padding lanes
/// get copies, since every lane takes part in a map.
static tf_layout_t flatten(const tf_layout_t *fragment,
                           const tf_footprint_t *footprint,
                           tilefit_operand_t operand) {
  tf_layout_t layout = {0};
  for (tf_index_t index = TF_LANE; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &fragment->index[index]) {
      if (digit->axis == TF_BLOCK)
        fold_digit(&layout, index, *digit, footprint, operand);
      else if (digit->axis != TF_PADDING)
        tf_layout_add(&layout, index, digit->extent, digit->axis,
                      digit->stride);
      else if (index == TF_LANE)
        tf_layout_add(&layout, index, digit->extent, TF_REPLICATED, 0);
    }
  return layout;
}

/// Gives each lane `width` neighbours along K in place of `run`. The product is
/// the same, as A and B are reordered alike.
static tf_layout_t widen_k(const tf_layout_t *narrow, tf_axis_t k, int64_t run,
                           int64_t width) {
  tf_layout_t layout = {0};
  tf_layout_add(&layout, TF_ELEMENT, width, k, 1);
  TF_FOR_EACH_DIGIT (digit, &narrow->index[TF_ELEMENT])
    if (digit->axis != k)
      tf_layout_add(&layout, TF_ELEMENT, digit->extent, digit->axis,
                    digit->stride);
  TF_FOR_EACH_DIGIT (digit, &narrow->index[TF_LANE])
    tf_layout_add(&layout, TF_LANE, digit->extent, digit->axis,
                  digit->axis == k ? digit->stride / run * width
                                   : digit->stride);
  return layout;
}

/// Repeats the layout along `dim`, over a lane's own tiles, then the warps,
/// then the rest of the block. Returns the digit for the warps that have room.
static tf_digit_t spread(tf_layout_t *layout, const tf_tile_t *tile,
                         tf_dim_t dim, tf_axis_t axis) {
  if (axis == TF_REPLICATED)
    return (tf_digit_t){axis, 1, 0};
  int64_t covered = tf_layout_extent(layout, axis);
  int64_t room = tf_ceil_div(tile->block[dim], covered);
  int64_t own =
      dim == TF_K ? 1 : tf_min(room, tf_or_one(tile->tiles_per_warp[dim]));
  int64_t warps = dim == TF_K ? 1 : tf_min(room / own, tile->warps[dim]);
  tf_layout_add(layout, TF_ELEMENT, own, axis, covered);
  tf_layout_add(layout, TF_ELEMENT, room / (own * warps), axis,
                covered * own * warps);
  return (tf_digit_t){axis, (int32_t)warps, (int32_t)(covered * own)};
}

static tf_layout_t lay_out(const tf_env_t *env, const tf_plan_t *plan,
                           tf_dim_t first, tilefit_operand_t operand,
                           tf_layout_t fragment) {
  tf_tile_t kept = plan->tile;
  kept.block[TF_K] =
      (int32_t)tf_problem_kept(&env->problem, operand, kept.block[TF_K]);
  const tf_tile_t *tile = &kept;
  tf_footprint_t footprint = tf_plan_footprint(plan);
  tf_layout_t layout = flatten(&fragment, &footprint, operand);
  if (tile->k_width && operand != TILEFIT_OPERAND_ACC) {
    int64_t run = tf_plan_k_partition(env, plan, operand).run;
    if (tile->k_width != run)
      layout = widen_k(&layout, tf_axis_of(operand, TF_K), run, tile->k_width);
  }
  tf_digit_t warps[TF_DIM_COUNT];
  for (int dim = TF_K; dim >= TF_M; --dim)
    warps[dim] = spread(&layout, tile, (tf_dim_t)dim, tf_axis_of(operand, dim));
  for (int i = 0; i < 2; ++i) {
    int dim = (int)first ^ i;
    tf_digit_t digit = warps[dim];
    tf_layout_add(&layout, TF_WARP, digit.extent, digit.axis, digit.stride);
    tf_layout_add(&layout, TF_WARP, tile->warps[dim] / digit.extent,
                  TF_REPLICATED, 0);
  }
  return layout;
}

// PTX ISA, "Swizzling Modes".
int32_t tf_swizzle_for(int64_t row_bits) {
  enum { WIDEST_BYTES = 128, NARROWEST_BYTES = 32 };
  for (int32_t bytes = WIDEST_BYTES; bytes >= NARROWEST_BYTES; bytes /= 2)
    if (row_bits % ((int64_t)bytes * TF_BITS_PER_BYTE) == 0)
      return bytes;
  return 0;
}

void tf_use_widest_mode(tf_shared_layout_t *shared) {
  tf_shared_layout_use_mode(shared,
                            tf_swizzle_for(shared->pitch * TF_BITS_PER_BYTE));
}

/// Warps count along `first` first.
static tf_placement_t place(const tf_env_t *env, const tf_plan_t *plan,
                            tf_dim_t first, tilefit_operand_t operand) {
  const tf_instruction_t *instruction = &plan->instruction;
  const tf_family_t *family = instruction->form->family;
  tf_placement_t placement = {.storage = plan->storage[operand], .major = TF_N};
  if (placement.storage == TF_IN_REGISTERS)
    placement.layout = lay_out(env, plan, first, operand,
                               tf_plan_fragment(env, plan, operand));
  if (placement.storage != TF_IN_SHARED_MEMORY)
    return placement;
  int32_t bits = tf_type_bits(operand == TILEFIT_OPERAND_A ? instruction->a
                                                           : instruction->b);
  tf_dim_t major = tf_family_can_transpose(family, bits)
                       ? tf_problem_major(&env->problem, operand)
                       : TF_K;
  // An instruction starts on a swizzled row, except along K.
  int64_t row = tf_problem_kept(&env->problem, operand, plan->tile.block[TF_K]);
  if (major != TF_K)
    row = (major == TF_M ? instruction->m : instruction->n) /
          tf_form_ctas(instruction->form);
  placement.major = major;
  placement.swizzle_bytes =
      tf_swizzle_for(row * tf_instruction_bits(instruction, operand));
  return placement;
}

static tf_dim_t usual_first(const tf_plan_t *plan) {
  return plan->instruction.form->family->warps > 1 ? TF_M : TF_N;
}

tf_placement_t tf_place(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t operand) {
  return place(env, plan, usual_first(plan), operand);
}

tf_placement_t tf_place_metadata(const tf_env_t *env, const tf_plan_t *plan) {
  if (plan->storage[TILEFIT_OPERAND_A] == TF_IN_OPAQUE_REGISTERS)
    return (tf_placement_t){.storage = TF_IN_OPAQUE_REGISTERS};
  tf_layout_t fragment =
      tf_instruction_metadata(&plan->instruction, tf_plan_warp_size(env, plan));
  return (tf_placement_t){.layout = lay_out(env, plan, usual_first(plan),
                                            TILEFIT_OPERAND_A, fragment)};
}

tf_placement_t tf_place_in_pieces(const tf_env_t *env, const tf_plan_t *plan,
                                  tf_dim_t first, tilefit_operand_t operand) {
  tf_plan_t pieces = *plan;
  // The warps of a group hold neighbouring rows, so none may skip ahead.
  if (plan->instruction.form->family->warps == 1)
    pieces.tile.tiles_per_warp[TF_M] =
        (int32_t)(plan->tile.block[TF_M] / tf_plan_granule(env, plan, TF_M));
  pieces.tile.tiles_per_warp[TF_N] =
      (int32_t)(plan->tile.block[TF_N] / tf_plan_granule(env, plan, TF_N));
  return place(env, &pieces, first, operand);
}

int64_t tf_placement_elements(const tf_env_t *env, const tf_plan_t *plan,
                              tilefit_operand_t operand,
                              const tf_placement_t *placement) {
  if (placement->storage == TF_IN_REGISTERS)
    return tf_layout_count(&placement->layout, TF_ELEMENT);
  if (placement->storage != TF_IN_OPAQUE_REGISTERS)
    return 0;
  int64_t elements = 1;
  for (int dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    if (tf_axis_of(operand, dim) != TF_REPLICATED)
      elements *=
          plan->tile.block[dim] / (dim == TF_K ? 1 : plan->tile.warps[dim]);
  return tf_ceil_div(tf_problem_kept(&env->problem, operand, elements),
                     tf_plan_warp_size(env, plan));
}
