//===- Search.c - The fastest tiles that a request allows -----------------===//
//
// Branch and bound over blocks, then the backend's axes. Blocks are tried in
// the order of their best possible times, until that time is too slow for the
// list.
//
// The search starts from the baseline tile, which shows what can be had. It
// gives the odd factors that the request forces, and no tile is taken that has
// a warning or a lesser kind of instruction that the baseline does without,
// unless the problem is too short for the better kind.
//
//===----------------------------------------------------------------------===//

#include "Search/Search.h"

#include "Cost/Cost.h"
#include "Search/Baseline.h"
#include "Search/Decoding.h"
#include "Search/Specialized.h"
#include "Support/Math.h"
#include "Tile/Geometry.h"
#include "Tile/Rules.h"

enum {
  MIN_EXTENT = 16,
  MAX_EXTENT = 256,
  /// The most keys in a step of attention that the model was fitted to.
  MAX_KEYS = 128,
  MIN_K_BYTES = 64,
  MAX_K_BYTES = 1024,
  MAX_BLOCKS = TF_MAX_AXIS_VALUES * TF_MAX_AXIS_VALUES * TF_MAX_AXIS_VALUES,
};

typedef tf_search_axis_t axis_t;

typedef struct search {
  const tf_machine_t *machine;
  const tf_env_t *env;
  const tf_plan_t *request;
  const tf_space_t *space;
  tf_shortlist_t *list;
  tf_workload_t workload;
  tf_plan_t baseline;
  tf_rule_set_t tolerated;
  /// The baseline tile is on the list from the start, under this id.
  int64_t baseline_id;
  int64_t least_area;
  /// An older family of instructions may cover a short M with fewer rows.
  bool takes_older;
  /// The axis of `split_k`, or NULL.
  const axis_t *splits;
  /// The baseline, with whichever block is being bounded.
  tf_plan_t scratch;
} search_t;

/// An id has one digit for each axis, the first the highest. Returns where that
/// digit starts.
static int shift_of(int axis) {
  enum { DIGIT_BITS = 3 };
  _Static_assert(1 << DIGIT_BITS == TF_MAX_AXIS_VALUES, "a digit is a place");
  return DIGIT_BITS * (TF_MAX_SEARCH_AXES - 1 - axis);
}

static int64_t with_digit(int64_t id, int axis, int64_t place) {
  return id | place << shift_of(axis);
}

static int32_t value_at(const tf_space_t *space, int64_t id, int axis) {
  return space->axes[axis]
      .values[(id >> shift_of(axis)) & (TF_MAX_AXIS_VALUES - 1)];
}

#define IS_AXIS_OF(axis, FIELD) ((axis)->offset == offsetof(tf_tile_t, FIELD))

/// Warps are searched as a count, which the backend arranges.
static int32_t value_in(const tf_tile_t *tile, const axis_t *axis) {
  if (IS_AXIS_OF(axis, warps))
    return (int32_t)tf_tile_warp_count(tile);
  return *(const int32_t *)((const char *)tile + axis->offset);
}

void tf_space_request(const tf_space_t *space, int64_t id, tf_tile_t *request) {
  if (space->is_suggested)
    *request = space->suggestion;
  if (space->is_specialized)
    (id < 0 ? tf_decoding_request : tf_specialized_request)(id, request);
  for (int i = 0; i < space->count; ++i)
    tf_fill_in((int32_t *)((char *)request + space->axes[i].offset),
               value_at(space, id, i));
}

/// Returns the place of `value`, which takes the last one if the axis is full.
static int32_t include(axis_t *axis, int32_t value) {
  for (int32_t i = 0; i < axis->count; ++i)
    if (axis->values[i] == value)
      return i;
  axis->count -= axis->count == TF_MAX_AXIS_VALUES;
  axis->values[axis->count] = value;
  return axis->count++;
}

/// Halves and doubles of the baseline tile's extent, up to the first that
/// covers the problem.
static axis_t extents_of(const search_t *search, tf_dim_t dim) {
  double element = tf_type_bytes(search->env->problem.a.type);
  double least = dim == TF_K ? MIN_K_BYTES / element : MIN_EXTENT;
  double most = dim == TF_K ? MAX_K_BYTES / element : MAX_EXTENT;
  if (dim == TF_N && search->env->problem.op == TF_ATTENTION)
    most = MAX_KEYS;
  int32_t extent = search->baseline.tile.block[dim];
  while (extent % 2 == 0 && extent >= 2 * least)
    extent /= 2;
  axis_t axis = {0};
  for (; extent <= most; extent *= 2) {
    include(&axis, extent);
    if (extent >= search->workload.size[dim] &&
        extent >= search->baseline.tile.block[dim])
      break;
  }
  return axis;
}

