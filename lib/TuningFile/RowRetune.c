//===- RowRetune.c - The fastest tile that a row can hold -----------------===//
//
// The search ranks tiles for the row's own problem. The first that the kernel
// takes, and that is valid as it will be read back, is written.
//
//===----------------------------------------------------------------------===//

#include "Backend/Backends.h"
#include "Backend/Triton/Compiler.h"
#include "Search/Search.h"
#include "Support/Math.h"
#include "Tile/Parse.h"
#include "TuningFile/Release.h"
#include "TuningFile/RowConvention.h"
#include "TuningFile/RowKeys.h"
#include "TuningFile/RowProblem.h"

#include <stdlib.h>

/// Most rows find their tile among the first few. Those of experts are ranked
/// again.
enum { FIRST_SHORTLIST = 32, EXPERTS_SHORTLIST = 512 };

/// No search tries more.
enum { MOST_STAGES = 16 };

/// What a row gets on a GPU that takes them: no limit on registers, and the
/// instruction that nearly all tuned files choose.
static const struct {
  tf_column_t column;
  int64_t value;
} vendor_defaults[] = {
    {TF_COLUMN_WAVES_PER_EU, 0}, {TF_COLUMN_NONKDIM, 16}, {TF_COLUMN_KPACK, 1}};

typedef struct retuner {
  const tf_row_t *row;
  tf_rewrite_t rewrite;
  /// The row's environment, and that with the sizes that it was tuned for.
  tf_env_t checked, tuned;
  /// For a layer of experts: its routing, and the sizes of its second product
  /// if the tile has to serve that too.
  tf_routing_t routing;
  tf_problem_t down;
  bool serves_both;
  /// The keys that stay, and the extents of the block that do, or 0.
  tf_tile_t request;
  int32_t block[TF_DIM_COUNT];
  /// The columns that go, and those that are new.
  tf_column_set_t dropped, added;
  tf_entry_t entries[TF_MAX_SEARCHED];
} retuner_t;

static const tf_key_t *key_of(const retuner_t *retuner, tf_column_t column) {
  return tf_column_key(column, retuner->checked.backend);
}

/// Whether the entry is a dictionary of Triton's own keywords.
static bool may_add_keys(const retuner_t *retuner) {
  const tf_record_t *record = retuner->row->record;
  return record->is_json && retuner->checked.backend == &tf_triton_backend &&
         !tf_record_is_helion(record) &&
         (tf_record_is_triton_tuning(record) ||
          tf_record_has_triton_names(record));
}

static bool has_use_for(const tf_env_t *env, tf_column_t column) {
  if (column == TF_COLUMN_WAVES_PER_EU)
    return env->target->arch->vendor == TF_AMD;
  return tf_triton_has(env, TF_TRITON_MFMA) &&
         !(column == TF_COLUMN_KPACK &&
           tf_triton_has(env, TF_TRITON_IGNORES_KPACK));
}

static void choose_vendor_keys(retuner_t *retuner) {
  const tf_row_t *row = retuner->row;
  const tf_env_t *env = &retuner->checked;
  tf_column_set_t given = row->record->given;
  retuner->dropped = tf_row_foreign_columns(row, env);
  // These were measured for the old tile.
  retuner->dropped |= given & TF_COLUMN_BIT(TF_COLUMN_MAXNREG);
  for (size_t i = 0; i < TF_COUNT_OF(vendor_defaults); ++i) {
    tf_column_t column = vendor_defaults[i].column;
    const tf_key_t *key = key_of(retuner, column);
    if (env->backend != &tf_triton_backend)
      break;
    if (!has_use_for(env, column)) {
      retuner->dropped |= given & TF_COLUMN_BIT(column);
      tf_tile_clear(&retuner->request, key);
      continue;
    }
    bool is_new =
        !tf_column_in(column, row->record->present) && may_add_keys(retuner);
    retuner->added |= is_new ? TF_COLUMN_BIT(column) : 0;
    if (is_new ? !tf_tile_has(&retuner->request, key)
               : tf_row_editable_columns(row, key) != 0)
      (void)tf_tile_set_numbers(&retuner->request, key,
                                &vendor_defaults[i].value, 1, NULL);
  }
}

