//===- Rearrange.h - Another swizzle or padding for an input ------*- C -*-===//

#ifndef TILEFIT_TILE_REARRANGE_H
#define TILEFIT_TILE_REARRANGE_H

#include "Tile/SharedInput.h"

/// Each lays out an input that has rows so that no access has a conflict, with
/// the widest accesses that it can. If it finds no way, it returns false and
/// leaves a layout that has some.
bool tf_find_swizzle(const tf_env_t *env, tf_shared_input_t *input);
bool tf_find_padding(const tf_env_t *env, tf_shared_input_t *input);

/// The `share` of a backend that leaves the layout to its users.
void tf_share_without_conflicts(const tf_env_t *env, const tf_plan_t *plan,
                                tf_shared_input_t *input);

/// Lays out an input that has rows as --swizzle and --padding say. Either may
/// be NULL. On failure the input is unchanged.
tilefit_status_t tf_rearrange(const tf_env_t *env, const char *swizzle,
                              const char *padding, tf_shared_input_t *input,
                              tilefit_error_t *out_error);

/// Each adds what those flags would say.
void tf_spell_swizzle(const tf_shared_layout_t *shared, tf_text_t *text);
void tf_spell_padding(const tf_shared_layout_t *shared, tf_text_t *text);

/// Spells the swizzle in a form that this input takes: as a mode, if the
/// instruction reads it itself.
void tf_spell_swizzle_flag(const tf_shared_input_t *input, tf_text_t *text);

#endif // TILEFIT_TILE_REARRANGE_H
