//===- Specialized.c - Searching tilefit's own TMA kernels ----------------===//
//
// wgmma takes any width, and a persistent block has a unit to itself. So the
// search tries every width, gives each tile all the stages that fit, and splits
// K just so far that the tasks fill the chip.
//
//===----------------------------------------------------------------------===//

#include "Search/Specialized.h"

#include "Backend/Backends.h"
#include "Backend/Codegen/Codegen.h"
#include "Cost/Cost.h"
#include "Support/Math.h"

enum {
  /// One warpgroup's rows, and the range of extents.
  GROUP_ROWS = 64,
  WARPGROUP = 4,
  MAX_EXTENT = 256,
  NARROWEST = 8,
  WIDTH_STEP = 16,
  MAX_SCALED_COLUMNS = 32,
  MIN_K_BYTES = 64,
  MAX_K_BYTES = 512,
  MAX_STAGES = 16,
  MAX_SPLITS = 64,
  MAX_SPLIT_ROUNDS = 2,
  MAX_WARPS = 12,
  /// The largest extent of a requested block.
  MAX_ASKED = 512,
  DIGITS = 9,
};

/// What the search decides, for B' x A' if it swaps.
typedef union choice {
  struct {
    int32_t swaps, ping_pong;
    /// 1 + the dimension along which two blocks form a cluster, or 0.
    int32_t cluster;
    int32_t splits, warps, rows, columns, k, stages;
  };
  int32_t digits[DIGITS];
} choice_t;

/// An id has those digits, the first the highest.
static const int32_t bases[DIGITS] = {2,
                                      2,
                                      3,
                                      MAX_SPLITS + 1,
                                      MAX_WARPS + 1,
                                      MAX_ASKED + 1,
                                      MAX_ASKED + 1,
                                      MAX_ASKED + 1,
                                      MAX_STAGES + 1};

static int64_t id_of(choice_t choice) {
  int64_t id = 0;
  for (int i = 0; i < DIGITS; ++i)
    id = id * bases[i] + choice.digits[i];
  return id;
}

static choice_t choice_of(int64_t id) {
  choice_t choice;
  for (int i = DIGITS - 1; i >= 0; id /= bases[i--])
    choice.digits[i] = (int32_t)(id % bases[i]);
  return choice;
}

void tf_specialized_request(int64_t id, tf_tile_t *request) {
  choice_t choice = choice_of(id);
  tf_dim_t down = choice.swaps ? TF_N : TF_M,
           across = choice.swaps ? TF_M : TF_N;
  tf_fill_in(&request->block[down], choice.rows);
  tf_fill_in(&request->block[across], choice.columns);
  tf_fill_in(&request->block[TF_K], choice.k);
  if (!request->warps[TF_M]) {
    request->warps[down] = choice.warps;
    request->warps[across] = 1;
  }
  tf_fill_in(&request->stages, choice.stages);
  tf_fill_in(&request->split_k, choice.splits > 1 ? choice.splits : 0);
  for (tf_dim_t dim = TF_M; choice.cluster && dim <= TF_N; ++dim)
    tf_fill_in(&request->cluster[dim], choice.cluster == 1 + (int)dim ? 2 : 1);
  int32_t *options = request->options;
  tf_fill_in(&options[TF_CODEGEN_TMA], TF_TRUE);
  tf_fill_in(&options[TF_CODEGEN_PERSISTENT], TF_TRUE);
  tf_fill_in(&options[TF_CODEGEN_PING_PONG], choice.ping_pong);
  tf_fill_in(&options[TF_CODEGEN_SWAP], choice.swaps);
}

typedef struct search {
  const tf_machine_t *machine;
  const tf_env_t *env;
  const tf_plan_t *request;
  tf_shortlist_t *list;
  tf_workload_t workload;
} search_t;

/// Returns the rules that rule the choice out.
static tf_rule_set_t judge(const search_t *search, choice_t choice,
                           tf_plan_t *out_plan) {
  *out_plan = *search->request;
  tf_specialized_request(id_of(choice), &out_plan->tile);
  tf_report_t report = {0};
  tf_plan_judge(search->env, out_plan, &report);
  return report.errors;
}

/// Offers the choice with as many stages as fit.
static void try_stages(search_t *search, choice_t choice) {
  tf_plan_t plan;
  choice.stages = 2;
  if (judge(search, choice, &plan))
    return;
  int64_t stage = 0;
  TF_FOR_EACH_BUFFER (buffer, &plan)
    stage += buffer->stages ? buffer->size : 0;
  int64_t room =
      search->env->target->limits.shared_memory_per_block - plan.shared_memory;
  if (!search->request->tile.stages) {
    choice.stages = (int32_t)tf_min(
        choice.stages + tf_max(room, 0) / tf_max(stage, 1), MAX_STAGES);
    plan.tile.stages = choice.stages;
    tf_plan_schedule(search->env, &plan);
  }
  tf_block_cost_t cost;
  tf_block_cost_of(search->machine, search->env, &plan, &cost);
  double time = tf_estimate(search->machine, &search->workload, &cost, NULL);
  tf_shortlist_offer(search->list, (tf_entry_t){time, id_of(choice)});
}

static int64_t size_along(const search_t *search, choice_t choice,
                          tf_dim_t dim) {
  if (choice.swaps && dim != TF_K)
    dim = dim == TF_M ? TF_N : TF_M;
  return (int64_t)search->workload.size[dim];
}

/// Whether the matrix cores alone would be too slow for the list.
static bool is_hopeless(const search_t *search, choice_t choice, double tiles,
                        int64_t steps) {
  const tf_machine_t *machine = search->machine;
  double splits = (double)tf_max(choice.splits, search->request->tile.split_k);
  double rounds = tiles * splits / machine->units;
  if (search->workload.has_whole_waves)
    rounds = ceil(rounds);
  double peak = machine->async_rate / machine->constants->matrix_efficiency;
  return rounds * (double)steps / splits * choice.rows * choice.columns *
             choice.k / (peak * machine->clocks_per_microsecond) >
         tf_shortlist_cutoff(search->list);
}

