//===- Narrowing.h - Where an input of f32 is rounded -------------*- C -*-===//

#ifndef TILEFIT_SEARCH_NARROWING_H
#define TILEFIT_SEARCH_NARROWING_H

#include "Tile/Backend.h"

/// Whether the kernel that rounds the problem's narrowed inputs as it loads
/// them beats a cast of each, followed by the kernel for the narrow types.
bool tf_narrowing_pays(const tf_env_t *env, const tf_tile_t *request);

#endif // TILEFIT_SEARCH_NARROWING_H
