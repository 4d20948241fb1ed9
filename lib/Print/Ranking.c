//===- Ranking.c - Putting a ranking into words ---------------------------===//

#include "API/Ranking.h"

#include "Cost/Decoding.h"
#include "Cost/Specialized.h"
#include "Print/JSON.h"
#include "Print/Verdict.h"

#include <inttypes.h>

static const char *const term_names[TF_TERM_COUNT] = {
    [TF_TERM_MATRIX] = "matrix",     [TF_TERM_SHARED_MEMORY] = "shared_memory",
    [TF_TERM_SPILLS] = "spills",     [TF_TERM_ISSUE] = "issue",
    [TF_TERM_LATENCY] = "latency",   [TF_TERM_L2] = "l2",
    [TF_TERM_DRAM] = "dram",         [TF_TERM_PROLOGUE] = "prologue",
    [TF_TERM_EPILOGUE] = "epilogue", [TF_TERM_LAUNCH] = "launch",
    [TF_TERM_SOFTMAX] = "softmax",
};

typedef struct explanation {
  tf_block_cost_t cost;
  tf_breakdown_t breakdown;
} explanation_t;

static explanation_t explain(const tf_ranking_t *ranking,
                             const tf_plan_t *plan) {
  explanation_t why;
  tf_workload_t workload = tf_workload_of(&ranking->env.problem);
  tf_block_cost_of(&ranking->machine, &ranking->env, plan, &why.cost);
  tf_estimate(&ranking->machine, &workload, &why.cost, &why.breakdown);
  return why;
}

/// Only attention has a softmax.
static bool is_shown(const tf_breakdown_t *breakdown, tf_term_t term) {
  return term != TF_TERM_SOFTMAX || breakdown->terms[term] > 0;
}

static json_t *explanation_to_json(explanation_t why) {
  const tf_breakdown_t *breakdown = &why.breakdown;
  json_t *terms = json_object();
  for (tf_term_t term = 0; term < TF_TERM_COUNT; ++term)
    if (is_shown(breakdown, term))
      tf_json_set(&terms, term_names[term], json_real(breakdown->terms[term]));
  json_t *object =
      json_pack("{ss sf sf sI sI sf}", "bound", term_names[breakdown->bound],
                "blocks", breakdown->blocks, "waves", breakdown->waves,
                "blocks_per_unit", (json_int_t)why.cost.occupancy, "registers",
                (json_int_t)why.cost.registers, "padding", breakdown->padding);
  tf_json_set(&object, "terms", terms);
  return object;
}

static json_t *ranking_to_json(const tf_ranking_t *ranking, bool explains) {
  json_t *array = json_array();
  for (size_t i = 0; i < ranking->count; ++i) {
    const tilefit_choice_t *choice = &ranking->at[i].choice;
    tf_string_t assumed = ranking->machine.assumed_product;
    json_t *object = json_object();
    tf_json_set(&object, "tile",
                tf_tile_to_json(ranking->env.backend, choice->tile));
    tf_json_set(&object, "microseconds", json_real(choice->microseconds));
    if (choice->candidate >= 0)
      tf_json_set(&object, "candidate", json_integer(choice->candidate));
    if (assumed.length > 0)
      tf_json_set(&object, "assumed_product",
                  json_stringn(assumed.data, assumed.length));
    if (ranking->machine.is_peak_assumed)
      tf_json_set(&object, "assumed_peak", json_true());
    if (explains)
      tf_json_set(&object, "explanation",
                  explanation_to_json(explain(ranking, &ranking->at[i].plan)));
    tf_json_append(&array, object);
  }
  return array;
}

static void print_assumptions(const tf_ranking_t *ranking,
                              tilefit_printer_t printer) {
  const tf_problem_t *problem = &ranking->env.problem;
  tf_string_t assumed = ranking->machine.assumed_product;
  if (assumed.length > 0)
    tf_print(printer,
             "note: timed with the numbers of a typical product, the %.*s\n",
             TF_QUOTE(assumed));
  if (ranking->machine.is_peak_assumed)
    tf_put(printer, "note: " TF_ASSUMED_PEAK_NOTE "\n");
  tf_text_t sizes = TF_TEXT(TF_SHORT_TEXT);
  if (problem->batch == TF_DYNAMIC)
    tf_text_add_item(&sizes, "batch = %d", TF_ASSUMED_BATCH);
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    if (problem->size[dim] == TF_DYNAMIC)
      tf_text_add_item(&sizes, "%c = %d", tf_dim_letter(dim), TF_ASSUMED_SIZE);
  if (sizes.length > 0)
    tf_print(printer, "note: dynamic sizes are timed as %s\n", sizes.data);
}