/// Leaves to the search what depends on the GPU, if the row can say it.
static void open_keys(retuner_t *retuner) {
  static const tf_column_t open[] = {
      TF_COLUMN_STAGES,      TF_COLUMN_WARPS,          TF_COLUMN_INSTR,
      TF_COLUMN_INSTRUCTION, TF_COLUMN_K_WIDTH,        TF_COLUMN_TRANSPOSED,
      TF_COLUMN_WARP_SIZE,   TF_COLUMN_TILES_PER_WARP, TF_COLUMN_CTA_GROUP};
  const tf_row_t *row = retuner->row;
  const tf_record_t *record = row->record;
  tf_tile_t *request = &retuner->request;
  for (size_t i = 0; i < TF_COUNT_OF(open); ++i) {
    const tf_key_t *key = key_of(retuner, open[i]);
    if (tf_row_editable_columns(row, key))
      tf_tile_clear(request, key);
    else if (!tf_tile_has(request, key) &&
             tf_column_in(open[i], TF_TILE_COLUMNS) && may_add_keys(retuner) &&
             !tf_column_in(open[i], record->present))
      retuner->added |= TF_COLUMN_BIT(open[i]);
  }
  // What the row cannot say, its consumer will choose as it always does.
  if (retuner->checked.backend->has_fixed_defaults) {
    const tf_tile_t *old = &retuner->rewrite.old->plan.tile;
    if (!tf_column_in(TF_COLUMN_STAGES, retuner->added) && !row->written.stages)
      request->stages = old->stages;
    if (!tf_column_in(TF_COLUMN_WARPS, retuner->added) &&
        !row->written.warps[TF_M])
      request->warps[TF_M] = (int32_t)tf_tile_warp_count(old);
  }
  const tf_key_t *split = key_of(retuner, TF_COLUMN_SPLIT_K);
  if (tf_column_in(TF_COLUMN_SPLIT_K, retuner->dropped) || !request->split_k)
    request->split_k = retuner->checked.backend->splits_k;
  if (tf_row_editable_columns(row, split) & ~retuner->dropped)
    request->split_k = 0;
  const tf_key_t *cluster = key_of(retuner, TF_COLUMN_CLUSTER);
  if (tf_tile_has(request, cluster) && tf_row_editable_columns(row, cluster) &&
      (row->launcher.spans_cluster ||
       !tf_target_has_clusters(retuner->checked.target)))
    request->cluster[TF_M] = request->cluster[TF_N] = 1;
}

static void open_block(retuner_t *retuner) {
  tf_column_set_t columns =
      tf_row_editable_columns(retuner->row, key_of(retuner, TF_COLUMN_BLOCK));
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    if (!tf_column_in(TF_COLUMN_BLOCK, columns) &&
        !tf_column_in(TF_COLUMN_BLOCK_M + dim, columns))
      retuner->block[dim] = retuner->row->written.block[dim];
    retuner->request.block[dim] = 0;
  }
}

/// A kernel applies one scale at each step. For 4-bit weights it does not mask
/// K, and vLLM's CUDA kernel reads the same entry and wants a whole group.
static bool takes_block(const retuner_t *retuner, const int32_t *block) {
  const tf_row_t *row = retuner->row;
  const tf_name_hints_t *hints = &row->context->hints;
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    if (retuner->block[dim] && block[dim] != retuner->block[dim])
      return false;
  int64_t k = block[TF_K], scale_block = hints->scale_block;
  if (retuner->block[TF_K])
    return true;
  if (retuner->checked.scaling == TF_SCALED_ON_SUM)
    scale_block = retuner->checked.problem.scale_block;
  if (tf_hints_have(hints, TF_N_IS_INTERMEDIATE) && hints->size[TF_N] &&
      retuner->checked.problem.b.type == TF_I4) {
    int64_t group = retuner->checked.problem.scale_block;
    return k == tf_min(group, hints->size[TF_N] & -hints->size[TF_N]);
  }
  return k >= row->launcher.least_k &&
         (!scale_block || scale_block % tf_max(k, 1) == 0);
}

