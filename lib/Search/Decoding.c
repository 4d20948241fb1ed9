//===- Decoding.c - Searching kernels that decode, without TMA ------------===//
//
// A block has few rows, and its columns are those of the decoded input. It may
// have any number of those, so that the blocks come out even with the units.
//
//===----------------------------------------------------------------------===//

#include "Search/Decoding.h"

#include "Backend/Backends.h"
#include "Backend/Codegen/Codegen.h"
#include "Cost/Cost.h"

enum {
  FEWEST_ROWS = 8,
  /// Of one warp, and of a block.
  MOST_WARP_ROWS = 64,
  MOST_ROWS = 128,
  /// With more than this, wgmma was measured to be the faster.
  MOST_ROWS_BESIDE_TMA = 48,
  COLUMN_STEP = 16,
  MOST_WARP_COLUMNS = 64,
  MOST_COLUMNS = 256,
  LEAST_SLICE = 32,
  MOST_SLICE = 256,
  MOST_SLICES = 8,
  FEWEST_WARPS = 4,
  MOST_WARPS = 16,
  MOST_STAGES = 4,
  MOST_PARTS = 16,
  MOST_CLUSTER = 4,
  /// Parts of K may make so many blocks for each unit.
  MOST_SHARE = 8,
};

/// What the search decides. Each is 0 if the request does.
typedef union choice {
  struct {
    signed rows : 9, columns : 10, k : 13, warps_down : 3, warps_across : 6,
        slices : 5, stages : 4, parts : 6;
    /// It is mirrored if A is the decoded input, so that its rows lie along N.
    bool is_mirrored : 1, is_transposed : 1, has_cluster : 1;
  };
  int64_t bits;
} choice_t;

void tf_decoding_request(int64_t id, tf_tile_t *request) {
  choice_t choice = {.bits = ~id};
  tf_dim_t down = choice.is_mirrored ? TF_N : TF_M,
           across = choice.is_mirrored ? TF_M : TF_N;
  tf_fill_in(&request->block[down], choice.rows);
  tf_fill_in(&request->block[across], choice.columns);
  tf_fill_in(&request->block[TF_K], choice.k);
  if (!request->warps[TF_M]) {
    request->warps[down] = choice.warps_down;
    request->warps[across] = choice.warps_across;
  }
  tf_fill_in(&request->stages, choice.stages);
  tf_fill_in(&request->transposed, choice.is_transposed);
  tf_fill_in(&request->options[TF_CODEGEN_SLICES],
             choice.slices > 1 ? choice.slices : 0);
  for (tf_dim_t dim = TF_M; choice.has_cluster && dim < TF_DIM_COUNT; ++dim)
    request->cluster[dim] = dim == TF_K ? choice.parts : 1;
  if (!choice.has_cluster && choice.parts > 1)
    request->split_k = choice.parts;
}

typedef struct search {
  const tf_machine_t *machine;
  const tf_env_t *env;
  const tf_plan_t *request;
  tf_shortlist_t *list;
  tf_workload_t workload;
  tf_dim_t down, across;
  /// The instruction that the search counts on.
  const tf_form_t *form;
} search_t;

/// Returns false if the choice has an error or a warning.
static bool offer(search_t *search, choice_t choice) {
  tf_plan_t plan = *search->request;
  tf_decoding_request(~choice.bits, &plan.tile);
  tf_report_t report = {0};
  tf_plan_judge(search->env, &plan, &report);
  if (report.errors || report.warnings)
    return false;
  tf_block_cost_t cost;
  tf_block_cost_of(search->machine, search->env, &plan, &cost);
  double time = tf_estimate(search->machine, &search->workload, &cost, NULL);
  tf_shortlist_offer(search->list, (tf_entry_t){time, ~choice.bits});
  return true;
}

/// Returns false if not even the fewest stages fit.
static bool try_stages(search_t *search, choice_t choice, int64_t steps) {
  if (search->request->tile.stages)
    return offer(search, choice);
  int64_t most = tf_copy_limit_depth(tf_codegen_copy(search->env),
                                     (int32_t)tf_min(steps + 1, MOST_STAGES));
  for (choice.stages = 2; offer(search, choice); ++choice.stages)
    if (choice.stages >= most)
      return true;
  return choice.stages > 2;
}

/// Divides K among more and more blocks, while each still has a step.
static void try_parts(search_t *search, choice_t choice) {
  const tf_env_t *env = search->env;
  const tf_workload_t *workload = &search->workload;
  tf_tile_t tile = search->request->tile;
  bool may_divide = !tile.split_k && !tile.cluster[TF_M];
  tf_decoding_request(~choice.bits, &tile);
  double counts[TF_DIM_COUNT];
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    counts[dim] = ceil(workload->size[dim] / tile.block[dim]);
  double tiles = workload->batch * counts[TF_M] * counts[TF_N];
  int64_t steps = (int64_t)counts[TF_K];
  if (!try_stages(search, choice, steps) || !may_divide || !tf_may_split(env))
    return;
  int64_t most =
      tf_min(steps, (int64_t)(MOST_SHARE * search->machine->units / tiles));
  for (int32_t parts = 2; parts <= tf_min(most, MOST_PARTS); parts *= 2) {
    choice.parts = (int)parts;
    choice.has_cluster =
        parts <= MOST_CLUSTER && tf_target_has_clusters(env->target);
    try_stages(search, choice, tf_ceil_div(steps, parts));
  }
  // Parts in the workspace may be of any number, such as fills the units.
  int64_t parts = (int64_t)(search->machine->units / tiles);
  choice.has_cluster = false;
  if (parts > 2 && parts <= tf_min(most, MOST_PARTS) &&
      !tf_is_power_of_two(parts)) {
    choice.parts = (int)parts;
    try_stages(search, choice, tf_ceil_div(steps, parts));
  }
}