static void print_explanation(explanation_t why, tilefit_printer_t printer) {
  const tf_breakdown_t *breakdown = &why.breakdown;
  tf_print(printer,
           "    blocks %.0f, per unit %.0f, waves %.4g, registers about %.0f, "
           "padding %.0f%%\n",
           breakdown->blocks, why.cost.occupancy, breakdown->waves,
           why.cost.registers, 100 * breakdown->padding);
  for (tf_term_t term = 0; term < TF_TERM_COUNT; ++term)
    if (is_shown(breakdown, term))
      tf_print(printer, "    %-14s%10.2f%s\n", term_names[term],
               breakdown->terms[term],
               term == breakdown->bound ? "  <- bound" : "");
}

/// What tells one schedule of tilefit's own kernels from another.
static void describe_schedule(const tf_env_t *env, const tf_plan_t *plan,
                              tf_text_t *text) {
  if (!tf_plan_is_specialized(env, plan) && !tf_plan_decodes(env, plan))
    return;
  TF_FOR_EACH_KEY_AND_OPTION (key, env->backend)
    if ((tf_key_is_option(key) || key->offset == offsetof(tf_tile_t, cluster) ||
         key->offset == offsetof(tf_tile_t, transposed)) &&
        tf_tile_has(&plan->tile, key)) {
      tf_text_add(text, " %s=", key->name);
      tf_tile_spell(&plan->tile, key, text);
    }
}

static void print_row(const tf_env_t *env, const tf_ranked_t *ranked,
                      bool has_splits, tilefit_printer_t printer) {
  const tf_tile_t *tile = &ranked->plan.tile;
  tf_text_t block = TF_TEXT(TF_SHORT_TEXT), warps = TF_TEXT(TF_SHORT_TEXT);
  tf_tile_spell(tile, tf_key_find(tf_tile_keys, tf_string("block")), &block);
  tf_tile_spell(tile, tf_key_find(tf_tile_keys, tf_string("warps")), &warps);
  tf_print(printer, "%12.2f  %-12s %-7s%-8d", ranked->choice.microseconds,
           block.data, warps.data, tile->stages);
  if (has_splits)
    tf_print(printer, "%-9d", ranked->plan.grid.split_k);
  if (ranked->choice.candidate >= 0)
    tf_print(printer, "%-11" PRId64, ranked->choice.candidate);
  tf_text_t schedule = TF_TEXT(TF_LONG_TEXT);
  describe_schedule(env, &ranked->plan, &schedule);
  tf_print(printer, "%s%s\n", tile->instruction[0] ? tile->instruction : "none",
           schedule.data);
}

static tilefit_status_t print(const tf_ranking_t *ranking, bool explains,
                              tilefit_format_t format,
                              tilefit_printer_t printer,
                              tilefit_error_t *out_error) {
  TF_TRY(tf_require_text_or_json(format, printer, out_error));
  if (format == TILEFIT_FORMAT_JSON)
    return tf_json_print_rows(ranking_to_json(ranking, explains), printer,
                              out_error);
  if (ranking->count == 0)
    return TILEFIT_OK;
  bool has_splits = false;
  for (size_t i = 0; i < ranking->count; ++i)
    has_splits |= ranking->at[i].plan.grid.split_k > 1;
  tf_print(printer,
           "microseconds  block        warps  stages  %s%sinstruction\n",
           has_splits ? "split_k  " : "",
           ranking->at[0].choice.candidate >= 0 ? "candidate  " : "");
  for (size_t i = 0; i < ranking->count; ++i) {
    print_row(&ranking->env, &ranking->at[i], has_splits, printer);
    if (explains)
      print_explanation(explain(ranking, &ranking->at[i].plan), printer);
  }
  print_assumptions(ranking, printer);
  return TILEFIT_OK;
}

tilefit_status_t tilefit_ranking_print(const tilefit_ranking_t *ranking,
                                       tilefit_format_t format,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error) {
  TF_REQUIRE(ranking, out_error);
  return print(ranking, false, format, printer, out_error);
}

tilefit_status_t tilefit_ranking_explain(const tilefit_ranking_t *ranking,
                                         tilefit_format_t format,
                                         tilefit_printer_t printer,
                                         tilefit_error_t *out_error) {
  TF_REQUIRE(ranking, out_error);
  return print(ranking, true, format, printer, out_error);
}