/// Widths between the powers of two can fill the last wave, if the backend
/// takes them.
static void add_widths_between(const search_t *search, axis_t *axis) {
  static const int32_t widths[] = {96, 160, 192};
  tf_plan_t plan = *search->request;
  memcpy(plan.tile.block, search->baseline.tile.block, sizeof plan.tile.block);
  plan.tile.block[TF_N] = widths[0];
  tf_report_t report = {0};
  search->env->backend->judge(search->env, &plan, &report);
  if (report.errors & TF_RULE_BIT(TF_RULE_DIVISIBILITY))
    return;
  for (size_t i = 0; i < TF_COUNT_OF(widths); ++i)
    if (widths[i] <= search->workload.size[TF_N] &&
        axis->count < TF_MAX_AXIS_VALUES)
      include(axis, widths[i]);
}

/// Returns the id of the baseline tile.
static int64_t define_space(const search_t *search, tf_space_t *space) {
  const tf_tile_t *request = &search->request->tile,
                  *baseline = &search->baseline.tile;
  int64_t id = 0;
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    axis_t *axis = &space->axes[dim];
    // Attention's block holds the whole head, and padding it gains nothing.
    bool is_fixed = request->block[TF_M] ||
                    (dim == TF_K && search->env->problem.op == TF_ATTENTION);
    *axis = is_fixed ? (axis_t){0} : extents_of(search, dim);
    axis->offset = offsetof(tf_tile_t, block) + dim * sizeof *request->block;
    id = with_digit(id, (int)dim, include(axis, baseline->block[dim]));
  }
  if (!request->block[TF_M] && search->workload.has_whole_waves &&
      search->workload.loop_dim == TF_K)
    add_widths_between(search, &space->axes[TF_N]);
  space->count = TF_DIM_COUNT;
  for (const axis_t *named = search->env->backend->axes;; ++named) {
    axis_t *axis = &space->axes[space->count];
    bool is_fixed = value_in(request, named) ||
                    (IS_AXIS_OF(named, split_k) && !tf_may_split(search->env));
    *axis = is_fixed ? (axis_t){.offset = named->offset} : *named;
    id =
        with_digit(id, space->count++, include(axis, value_in(baseline, axis)));
    if (IS_AXIS_OF(axis, stages))
      return id;
  }
}

static double estimate(const search_t *search, const tf_plan_t *plan) {
  tf_block_cost_t cost;
  tf_block_cost_of(search->machine, search->env, plan, &cost);
  return tf_estimate(search->machine, &search->workload, &cost, NULL);
}

/// Whether the plan's instruction is of a lesser kind than the baseline tile's.
static bool is_lesser(const search_t *search, const tf_plan_t *plan) {
  const tf_form_t *form = plan->instruction.form,
                  *baseline = search->baseline.instruction.form;
  return baseline && (!form ||
                      (form->family->version < baseline->family->version &&
                       !search->takes_older) ||
                      tf_form_blocks(form) > tf_form_blocks(baseline) ||
                      (form->acc != baseline->acc));
}

/// Judges the tile of an id, with the backend's own choice if `stages` is 0.
/// Returns the rules that rule it out.
static tf_rule_set_t judge(const search_t *search, int64_t id, int32_t stages,
                           tf_plan_t *out_plan) {
  *out_plan = *search->request;
  tf_space_request(search->space, id, &out_plan->tile);
  out_plan->tile.stages = stages;
  tf_report_t report = {0};
  tf_plan_check(search->env, out_plan, &report);
  return report.errors | (report.warnings & ~search->tolerated) |
         (is_lesser(search, out_plan) ? TF_RULE_BIT(TF_RULE_INSTRUCTION) : 0);
}

/// The most stages that the search will try.
static int32_t most_stages(const search_t *search) {
  int32_t given = search->request->tile.stages;
  return given ? given
               : (int32_t)tf_max(search->baseline.tile.stages,
                                 TF_MAX_AXIS_VALUES);
}

