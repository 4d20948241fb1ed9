//===- Placement.h - Where a block's operands live ----------------*- C -*-===//

#ifndef TILEFIT_TILE_PLACEMENT_H
#define TILEFIT_TILE_PLACEMENT_H

#include "Layout/Shared.h"
#include "Tile/Plan.h"

typedef struct tf_placement {
  tf_storage_t storage;
  /// In registers: the map over the whole block tile.
  tf_layout_t layout;
  /// In memory: the dimension along which neighbours lie, and the width of the
  /// swizzle, or 0.
  tf_dim_t major;
  int32_t swizzle_bytes;
  /// One buffer of an input, with its columns along `major`. It has no rows if
  /// the backend does not say.
  tf_shared_layout_t shared;
} tf_placement_t;

/// The usual placement. A lane's elements are one instruction's fragment, then
/// its repeats: along K first for A and B, and along N first for the
/// accumulator. Warps count along N first, unless they act in groups. Warps for
/// which the block has no room repeat the work of others.
tf_placement_t tf_place(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t operand);

/// The same, but each warp has one piece of a block that they divide exactly,
/// and they count along `first` first.
tf_placement_t tf_place_in_pieces(const tf_env_t *env, const tf_plan_t *plan,
                                  tf_dim_t first, tilefit_operand_t operand);

/// The indices of a sparse A that tf_place has placed. They are in registers.
tf_placement_t tf_place_metadata(const tf_env_t *env, const tf_plan_t *plan);

/// The bytes of the widest swizzle that whole rows fill, or 0.
int32_t tf_swizzle_for(int64_t row_bits);

/// Gives a layout in plain rows the mode of that swizzle.
void tf_use_widest_mode(tf_shared_layout_t *shared);

/// The elements that each lane holds; 0 for an operand in memory.
int64_t tf_placement_elements(const tf_env_t *env, const tf_plan_t *plan,
                              tilefit_operand_t operand,
                              const tf_placement_t *placement);

#endif // TILEFIT_TILE_PLACEMENT_H