static void try_slices(search_t *search, choice_t choice, int64_t warps,
                       bool is_narrow) {
  const tf_tile_t *tile = &search->request->tile;
  int64_t asked = tile->options[TF_CODEGEN_SLICES],
          most = asked || tile->warps[TF_M]
                     ? 1
                     : tf_min(MOST_SLICES, MOST_WARPS / warps);
  for (int32_t slices = 1; slices <= most; slices *= 2) {
    choice.slices = slices;
    if (tile->block[TF_K])
      try_parts(search, choice);
    // An odd number of warps copies in panels too narrow to avoid bank
    // conflicts.
    else if ((warps * slices >= FEWEST_WARPS && warps * slices % 2 == 0) ||
             most == 1 || is_narrow)
      for (int64_t slice = LEAST_SLICE; slice <= MOST_SLICE; slice *= 2) {
        int64_t k = slice * tf_max(slices, asked);
        if (k > (int64_t)MOST_SLICE * MOST_SLICES ||
            (k > LEAST_SLICE && (double)k >= 2 * search->workload.size[TF_K]))
          break;
        choice.k = (int)k;
        try_parts(search, choice);
      }
  }
}

static void try_warps(search_t *search, choice_t choice, int64_t rows,
                      int64_t columns) {
  const tf_tile_t *tile = &search->request->tile;
  const tf_form_t *form = search->form;
  // The decoded input then takes the instruction's longer side.
  choice.is_transposed = form->m > form->n && !choice.is_mirrored &&
                         rows <= MOST_WARP_ROWS && !tile->instruction[0];
  bool is_narrow = search->workload.size[TF_K] < FEWEST_WARPS * LEAST_SLICE;
  if (tile->warps[TF_M]) {
    try_slices(search, choice, tf_tile_warp_count(tile), is_narrow);
    return;
  }
  for (int64_t down = 1; down <= (rows > MOST_WARP_ROWS ? 2 : 1); ++down)
    for (int64_t each = COLUMN_STEP; each <= MOST_WARP_COLUMNS;
         each += COLUMN_STEP) {
      int64_t across = columns / each;
      if (columns % each ||
          down * across * (1 + down * across % 2) > MOST_WARPS)
        continue;
      choice.warps_down = (int)down;
      choice.warps_across = (int)across;
      try_slices(search, choice, down * across, is_narrow);
    }
}

/// Whether the matrix cores alone would be too slow for the list.
static bool is_hopeless(const search_t *search, int64_t rows) {
  const tf_machine_t *machine = search->machine;
  const tf_workload_t *workload = &search->workload;
  double work =
      workload->batch * ceil(workload->size[search->down] / (double)rows) *
      (double)rows * workload->size[search->across] * workload->size[TF_K];
  return work / (machine->register_rate * machine->units *
                 machine->clocks_per_microsecond) >
         tf_shortlist_cutoff(search->list);
}

/// Tries rows that cover the problem in one to four blocks, or else the most.
static void try_blocks(search_t *search, choice_t choice) {
  int64_t size = (int64_t)search->workload.size[search->down],
          widest = tf_round_up((int64_t)search->workload.size[search->across],
                               COLUMN_STEP);
  int64_t step = tf_min(search->form->m, search->form->n), previous = 0;
  for (int64_t blocks = 1; blocks <= FEWEST_WARPS; blocks *= 2) {
    int64_t rows = tf_round_up(tf_ceil_div(tf_min(size, MOST_ROWS), blocks),
                               tf_min(tf_max(step, FEWEST_ROWS), COLUMN_STEP));
    if (rows > MOST_WARP_ROWS)
      rows = tf_round_up(rows, 2 * (int64_t)COLUMN_STEP);
    if (rows == previous || (blocks > 1 && rows < COLUMN_STEP) ||
        is_hopeless(search, rows))
      continue;
    previous = rows;
    choice.rows = (int)rows;
    for (int64_t columns = COLUMN_STEP; columns <= tf_min(widest, MOST_COLUMNS);
         columns += COLUMN_STEP) {
      choice.columns = (int)columns;
      try_warps(search, choice, rows, columns);
    }
  }
}

void tf_search_decoding(const tf_machine_t *machine, const tf_env_t *env,
                        const tf_plan_t *request, tf_shortlist_t *list) {
  const tf_tile_t *tile = &request->tile;
  if (env->backend != &tf_codegen_backend || env->is_plain_launch ||
      !tf_codegen_decodes_any(env) || tile->options[TF_CODEGEN_TMA] == TF_TRUE)
    return;
  tf_plan_t begun = *request;
  tf_codegen_plan_decoding(env, &begun);
  if (!begun.forms)
    return;
  tilefit_operand_t input = tf_codegen_decoded_input(env);
  search_t search = {machine,
                     env,
                     request,
                     list,
                     tf_workload_of(&env->problem),
                     tf_outer_dim(tf_operand_swapped(input)),
                     tf_outer_dim(input),
                     tf_env_best_form(env, begun.forms)};
  if (list->count && search.workload.size[search.down] > MOST_ROWS_BESIDE_TMA)
    return;
  choice_t choice = {.bits = 0};
  choice.is_mirrored = input == TILEFIT_OPERAND_A;
  if (tile->block[TF_M] > 0 && tile->block[TF_N] > 0)
    try_warps(&search, choice, tile->block[search.down],
              tile->block[search.across]);
  else
    try_blocks(&search, choice);
}
