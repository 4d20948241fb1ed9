//===- Candidates.c - A list of tiles to choose from ----------------------===//

#include "API/Candidates.h"

#include "API/Query.h"
#include "Cost/Cost.h"
#include "Search/Complete.h"

#include <stdlib.h>

typedef struct tf_candidate {
  /// Whether the rest holds for the list's environment. Any sizes may decide
  /// what an incomplete request becomes, and whether a large tile spills.
  bool is_judged, is_valid;
  tf_block_cost_t cost;
  tf_plan_t plan;
  tf_tile_t request;
} candidate_t;

static bool is_complete(const tf_env_t *env, const tf_tile_t *request) {
  return request->block[TF_M] && (env->backend->has_fixed_defaults ||
                                  (request->warps[TF_M] && request->stages));
}

bool tf_candidates_are_current(const tf_candidates_t *candidates,
                               const tf_env_t *env) {
  const tf_env_t *own = &candidates->env;
  const tf_problem_t *a = &own->problem, *b = &env->problem;
  return own->target == env->target &&
         own->backend_version == env->backend_version &&
         own->extra_shared_memory == env->extra_shared_memory &&
         own->extra_tensor_memory == env->extra_tensor_memory &&
         tf_problems_match_but_for_size(a, b) && env->backend->judges_alike &&
         env->backend->judges_alike(a, b);
}

void tf_candidates_rank(const tf_candidates_t *candidates, bool is_current,
                        const tf_machine_t *machine, const tf_env_t *env,
                        tf_shortlist_t *list) {
  tf_workload_t workload = tf_workload_of(&env->problem);
  for (size_t i = 0; i < candidates->count; ++i) {
    const candidate_t *candidate = &candidates->at[i];
    tf_entry_t entry = {.id = (int64_t)i};
    tf_plan_t plan;
    if (is_current && candidate->is_judged) {
      if (!candidate->is_valid)
        continue;
      entry.microseconds =
          tf_estimate(machine, &workload, &candidate->cost, NULL);
    } else if (tf_complete_request(env, &candidate->request, &plan)) {
      entry.microseconds = tf_estimate_plan(machine, env, &plan);
    } else {
      continue;
    }
    tf_shortlist_offer(list, entry);
  }
}

void tf_candidates_plan(const tf_candidates_t *candidates, bool is_current,
                        const tf_env_t *env, size_t index,
                        tf_plan_t *out_plan) {
  const candidate_t *candidate = &candidates->at[index];
  if (is_current && candidate->is_judged) {
    *out_plan = candidate->plan;
    return;
  }
  tf_complete_request(env, &candidate->request, out_plan);
  tf_plan_finish(env, out_plan);
}

tilefit_status_t
tf_candidates_require_backend(const tf_candidates_t *candidates,
                              const tf_env_t *env, tilefit_error_t *out_error) {
  if (env->backend != candidates->env.backend)
    return TF_INVALID(out_error, "the candidates are for backend %s, not %s",
                      candidates->env.backend->name, env->backend->name);
  return TILEFIT_OK;
}

tilefit_status_t
tilefit_candidates_create(const tilefit_query_t *query,
                          tilefit_candidates_t **out_candidates,
                          tilefit_error_t *out_error) {
  TF_REQUIRE(query, out_error);
  TF_REQUIRE(out_candidates, out_error);
  TF_TRY(tf_query_validate(query, out_error));
  *out_candidates = malloc(sizeof **out_candidates);
  if (!*out_candidates)
    return TF_NO_MEMORY(out_error);
  **out_candidates = (tf_candidates_t){
      .env = query->env,
      .machine = tf_machine_of(&query->env, &tf_fitted_constants)};
  return TILEFIT_OK;
}

void tilefit_candidates_destroy(tilefit_candidates_t *candidates) {
  if (candidates)
    free(candidates->at);
  free(candidates);
}

tilefit_status_t tilefit_candidates_add(tilefit_candidates_t *candidates,
                                        const tilefit_query_t *query,
                                        tilefit_error_t *out_error) {
  TF_REQUIRE(candidates, out_error);
  TF_REQUIRE(query, out_error);
  TF_TRY(tf_candidates_require_backend(candidates, &query->env, out_error));
  // The array doubles each time that it fills.
  if (!(candidates->count & (candidates->count + 1))) {
    candidate_t *at =
        realloc(candidates->at, (2 * candidates->count + 1) * sizeof *at);
    if (!at)
      return TF_NO_MEMORY(out_error);
    candidates->at = at;
  }
  const tf_env_t *env = &candidates->env;
  candidate_t *candidate = &candidates->at[candidates->count++];
  candidate->request = query->request;
  candidate->is_judged =
      env->backend->judges_alike && is_complete(env, &query->request);
  candidate->is_valid =
      candidate->is_judged &&
      tf_complete_request(env, &query->request, &candidate->plan);
  if (candidate->is_valid) {
    tf_block_cost_of(&candidates->machine, env, &candidate->plan,
                     &candidate->cost);
    candidate->is_judged =
        !tf_plan_registers(env, &candidate->plan).depends_on_sizes;
    tf_plan_finish(env, &candidate->plan);
  }
  return TILEFIT_OK;
}
