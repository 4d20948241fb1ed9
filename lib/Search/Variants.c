//===- Variants.c - A few plans for dynamic sizes -------------------------===//
//
// Searches at scattered sizes give the candidates. Of those, the one that helps
// most is kept, again and again, until no size loses much against its own best.
// A plan suits the sizes at which its tiles fill their last wave, and these
// recur, so a table names the plan for each bin of sizes.
//
// A bin is timed at its limit. No smaller size takes longer with the same plan.
//
//===----------------------------------------------------------------------===//

#include "Search/Variants.h"

#include "Cost/Cost.h"
#include "Search/Search.h"

#include <stdlib.h>

enum {
  /// The sizes at which the candidates are compared. The first few are
  /// searched, and each gives its fastest plans.
  SAMPLES = 384,
  SEARCHES = 40,
  PLANS_PER_SEARCH = 16,
  MAX_CANDIDATES = 1 + SEARCHES * PLANS_PER_SEARCH,
};

/// What a size may lose for the sake of one kernel fewer.
static const double tolerance = 1.04;

/// The sizes that are told apart, and how finely at most. K has no waves to
/// fill. The strides are irrational, so that the samples spread evenly.
static const struct range {
  int64_t unit, octaves, bits;
  double stride;
} ranges[TF_SIZE_COUNT] = {[TF_M] = {8, 13, 6, 0.6180339887},
                           [TF_N] = {8, 13, 6, 0.4142135624},
                           [TF_K] = {64, 9, 0, 0.7320508076},
                           [TF_BATCH_SIZE] = {1, 10, 6, 0.2915026221}};

/// One bin of each size.
typedef struct cell {
  tf_workload_t workload;
  /// It takes any number of output tiles.
  bool is_unbounded;
} cell_t;

typedef struct candidate {
  tf_plan_t plan;
  tf_block_cost_t cost;
  double times[SAMPLES];
} candidate_t;

typedef struct chooser {
  tf_machine_t machine;
  /// Has the sizes of the last cell that was entered.
  tf_env_t env;
  tf_variants_t *variants;
  /// Those that are kept come first.
  int32_t count;
  candidate_t candidates[MAX_CANDIDATES];
} chooser_t;

static int64_t *size_in(tf_problem_t *problem, int size) {
  return size == TF_BATCH_SIZE ? &problem->batch : &problem->size[size];
}

/// Gives the dynamic sizes the finest bins that the table has room for.
static void divide_sizes(tf_problem_t problem, tf_variants_t *variants) {
  int64_t most_bits = ranges[TF_M].bits;
  do {
    variants->choice_count = 1;
    for (int size = 0; size < TF_SIZE_COUNT; ++size) {
      const struct range *range = &ranges[size];
      int64_t bits = tf_min(range->bits, most_bits);
      int64_t count = *size_in(&problem, size) == TF_DYNAMIC
                          ? (range->octaves + 1 - bits) << bits
                          : 1;
      variants->bins[size] = (tf_bins_t){range->unit, bits, count};
      variants->choice_count *= count;
    }
  } while (variants->choice_count > TF_MAX_CHOICES && most_bits--);
}

static cell_t enter(chooser_t *chooser, int64_t index) {
  bool is_unbounded = false;
  for (int size = 0; size < TF_SIZE_COUNT; ++size) {
    tf_bins_t bins = chooser->variants->bins[size];
    int64_t bin = index % bins.count;
    index /= bins.count;
    if (bins.count == 1)
      continue;
    *size_in(&chooser->env.problem, size) = tf_bin_limit(bins, bin);
    is_unbounded |= size != TF_K && bin == bins.count - 1;
  }
  return (cell_t){tf_workload_of(&chooser->env.problem), is_unbounded};
}

/// Every octave of a size gets as many samples.
static cell_t enter_sample(chooser_t *chooser, int64_t sample) {
  int64_t index = 0;
  for (int size = TF_SIZE_COUNT; size-- > 0;) {
    const struct range *range = &ranges[size];
    double place = (double)sample * range->stride;
    place = (place - (double)(int64_t)place) * (double)range->octaves;
    int64_t octave = (int64_t)place;
    double value =
        (double)(range->unit << octave) * (1 + place - (double)octave);
    tf_bins_t bins = chooser->variants->bins[size];
    index = index * bins.count + tf_bin_of(bins, (int64_t)value);
  }
  return enter(chooser, index);
}

/// The parts of a split K must not take a workspace without bound.
static double time_in(const chooser_t *chooser, const cell_t *cell,
                      const candidate_t *candidate) {
  if (cell->is_unbounded &&
      candidate->plan.grid.split_k > chooser->variants->plans[0].grid.split_k)
    return INFINITY;
  return tf_estimate(&chooser->machine, &cell->workload, &candidate->cost,
                     NULL);
}

