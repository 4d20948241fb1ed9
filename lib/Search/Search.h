//===- Search.h - The fastest tiles that a request allows ---------*- C -*-===//

#ifndef TILEFIT_SEARCH_SEARCH_H
#define TILEFIT_SEARCH_SEARCH_H

#include "Cost/Machine.h"
#include "Search/Shortlist.h"
#include "Tile/Backend.h"

enum {
  TF_MAX_SEARCH_AXES = 16,
  /// No search keeps more tiles than this.
  TF_MAX_SEARCHED = 1 << 15,
};

/// The values that a search tries: the block's extents, then the backend's
/// axes. Each combination has an id.
typedef struct tf_space {
  /// The ids are those of Specialized.h and Decoding.h, and there are no axes.
  bool is_specialized;
  /// Whether the backend's suggestion takes the place of the request.
  bool is_suggested;
  tf_tile_t suggestion;
  int32_t count;
  tf_search_axis_t axes[TF_MAX_SEARCH_AXES];
} tf_space_t;

/// Whether a search may split K. With a dynamic count of output tiles, the
/// parts' workspace would have no bound.
static inline bool tf_may_split(const tf_env_t *env) {
  const tf_problem_t *problem = &env->problem;
  return !env->is_plain_launch &&
         (tf_env_is_plain_gemm(env) || problem->op == TF_CONV ||
          env->scaling != TF_SCALED_BY_INSTRUCTION) &&
         problem->size[TF_M] != TF_DYNAMIC &&
         problem->size[TF_N] != TF_DYNAMIC && problem->batch != TF_DYNAMIC;
}

/// Gives a key of a request its value, unless it has one.
static inline void tf_fill_in(int32_t *key, int32_t value) {
  if (!*key)
    *key = value;
}

/// Offers the list the valid tiles that complete a plan from tf_plan_begin.
void tf_search(const tf_machine_t *machine, const tf_env_t *env,
               const tf_plan_t *request, tf_space_t *out_space,
               tf_shortlist_t *list);

/// Turns the request that was searched into one for an entry's tile.
void tf_space_request(const tf_space_t *space, int64_t id, tf_tile_t *request);

#endif // TILEFIT_SEARCH_SEARCH_H
