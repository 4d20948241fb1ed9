//===- Variants.h - A few plans for dynamic sizes -----------------*- C -*-===//

#ifndef TILEFIT_SEARCH_VARIANTS_H
#define TILEFIT_SEARCH_VARIANTS_H

#include "Support/Bins.h"
#include "Tile/Backend.h"

enum {
  TF_MAX_VARIANTS = 24,
  TF_MAX_CHOICES = 1 << 15,
  /// A product's sizes are those along each tf_dim_t, and then its batch.
  TF_BATCH_SIZE = TF_DIM_COUNT,
  TF_SIZE_COUNT,
};

/// Scheduled plans, which are all correct for any sizes.
typedef struct tf_variants {
  int32_t count;
  tf_plan_t plans[TF_MAX_VARIANTS];
  /// A static size has one bin.
  tf_bins_t bins[TF_SIZE_COUNT];
  /// The fastest plan for each combination of bins. The first size's bins are
  /// neighbours.
  int64_t choice_count;
  uint8_t choices[TF_MAX_CHOICES];
} tf_variants_t;

/// Adds to `usual`, which completes a request, the plans that suit other values
/// of the dynamic sizes, until there are `most`. A request that has a block
/// gets no others.
tilefit_status_t tf_choose_variants(const tf_env_t *env,
                                    const tf_tile_t *request,
                                    const tf_plan_t *usual, int32_t most,
                                    tf_variants_t *out_variants,
                                    tilefit_error_t *out_error);

#endif // TILEFIT_SEARCH_VARIANTS_H
