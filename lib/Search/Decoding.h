//===- Decoding.h - Searching kernels that decode, without TMA ----*- C -*-===//

#ifndef TILEFIT_SEARCH_DECODING_H
#define TILEFIT_SEARCH_DECODING_H

#include "Search/Search.h"

/// As tf_search_specialized. Its ids are negative, so it can follow that on one
/// list.
void tf_search_decoding(const tf_machine_t *machine, const tf_env_t *env,
                        const tf_plan_t *request, tf_shortlist_t *list);

/// As tf_space_request.
void tf_decoding_request(int64_t id, tf_tile_t *request);

#endif // TILEFIT_SEARCH_DECODING_H