/// A file outlives a release of Triton, so unless the user names one, a tile
/// has to be valid in each that has this GPU's matrix instructions.
static bool is_valid_in_each_release(retuner_t *retuner) {
  tf_env_t env = retuner->checked;
  if (env.backend != &tf_triton_backend ||
      tf_row_context_default(retuner->row->context, "backend_version"))
    return true;
  for (env.backend_version = 0; env.backend->versions[env.backend_version];
       ++env.backend_version) {
    tf_env_prepare(&env);
    if (tf_env_has_triton_matrices(&env) &&
        tf_rewrite_judge(&retuner->rewrite, &env).errors)
      return false;
  }
  return true;
}

/// Leaves the edits in the rewrite if the row can hold `wanted`.
static bool try_tile(retuner_t *retuner, tf_tile_t wanted) {
  tf_rewrite_t *rewrite = &retuner->rewrite;
  const tf_tile_t *old = &retuner->row->written;
  // Kernels that split K want whole steps in each part.
  if (!takes_block(retuner, wanted.block) ||
      (wanted.split_k > 1 && !retuner->request.split_k &&
       retuner->tuned.problem.size[TF_K] %
               ((int64_t)wanted.split_k * wanted.block[TF_K]) !=
           0))
    return false;
  tf_plan_t plan;
  tf_report_t report = {0};
  tf_plan_begin(&retuner->tuned, &wanted, &plan);
  tf_plan_judge(&retuner->tuned, &plan, &report);
  tf_plan_finish(&retuner->tuned, &plan);
  // Keys that are added or dropped have no cell to be written to.
  tf_tile_t in_cells = wanted;
  tf_column_set_t moved = retuner->added | retuner->dropped;
  TF_FOR_EACH_COLUMN (column, moved & TF_KEY_COLUMNS)
    if (key_of(retuner, column))
      tf_tile_copy(&in_cells, old, key_of(retuner, column));
  tf_rewrite_tile(rewrite, &in_cells, &plan);
  TF_FOR_EACH_COLUMN (column, moved & TF_KEY_COLUMNS)
    if (key_of(retuner, column))
      tf_tile_copy(&rewrite->written, &wanted, key_of(retuner, column));
  if (memcmp(rewrite->written.block, wanted.block, sizeof wanted.block) != 0 ||
      !is_valid_in_each_release(retuner))
    return false;
  report = tf_rewrite_judge(rewrite, &retuner->checked);
  return !report.errors && !(report.warnings & TF_RULE_BIT(TF_RULE_REGISTERS));
}

/// The best tile so far, as it would be written.
typedef struct best {
  tf_tile_t tile;
  double microseconds;
} best_t;

static tf_env_t env_for(const retuner_t *retuner, const tf_problem_t *problem,
                        bool is_swapped) {
  tf_env_t env = retuner->tuned;
  env.problem.size[is_swapped ? TF_N : TF_M] = problem->size[TF_M];
  env.problem.size[is_swapped ? TF_M : TF_N] = problem->size[TF_N];
  env.problem.size[TF_K] = problem->size[TF_K];
  return env;
}

/// A search takes equal products, and only one kind. This gives its tiles the
/// times of the whole layer.
static void time_experts(const retuner_t *retuner, const tf_machine_t *machine,
                         const tf_space_t *space, bool is_swapped,
                         tf_shortlist_t *list) {
  tf_env_t first = env_for(retuner, &retuner->tuned.problem, is_swapped),
           second = env_for(retuner, &retuner->down, is_swapped);
  tf_dim_t dim = is_swapped ? TF_N : TF_M;
  // The new heap grows over the entries that have been read.
  size_t count = list->count;
  list->count = 0;
  for (size_t i = 0; i < count; ++i) {
    tf_entry_t entry = list->entries[i];
    tf_plan_t plan;
    tf_report_t report = {0};
    tf_plan_begin(&first, &retuner->request, &plan);
    tf_space_request(space, entry.id, &plan.tile);
    tf_plan_judge(&first, &plan, &report);
    entry.microseconds =
        tf_estimate_experts(machine, &first, &plan, retuner->routing, dim);
    if (retuner->serves_both)
      entry.microseconds +=
          tf_estimate_experts(machine, &second, &plan, retuner->routing, dim);
    tf_shortlist_offer(list, entry);
  }
}