/// The best possible time for the block of an id, and `warps` unless that is 0.
static double bound(search_t *search, int64_t id, int64_t warps) {
  for (int dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    search->scratch.tile.block[dim] = value_at(search->space, id, dim);
  tf_block_cost_t cost;
  if (!tf_block_cost_bound(search->machine, search->env, &search->scratch,
                           warps, most_stages(search), &cost))
    return INFINITY;
  double best = tf_estimate(search->machine, &search->workload, &cost, NULL);
  for (int32_t i = 0; search->splits && i < search->splits->count; ++i) {
    cost.grid.split_k = (int32_t)tf_or_one(search->splits->values[i]);
    best = tf_lesser(
        best, tf_estimate(search->machine, &search->workload, &cost, NULL));
  }
  return best;
}

/// The part of a block that the smallest whole instruction gives one warp.
static int64_t least_area(const tf_env_t *env) {
  int64_t least = 0;
  for (int32_t i = 0; i < env->form_count; ++i) {
    const tf_form_t *form = env->forms[i];
    int64_t area = (int64_t)form->m * form->n;
    if (tf_form_blocks(form) == 1 && (!least || area < least))
      least = area;
  }
  return least;
}

/// Rules out by arithmetic what a judge would take much longer to: warps that
/// cannot divide the block, and accumulators that spill.
static bool is_hopeless(const search_t *search, int64_t id, int64_t warps) {
  const tf_env_t *env = search->env;
  const tf_form_t *form = search->baseline.instruction.form;
  if (!form || tf_form_blocks(form) > 1 ||
      (search->tolerated & TF_RULE_BIT(TF_RULE_WARPS)))
    return false;
  int64_t rows = value_at(search->space, id, TF_M);
  int64_t area = rows * value_at(search->space, id, TF_N);
  int32_t group = search->takes_older ? 1 : form->family->warps;
  if (!tf_form_divides_by_warps(form))
    return !search->takes_older &&
           (warps < group ||
            (form->min_m && rows * tf_form_ctas(form) < form->min_m));
  if (group > 1 ? warps % group || rows % form->m
                : area < warps * search->least_area)
    return true;
  int64_t size = tf_plan_warp_size(env, &search->baseline);
  int64_t budget = tf_target_register_budget(env->target, warps, size);
  bool spills = budget && area * tf_type_bits(form->acc) >=
                              budget * warps * size * TF_REGISTER_BITS;
  return spills && !(search->tolerated & TF_RULE_BIT(TF_RULE_REGISTERS));
}

/// The best possible time for a judged plan, whatever its stages: as if they
/// hid latency, but took no room and no time to fill.
static double bound_stages(const search_t *search, tf_plan_t *sketch) {
  sketch->tile.stages = most_stages(search);
  sketch->shared_memory = 0;
  tf_plan_schedule(search->env, sketch);
  tf_block_cost_t cost;
  tf_block_cost_of(search->machine, search->env, sketch, &cost);
  cost.prefetched = tf_lesser(cost.prefetched, 1);
  return tf_estimate(search->machine, &search->workload, &cost, NULL);
}

/// Tries each number of stages for the block and warps of `first`, until all of
/// the loop is in flight.
static void try_stages(search_t *search, int64_t first, int axis) {
  const tf_rule_set_t about_stages =
      TF_RULE_BIT(TF_RULE_SHARED_MEMORY) | TF_RULE_BIT(TF_RULE_TRAITS);
  const tf_env_t *env = search->env;
  tf_plan_t sketch, plan;
  if ((judge(search, first, search->request->tile.stages, &sketch) &
       ~about_stages) ||
      bound_stages(search, &sketch) > tf_shortlist_cutoff(search->list))
    return;
  // Plain multiply-adds may take their operands straight from global memory.
  int64_t stage =
      sketch.instruction.form ? tf_stage_bytes(tf_plan_stage(env, &sketch)) : 0;
  int64_t room = env->target->limits.shared_memory_per_block;

  tf_pipeline_t shallower = {.depth = -1};
  tf_dim_t dim = search->workload.loop_dim;
  double steps =
      search->workload.size[dim] / sketch.tile.block[dim] / sketch.grid.split_k;
  for (int32_t i = 0;
       i < search->space->axes[axis].count && shallower.depth < steps; ++i) {
    int64_t id = with_digit(first, axis, i);
    sketch.tile.stages = value_at(search->space, id, axis);
    if (env->backend->has_no_defaults && i > 0 &&
        sketch.tile.stages - 1 >= steps)
      return;
    tf_plan_schedule(env, &sketch);
    tf_pipeline_t pipeline = sketch.pipeline;
    // No pipeline makes do with less than all its stages but one, except a
    // shallow one that prefetches into registers.
    int64_t buffers = sketch.tile.stages - 1;
    sketch.shared_memory =
        stage *
        (pipeline.depth > 2 ? buffers : tf_min(buffers, pipeline.depth > 0));
    if ((room && sketch.shared_memory > room) ||
        (pipeline.depth == shallower.depth &&
         pipeline.drains_matrix == shallower.drains_matrix))
      continue;
    if (id != search->baseline_id &&
        estimate(search, &sketch) <= tf_shortlist_cutoff(search->list)) {
      tf_rule_set_t broken = judge(search, id, sketch.tile.stages, &plan);
      if (broken & TF_RULE_BIT(TF_RULE_SHARED_MEMORY))
        return;
      // Spills make a tile slow, so the cutoff might have ruled it out too.
      if (broken & ~TF_RULE_BIT(TF_RULE_REGISTERS))
        continue;
      tf_plan_schedule(env, &plan);
      if (!broken)
        tf_shortlist_offer(search->list,
                           (tf_entry_t){estimate(search, &plan), id});
    }
    shallower = pipeline;
  }
}

/// Tries every value of the axes from `index` on, with those before as in `id`.
static void try_axes(search_t *search, int64_t id, int index) {
  const axis_t *axis = &search->space->axes[index];
  if (IS_AXIS_OF(axis, stages)) {
    try_stages(search, id, index);
    return;
  }
  for (int32_t i = 0; i < axis->count; ++i)
    if (!IS_AXIS_OF(axis, warps) ||
        (!is_hopeless(search, id, axis->values[i]) &&
         bound(search, id, axis->values[i]) <=
             tf_shortlist_cutoff(search->list)))
      try_axes(search, with_digit(id, index, i), index + 1);
}

/// Lists the blocks that could be fast enough, by their best possible times.
static void bound_blocks(search_t *search, tf_shortlist_t *blocks) {
  const axis_t *axes = search->space->axes;
  for (int64_t m = 0; m < axes[TF_M].count; ++m)
    for (int64_t n = 0; n < axes[TF_N].count; ++n)
      for (int64_t k = 0; k < axes[TF_K].count; ++k) {
        int64_t id =
            with_digit(with_digit(with_digit(0, TF_M, m), TF_N, n), TF_K, k);
        double best = bound(search, id, 0);
        if (best < INFINITY && best <= tf_shortlist_cutoff(search->list))
          tf_shortlist_offer(blocks, (tf_entry_t){best, id});
      }
  tf_shortlist_sort(blocks);
}

/// Spare rows cost little if they are masked, but much if they are loaded.
/// Attention has no other way to make more blocks.
static bool wants_fewer_rows(const search_t *search) {
  const tf_workload_t *workload = &search->workload;
  double blocks = workload->size[TF_M] / search->baseline.tile.block[TF_M];
  if (search->env->problem.op == TF_ATTENTION)
    return blocks <= 1 / 2.0 ||
           workload->batch * blocks < search->machine->units;
  return blocks <= 1 / 2.0 && search->baseline.pipeline.wraps_edges;
}

/// Whether the backend has a block in mind for a request that has none.
static bool suggest(const tf_env_t *env, const tf_plan_t *request,
                    tf_plan_t *out_plan) {
  if (!env->backend->suggest || request->tile.block[TF_M])
    return false;
  out_plan->tile = request->tile;
  env->backend->suggest(env, &out_plan->tile);
  tf_plan_begin(env, &out_plan->tile, out_plan);
  return out_plan->tile.block[TF_M] != 0;
}

void tf_search(const tf_machine_t *machine, const tf_env_t *env,
               const tf_plan_t *request, tf_space_t *out_space,
               tf_shortlist_t *list) {
  tf_plan_t suggested;
  out_space->is_suggested = suggest(env, request, &suggested);
  if (out_space->is_suggested) {
    out_space->suggestion = suggested.tile;
    request = &suggested;
  }
  tf_search_specialized(machine, env, request, list);
  tf_search_decoding(machine, env, request, list);
  out_space->is_specialized = list->count > 0;
  out_space->count = 0;
  if (out_space->is_specialized)
    return;
  search_t search = {.machine = machine,
                     .env = env,
                     .request = request,
                     .space = out_space,
                     .list = list,
                     .workload = tf_workload_of(&env->problem),
                     .baseline = *request,
                     .least_area = least_area(env)};
  tf_report_t report = {0};
  tf_complete_baseline(env, &search.baseline, &report);
  if (report.errors)
    return;
  search.tolerated = report.warnings;
  search.scratch = search.baseline;
  search.takes_older = wants_fewer_rows(&search);
  // The older family may lack the types, and widen them. The model costs that.
  if (search.takes_older)
    search.tolerated |= TF_RULE_BIT(TF_RULE_TYPES);
  search.baseline_id = define_space(&search, out_space);
  for (const axis_t *axis = out_space->axes; !IS_AXIS_OF(axis, stages); ++axis)
    if (IS_AXIS_OF(axis, split_k))
      search.splits = axis;
  tf_shortlist_offer(list, (tf_entry_t){estimate(&search, &search.baseline),
                                        search.baseline_id});

  tf_entry_t entries[MAX_BLOCKS];
  tf_shortlist_t blocks = {entries, MAX_BLOCKS, 0};
  bound_blocks(&search, &blocks);
  for (size_t i = 0;
       i < blocks.count && entries[i].microseconds <= tf_shortlist_cutoff(list);
       ++i)
    try_axes(&search, entries[i].id, TF_DIM_COUNT);
}
