//===- Summary.c - A program's matrix work, as a table --------------------===//

#include "Print/Summary.h"

#include "Cost/Cost.h"
#include "Tile/Backend.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void tf_summary_release(tf_summary_t *summary) {
  for (size_t i = 0; i < summary->op_count; ++i)
    free(summary->ops[i].location);
  free(summary->ops);
  free(summary->rows);
  free(summary->cells);
}

//===----------------------------------------------------------------------===//
// Cells
//===----------------------------------------------------------------------===//

static void add_size(tf_text_t *text, const char *before, int64_t size) {
  if (size == TF_DYNAMIC)
    tf_text_add(text, "%s?", before);
  else
    tf_text_add(text, "%s%" PRId64, before, size);
}

/// " 3x3/2": the filter, and any stride.
static void describe_window(const tf_convolution_t *convolution,
                            tf_text_t *text) {
  const tf_window_t *windows = convolution->windows;
  int64_t stride = 1;
  for (int i = windows[0].filter == 1, first = i; i < TF_MAX_SPATIAL_DIMS;
       ++i) {
    add_size(text, i == first ? " " : "x", windows[i].filter);
    stride = tf_max(stride, windows[i].stride);
  }
  if (stride > 1)
    add_size(text, "/", stride);
}

static void describe_problem(const tf_problem_t *problem, int product,
                             tf_text_t *text) {
  if (problem->batch != 1)
    add_size(text, "", problem->batch);
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    add_size(text, text->length ? "x" : "", problem->size[dim]);
  if (problem->op == TF_CONV)
    describe_window(&problem->convolution, text);
  if (problem->value_dim && problem->value_dim != problem->size[TF_K])
    add_size(text, " V=", problem->value_dim);
  if (problem->is_sparse)
    tf_text_add(text, " sparse");
  if (problem->is_causal)
    tf_text_add(text, " causal");
  if (product)
    tf_text_add(text, product == 1 ? " QK" : " PV");
}

void tf_summary_cell_describe(tf_summary_cell_t *cell,
                              const tf_problem_t *problem, int product) {
  tf_text_t sizes = TF_TEXT_IN(cell->problem), types = TF_TEXT_IN(cell->types);
  cell->kind = tf_op_spelling(problem->op);
  describe_problem(problem, product, &sizes);
  TF_FOR_EACH_INPUT (input)
    tf_text_add(&types, "%s,", tf_type_name(problem->operands[input].type));
  tf_text_add(&types, "%s", tf_type_name(problem->acc));
}

/// The multiply-adds for each element of the first product's result.
static double depth_of(const tf_problem_t *problem, int product) {
  double first = tf_workload_of(problem).size[TF_K];
  if (problem->op != TF_ATTENTION || product == 1)
    return first;
  double second = problem->value_dim > 0 ? (double)problem->value_dim : first;
  return product == 2 ? second : first + second;
}

double tf_summary_weight(const tf_problem_t *problem, int product) {
  tf_workload_t workload = tf_workload_of(problem);
  return workload.batch * workload.size[TF_M] * workload.size[TF_N] *
         depth_of(problem, product);
}

void tf_summary_cell_adopt(tf_summary_cell_t *cell, const tf_env_t *env,
                           const tf_plan_t *plan, int product) {
  tf_problem_t problem = env->problem;
  if (plan->tile.acc_type)
    problem.acc = plan->tile.acc_type;
  tf_summary_cell_describe(cell, &problem, product);
  tf_machine_t machine = tf_machine_of(env, &tf_fitted_constants);
  double whole = tf_estimate_plan(&machine, env, plan);
  cell->has_layout = true;
  cell->env = *env;
  cell->plan = *plan;
  cell->occupancy = tf_plan_occupancy(env, plan);
  cell->microseconds = isfinite(whole) ? whole * depth_of(&problem, product) /
                                             depth_of(&problem, 0)
                                       : 0;
  cell->assumed_product = machine.assumed_product;
  cell->is_peak_assumed = machine.is_peak_assumed;
}