/// The output tiles, in whole clusters.
static double count_tiles(const search_t *search, choice_t choice) {
  double tiles = search->workload.batch;
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim) {
    int64_t extent =
        (dim == TF_N) == choice.swaps ? choice.rows : choice.columns;
    int64_t blocks = choice.cluster == 1 + (int)dim ? 2 : 1;
    tiles *= (double)tf_round_up(
        tf_ceil_div((int64_t)search->workload.size[dim], extent), blocks);
  }
  return tiles;
}

/// Tries no split, and those that fill whole rounds and leave no part empty.
static void try_splits(search_t *search, choice_t choice) {
  double tiles = count_tiles(search, choice);
  int64_t steps = tf_ceil_div(size_along(search, choice, TF_K), choice.k);
  bool may_split = !search->request->tile.split_k && tf_may_split(search->env);
  for (int rounds = 0; rounds <= (may_split ? MAX_SPLIT_ROUNDS : 0); ++rounds) {
    int64_t most =
        tf_min((int64_t)(rounds * search->machine->units / tiles), MAX_SPLITS);
    int64_t splits = tf_ceil_div(steps, tf_ceil_div(steps, tf_max(most, 1)));
    if (splits == choice.splits)
      continue;
    choice.splits = (int32_t)splits;
    // A second team needs a second round.
    bool is_idle = choice.ping_pong && search->workload.has_whole_waves &&
                   !search->request->tile.options[TF_CODEGEN_PING_PONG] &&
                   !search->request->tile.split_k &&
                   tiles * choice.splits <= search->machine->units;
    if (!is_idle && !is_hopeless(search, choice, tiles, steps))
      try_stages(search, choice);
  }
}

/// A team is one warpgroup, or else has one for each 64 or 128 rows.
static void try_roles(search_t *search, choice_t choice) {
  const tf_tile_t *tile = &search->request->tile;
  int32_t groups = choice.rows / GROUP_ROWS;
  int teams = tile->options[TF_CODEGEN_PING_PONG] ? 1 : 2;
  for (int i = 0; i < teams; ++i) {
    choice.ping_pong = i || tile->options[TF_CODEGEN_PING_PONG] == TF_TRUE;
    choice.warps = WARPGROUP * (choice.ping_pong            ? 1
                                : choice.rows >= MAX_EXTENT ? 2
                                                            : groups);
    for (int cluster = 0; cluster <= (tile->cluster[TF_M] ? 0 : 2); ++cluster) {
      choice.cluster = cluster;
      try_splits(search, choice);
    }
  }
}

/// The largest blocks come first, as they rule out the most others.
static void try_blocks(search_t *search, choice_t choice) {
  int64_t bytes = tf_bytes(tf_type_bits(search->env->problem.a.type));
  int64_t m = size_along(search, choice, TF_M),
          n = size_along(search, choice, TF_N);
  // Steps of half a line are slow, and pay only by fitting a short K.
  int64_t least_k = size_along(search, choice, TF_K) * bytes < MAX_K_BYTES
                        ? MIN_K_BYTES
                        : 2 * MIN_K_BYTES;
  for (int64_t rows = tf_min(tf_round_up(m, GROUP_ROWS), MAX_EXTENT); rows > 0;
       rows -= GROUP_ROWS)
    for (int64_t columns = tf_min(tf_round_up(n, NARROWEST), MAX_EXTENT);
         columns > 0; columns -= NARROWEST) {
      // A result that is staged needs whole sectors in a row.
      if (columns % WIDTH_STEP && columns < n && !choice.swaps)
        continue;
      // Scales on the sum are cheap if one serves all of a tile's columns.
      // Under swap each has its own, and a lane holds those of a quarter of
      // them.
      if (tf_env_sums_in_blocks(search->env) &&
          (!tf_is_power_of_two(columns) ||
           (choice.swaps && columns > MAX_SCALED_COLUMNS)))
        continue;
      for (int64_t k = least_k; k <= MAX_K_BYTES; k *= 2) {
        choice.rows = (int32_t)rows;
        choice.columns = (int32_t)columns;
        choice.k = (int32_t)(k / bytes);
        try_roles(search, choice);
      }
    }
}

void tf_search_specialized(const tf_machine_t *machine, const tf_env_t *env,
                           const tf_plan_t *request, tf_shortlist_t *list) {
  const tf_tile_t *tile = &request->tile;
  if (env->backend != &tf_codegen_backend || env->is_plain_launch ||
      !tf_codegen_has_tma(env) || tile->options[TF_CODEGEN_TMA] == TF_ZERO)
    return;
  search_t search = {machine, env, request, list,
                     tf_workload_of(&env->problem)};
  for (int swaps = 0; swaps <= 1; ++swaps) {
    int32_t asked = tile->options[TF_CODEGEN_SWAP];
    if (asked && (asked == TF_TRUE) != swaps)
      continue;
    choice_t choice = {.swaps = swaps};
    if (!tile->block[TF_M]) {
      try_blocks(&search, choice);
      continue;
    }
    if (tf_max(tf_max(tile->block[TF_M], tile->block[TF_N]),
               tile->block[TF_K]) > MAX_ASKED)
      return;
    choice.rows = tile->block[swaps ? TF_N : TF_M];
    choice.columns = tile->block[swaps ? TF_M : TF_N];
    choice.k = tile->block[TF_K];
    if (choice.rows >= GROUP_ROWS)
      try_roles(&search, choice);
  }
}