/// Ranks the tiles for which the kernel swaps A and B, or the others. Returns
/// false if a longer list might have one that beats `best`.
static bool search(retuner_t *retuner, bool is_swapped, size_t capacity,
                   best_t *best) {
  tf_env_t env = env_for(retuner, &retuner->tuned.problem, is_swapped);
  tf_machine_t machine = tf_machine_of(&env, &tf_fitted_constants);
  tf_shortlist_t list = {retuner->entries, capacity, 0};
  tf_plan_t request;
  tf_space_t space;
  tf_plan_begin(&env, &retuner->request, &request);
  tf_search(&machine, &env, &request, &space, &list);
  if (retuner->routing.tokens)
    time_experts(retuner, &machine, &space, is_swapped, &list);
  tf_shortlist_sort(&list);
  for (size_t i = 0; i < list.count; ++i) {
    if (list.entries[i].microseconds >= best->microseconds)
      return true;
    tf_tile_t wanted = retuner->request;
    tf_space_request(&space, list.entries[i].id, &wanted);
    if (is_swapped)
      tf_tile_swap(&wanted);
    if (tf_launcher_swaps(&retuner->row->launcher, &wanted) == is_swapped &&
        try_tile(retuner, wanted)) {
      *best = (best_t){wanted, list.entries[i].microseconds};
      return true;
    }
  }
  return list.count < capacity;
}

static bool find_tile(retuner_t *retuner, bool is_down) {
  const tf_row_t *row = retuner->row;
  retuner->tuned = retuner->checked;
  const tf_name_hints_t *hints = &row->context->hints;
  retuner->routing = tf_row_read_sizes(hints, row->stream, row->record, is_down,
                                       &retuner->tuned.problem);
  retuner->serves_both = !is_down && tf_hints_have(hints, TF_N_IS_INTERMEDIATE);
  // The second product takes the activation, which has half of the first one's
  // columns, back to the hidden size.
  retuner->down = retuner->tuned.problem;
  retuner->down.size[TF_N] = retuner->tuned.problem.size[TF_K];
  retuner->down.size[TF_K] = tf_ceil_div(retuner->tuned.problem.size[TF_N], 2);
  size_t capacity =
      retuner->routing.tokens ? EXPERTS_SHORTLIST : FIRST_SHORTLIST;
  best_t best = {.microseconds = INFINITY};
  for (int is_swapped = 0; is_swapped <= 1; ++is_swapped)
    if (row->launcher.swap != (is_swapped ? TF_NEVER_SWAP : TF_ALWAYS_SWAP) &&
        !search(retuner, is_swapped, capacity, &best))
      search(retuner, is_swapped, TF_MAX_SEARCHED, &best);
  return best.microseconds < INFINITY && try_tile(retuner, best.tile);
}

/// Names the new GPU in each column that named the old one.
static void write_target(retuner_t *retuner) {
  const tf_record_t *record = retuner->row->record;
  const tf_target_t *target = retuner->checked.target;
  const char *name = tf_target_name(target);
  bool is_plain = !strpbrk(name, ",;\"'\\#") && strlen(name) < TF_SHORT_TEXT &&
                  tf_product_match(tf_string(name)).arch == target->arch;
  TF_FOR_EACH_COLUMN (column, record->old_targets) {
    tf_text_t text =
        tf_rewrite_edit(&retuner->rewrite, record->cells[column].span);
    tf_text_add(&text, "%s",
                is_plain && column != TF_COLUMN_ARCH ? name
                                                     : target->arch->name);
  }
}