static bool are_alike(const tf_summary_cell_t *x, const tf_summary_cell_t *y) {
  if (x->target != y->target || x->has_layout != y->has_layout ||
      x->microseconds != y->microseconds || strcmp(x->kind, y->kind) != 0 ||
      strcmp(x->problem, y->problem) != 0 || strcmp(x->types, y->types) != 0)
    return false;
  if (!x->has_layout)
    return strcmp(x->reason, y->reason) == 0;
  if (x->env.backend != y->env.backend ||
      x->plan.shared_memory != y->plan.shared_memory)
    return false;
  TF_FOR_EACH_KEY_AND_OPTION (key, x->env.backend)
    if (!tf_tiles_agree(&x->plan.tile, &y->plan.tile, key))
      return false;
  return true;
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

/// An array of `count` elements with room for one more, or NULL. Its capacity
/// is always the next power of two.
static void *with_room(void *array, size_t count, size_t size) {
  return count & (count - 1) ? array
                             : realloc(array, (count ? 2 * count : 1) * size);
}

tilefit_status_t tf_summary_add_cell(tf_summary_t *summary,
                                     const tf_summary_cell_t *cell,
                                     size_t *out_index,
                                     tilefit_error_t *out_error) {
  for (*out_index = 0; *out_index < summary->cell_count; ++*out_index)
    if (are_alike(&summary->cells[*out_index], cell))
      return TILEFIT_OK;
  tf_summary_cell_t *cells =
      with_room(summary->cells, summary->cell_count, sizeof *cells);
  if (!cells)
    return TF_NO_MEMORY(out_error);
  summary->cells = cells;
  cells[summary->cell_count++] = *cell;
  return TILEFIT_OK;
}

static size_t find_row(const tf_summary_t *summary,
                       const tf_summary_row_t *row) {
  size_t index = 0;
  for (; index < summary->row_count; ++index) {
    const tf_summary_row_t *other = &summary->rows[index];
    if (memcmp(other->cells, row->cells,
               (size_t)summary->column_count * sizeof *row->cells) == 0 &&
        other->multiply_adds == row->multiply_adds &&
        strcmp(other->op, row->op) == 0)
      break;
  }
  return index;
}

tilefit_status_t tf_summary_add_op(tf_summary_t *summary, const char *location,
                                   const tf_summary_row_t *row,
                                   tilefit_error_t *out_error) {
  tf_summary_row_t *rows =
      with_room(summary->rows, summary->row_count, sizeof *rows);
  summary->rows = rows ? rows : summary->rows;
  tf_summary_op_t *ops =
      with_room(summary->ops, summary->op_count, sizeof *ops);
  summary->ops = ops ? ops : summary->ops;
  char *copy = rows && ops ? strdup(location) : NULL;
  if (!copy)
    return TF_NO_MEMORY(out_error);
  size_t index = find_row(summary, row);
  if (index == summary->row_count) {
    rows[summary->row_count++] = *row;
    rows[index].count = 0;
    rows[index].first_op = summary->op_count;
  }
  ++rows[index].count;
  ops[summary->op_count++] = (tf_summary_op_t){copy, index};
  return TILEFIT_OK;
}

tf_summary_totals_t tf_summary_totals(const tf_summary_t *summary, int column) {
  tf_summary_totals_t totals = {0};
  double covered = 0;
  for (size_t i = 0; i < summary->row_count; ++i) {
    const tf_summary_row_t *row = &summary->rows[i];
    const tf_summary_cell_t *cell = tf_summary_cell(summary, row, column);
    totals.multiply_adds += (double)row->count * row->weight;
    if (!cell->has_layout)
      continue;
    totals.annotated += row->count;
    covered += (double)row->count * row->weight;
    totals.microseconds += (double)row->count * cell->microseconds;
  }
  // Ops of unknown size are all that is left to count.
  totals.covered = totals.multiply_adds > 0 ? covered / totals.multiply_adds
                   : summary->op_count
                       ? (double)totals.annotated / (double)summary->op_count
                       : 1;
  return totals;
}

static void add_target(const tf_target_t *target, tf_text_t *list) {
  if (!target)
    return;
  tf_text_t name = TF_TEXT(TF_MAX_TARGET_NAME_BYTES + TF_SHORT_TEXT);
  tf_text_add(&name, "%s", tf_target_name(target));
  if (target->name[0])
    tf_text_add(&name, " (%s)", tilefit_target_arch(target));
  tf_text_add_once(list, name.data);
}

void tf_summary_describe_column(const tf_summary_t *summary, int column,
                                tf_text_t *text) {
  tf_text_t list = TF_TEXT(TF_LONG_TEXT);
  add_target(summary->targets[column], &list);
  for (size_t i = 0; i < summary->row_count; ++i)
    add_target(tf_summary_cell(summary, &summary->rows[i], column)->target,
               &list);
  tf_text_add(text, "%s", list.length ? list.data : "no target");
}

void tf_summary_visit_notes(const tf_summary_t *summary,
                            void (*visit)(const char *note, void *user_data),
                            void *user_data) {
  bool has_dynamic = false, has_unknown = false;
  for (size_t i = 0; i < summary->row_count; ++i) {
    const tf_summary_row_t *row = &summary->rows[i];
    has_dynamic |= row->multiply_adds == TF_DYNAMIC && row->weight > 0;
    has_unknown |= row->multiply_adds == TF_DYNAMIC && row->weight == 0;
  }
  tf_text_t products = TF_TEXT(TF_LONG_TEXT), note = TF_TEXT(TF_LONG_TEXT);
  bool is_peak_assumed = false;
  for (size_t i = 0; i < summary->cell_count; ++i) {
    is_peak_assumed |= summary->cells[i].is_peak_assumed;
    tf_string_t assumed = summary->cells[i].assumed_product;
    tf_text_t name = TF_TEXT(TF_SHORT_TEXT);
    tf_text_write(&name, assumed.data, assumed.length);
    if (name.length)
      tf_text_add_once(&products, name.data);
  }
  if (products.length) {
    tf_text_add(&note, "timed with the numbers of a typical product: %s",
                products.data);
    visit(note.data, user_data);
  }
  if (is_peak_assumed)
    visit(TF_ASSUMED_PEAK_NOTE, user_data);
  if (has_dynamic) {
    note = tf_text_over(note.data, note.capacity);
    tf_text_add(&note, "a dynamic size counts as %d, and a dynamic batch as %d",
                TF_ASSUMED_SIZE, TF_ASSUMED_BATCH);
    visit(note.data, user_data);
  }
  if (has_unknown)
    visit("skipped ops of unknown size add nothing to the multiply-adds",
          user_data);
  if (summary->has_attention_apart)
    visit("attention is shown as two products; fuse-attention makes it one",
          user_data);
  if (summary->has_loops)
    visit("an op in a loop counts once", user_data);
}