static void add_candidate(chooser_t *chooser, const tf_plan_t *plan) {
  candidate_t *candidate = &chooser->candidates[chooser->count++];
  candidate->plan = *plan;
  tf_block_cost_of(&chooser->machine, &chooser->env, plan, &candidate->cost);
}

static void search_sample(chooser_t *chooser, const tf_tile_t *request,
                          int64_t sample) {
  tf_entry_t entries[PLANS_PER_SEARCH];
  tf_shortlist_t list = {entries, PLANS_PER_SEARCH, 0};
  tf_plan_t begun;
  tf_space_t space;
  enter_sample(chooser, sample);
  tf_plan_begin(&chooser->env, request, &begun);
  tf_search(&chooser->machine, &chooser->env, &begun, &space, &list);
  tf_shortlist_sort(&list);
  for (size_t i = 0; i < list.count; ++i) {
    tf_plan_t plan = begun;
    tf_space_request(&space, entries[i].id, &plan.tile);
    tf_plan_judge(&chooser->env, &plan, &(tf_report_t){0});
    tf_plan_finish(&chooser->env, &plan);
    add_candidate(chooser, &plan);
  }
}

/// How far the kept plans and `added` are from the best of all candidates. A
/// large loss at one size weighs more than small ones at many.
static double loss_with(const candidate_t *added, const double *kept,
                        const double *best) {
  double sum = 0;
  for (int sample = 0; sample < SAMPLES; ++sample) {
    double ratio = tf_lesser(kept[sample], added->times[sample]) / best[sample];
    sum += tf_fourth_power(ratio * ratio);
  }
  return sum;
}

/// Moves the candidate that helps most behind those that are kept. Returns
/// false if they are good enough.
static bool keep_another(chooser_t *chooser, const double *best) {
  tf_variants_t *variants = chooser->variants;
  candidate_t *candidates = chooser->candidates;
  double kept[SAMPLES], least = INFINITY;
  bool is_enough = true;
  for (int sample = 0; sample < SAMPLES; ++sample) {
    kept[sample] = INFINITY;
    for (int32_t i = 0; i < variants->count; ++i)
      kept[sample] = tf_lesser(kept[sample], candidates[i].times[sample]);
    is_enough &= kept[sample] <= best[sample] * tolerance;
  }
  if (is_enough)
    return false;
  int32_t chosen = variants->count;
  for (int32_t i = variants->count; i < chooser->count; ++i) {
    double loss = loss_with(&candidates[i], kept, best);
    if (loss < least) {
      least = loss;
      chosen = i;
    }
  }
  candidate_t displaced = candidates[variants->count];
  candidates[variants->count] = candidates[chosen];
  candidates[chosen] = displaced;
  variants->plans[variants->count] = candidates[variants->count].plan;
  ++variants->count;
  return true;
}

static void keep_few(chooser_t *chooser, int32_t most) {
  double best[SAMPLES];
  for (int sample = 0; sample < SAMPLES; ++sample) {
    cell_t cell = enter_sample(chooser, sample);
    best[sample] = INFINITY;
    for (int32_t i = 0; i < chooser->count; ++i) {
      candidate_t *candidate = &chooser->candidates[i];
      candidate->times[sample] = time_in(chooser, &cell, candidate);
      best[sample] = tf_lesser(best[sample], candidate->times[sample]);
    }
  }
  while (chooser->variants->count < most && keep_another(chooser, best))
    continue;
}

static void fill_table(chooser_t *chooser) {
  tf_variants_t *variants = chooser->variants;
  for (int64_t index = 0; index < variants->choice_count; ++index) {
    cell_t cell = enter(chooser, index);
    double least = INFINITY;
    for (int32_t i = 0; i < variants->count; ++i) {
      double time = time_in(chooser, &cell, &chooser->candidates[i]);
      if (time < least) {
        least = time;
        variants->choices[index] = (uint8_t)i;
      }
    }
  }
}

tilefit_status_t tf_choose_variants(const tf_env_t *env,
                                    const tf_tile_t *request,
                                    const tf_plan_t *usual, int32_t most,
                                    tf_variants_t *out_variants,
                                    tilefit_error_t *out_error) {
  *out_variants = (tf_variants_t){1, .plans = {*usual}};
  divide_sizes(env->problem, out_variants);
  if (out_variants->choice_count == 1 || request->block[TF_M])
    return TILEFIT_OK;
  chooser_t *chooser = malloc(sizeof *chooser);
  if (!chooser)
    return TF_NO_MEMORY(out_error);
  chooser->machine = tf_machine_of(env, &tf_fitted_constants);
  chooser->env = *env;
  chooser->variants = out_variants;
  chooser->count = 0;
  add_candidate(chooser, usual);
  for (int64_t sample = 0; sample < SEARCHES; ++sample)
    search_sample(chooser, request, sample);
  keep_few(chooser, most);
  fill_table(chooser);
  free(chooser);
  return TILEFIT_OK;
}