/// The model takes the blocks to go in bands of rows, which share B in L2. With
/// a narrower band, a B that fills much of L2 comes from DRAM for each.
static void widen_band(retuner_t *retuner) {
  const tf_row_t *row = retuner->row;
  const tf_env_t *env = &retuner->tuned;
  tf_cell_numbers_t old;
  if (!tf_column_in(TF_COLUMN_BAND_ROWS,
                    row->record->given & ~row->record->shared) ||
      !tf_cell_numbers(
          tf_record_cell(row->record, row->stream, TF_COLUMN_BAND_ROWS), true,
          &old))
    return;
  tf_rewrite_t *rewrite = &retuner->rewrite;
  tf_plan_schedule(&retuner->checked, &rewrite->plan);
  int32_t band = rewrite->plan.grid.band_rows;
  int64_t rows = env->problem.size[TF_M] / rewrite->written.block[TF_M];
  double bytes = tf_workload_of(&env->problem).bytes[TILEFIT_OPERAND_B];
  if (old.at[0] >= tf_min(rows, band) ||
      2 * bytes < tf_machine_of(env, &tf_fitted_constants).l2_bytes)
    return;
  tf_text_t text =
      tf_rewrite_edit(rewrite, row->record->cells[TF_COLUMN_BAND_ROWS].span);
  tf_text_add(&text, "%d", band);
}

static void write_keys(retuner_t *retuner) {
  tf_rewrite_t *rewrite = &retuner->rewrite;
  TF_FOR_EACH_COLUMN (column, retuner->added) {
    const tf_key_t *key = key_of(retuner, column);
    int64_t numbers[TF_MAX_KEY_NUMBERS];
    tf_tile_numbers(&rewrite->written, key, numbers);
    tf_text_t name = TF_TEXT(TF_SHORT_TEXT);
    tf_text_add(&name, "%s%s", tf_key_is_option(key) ? "" : "num_", key->name);
    tf_rewrite_add(rewrite, name.data,
                   column == TF_COLUMN_WARPS
                       ? tf_tile_warp_count(&rewrite->written)
                       : numbers[0]);
  }
  tf_rewrite_drop(rewrite, retuner->dropped);
  TF_FOR_EACH_COLUMN (column, retuner->dropped) {
    tf_record_t *record = retuner->row->record;
    const char *name = record->cells[column].name;
    tf_record_note(record, name, "%s %s is dropped", tf_record_noun(record),
                   name);
  }
  widen_band(retuner);
  write_target(retuner);
}

static bool retune(retuner_t *retuner) {
  const tf_row_t *row = retuner->row;
  retuner->checked = retuner->rewrite.old->env;
  // The old tile's stages say nothing of the new one's barriers.
  if (row->barrier_bytes)
    retuner->checked.extra_shared_memory += TF_BARRIER_BYTES * MOST_STAGES;
  retuner->request = row->written;
  retuner->dropped = retuner->added = 0;
  memset(retuner->block, 0, sizeof retuner->block);
  choose_vendor_keys(retuner);
  open_keys(retuner);
  open_block(retuner);
  // Both of an expert's products run with the first one's block M.
  size_t remark_count = row->record->remark_count;
  if (!find_tile(retuner, false))
    return false;
  if (row->context->hints.is_down) {
    row->record->remark_count = remark_count;
    retuner->block[TF_M] = retuner->rewrite.written.block[TF_M];
    if (!find_tile(retuner, true))
      return false;
  }
  write_keys(retuner);
  tf_rewrite_commit(&retuner->rewrite);
  return true;
}

tilefit_status_t tf_row_retune(tf_row_t *row, tf_verdict_t *verdict,
                               bool *out_is_retuned,
                               tilefit_error_t *out_error) {
  *out_is_retuned = false;
  if (!(row->record->given & TF_BLOCK_COLUMNS) ||
      tf_record_names_its_tile(row->record))
    return TILEFIT_OK;
  retuner_t *retuner = malloc(sizeof *retuner);
  if (!retuner)
    return TF_NO_MEMORY(out_error);
  retuner->row = retuner->rewrite.row = row;
  retuner->rewrite.old = verdict;
  *out_is_retuned = retune(retuner);
  if (*out_is_retuned) {
    row->written = retuner->rewrite.written;
    tf_env_t env = verdict->env;
    if (row->barrier_bytes)
      env.extra_shared_memory +=
          TF_BARRIER_BYTES * (int64_t)row->written.stages - row->barrier_bytes;
    tf_tile_t request = tf_launch(&row->launcher, &row->written);
    tf_verdict_reach(&env, &request, verdict);
  }
  free(retuner);
  return TILEFIT_OK;
}
