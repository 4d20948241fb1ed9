//===- Summary.h - A program's matrix work, as a table ------------*- C -*-===//
//
// What tilefit-report shows. Each op belongs to a row, which it shares with its
// repeats. A row has one cell for each column, and a column is a target.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_PRINT_SUMMARY_H
#define TILEFIT_PRINT_SUMMARY_H

#include "Support/Status.h"
#include "Tile/Occupancy.h"

enum { TF_MAX_SUMMARY_COLUMNS = 16 };

/// What becomes of an op on one target.
typedef struct tf_summary_cell {
  /// As --op spells it, or another word for what is no such problem.
  const char *kind;
  char problem[TF_SHORT_TEXT], types[TF_SHORT_TEXT];
  /// NULL if the op has none. It must last as long as the summary.
  const tf_target_t *target;
  bool has_layout;
  /// Why it has none.
  char reason[2 * TF_LONG_TEXT];

  // The rest is set if it has a layout. Either product of a fused attention has
  // the whole kernel's plan, and its own share of the time.

  tf_env_t env;
  tf_plan_t plan;
  tf_occupancy_t occupancy;
  /// 0 if the target's speed is unknown.
  double microseconds;
  /// The typical product whose numbers gave that time, or empty.
  tf_string_t assumed_product;
  bool is_peak_assumed;
} tf_summary_cell_t;

typedef struct tf_summary_row {
  char op[TF_SHORT_TEXT];
  /// Of one op, or TF_DYNAMIC.
  int64_t multiply_adds;
  /// The same, with the sizes that the cost model assumes for dynamic ones. 0
  /// if not even that is known.
  double weight;
  /// Indices into the summary's cells.
  size_t cells[TF_MAX_SUMMARY_COLUMNS];

  // tf_summary_add_op sets the rest.

  /// The ops that it stands for, and the index of the first.
  size_t count, first_op;
} tf_summary_row_t;

typedef struct tf_summary_op {
  char *location;
  size_t row;
} tf_summary_op_t;

/// Start from all zeros, and set `column_count`. Ops and rows are in the order
/// of the program.
typedef struct tf_summary {
  int column_count;
  /// The target of each column, if all its ops are to have one. May be NULL.
  const tf_target_t *targets[TF_MAX_SUMMARY_COLUMNS];
  tf_summary_cell_t *cells;
  tf_summary_row_t *rows;
  tf_summary_op_t *ops;
  size_t cell_count, row_count, op_count;
  /// Some op is in a loop, and may run more than the once that it is counted.
  bool has_loops;
  /// Two products could have been one attention.
  bool has_attention_apart;
} tf_summary_t;

void tf_summary_release(tf_summary_t *summary);

/// Sets the cell's kind, problem and types. `product` is 1 or 2 for a part of
/// an attention, and otherwise 0.
void tf_summary_cell_describe(tf_summary_cell_t *cell,
                              const tf_problem_t *problem, int product);

/// Does that for a valid plan, and sets all that follows from the plan.
void tf_summary_cell_adopt(tf_summary_cell_t *cell, const tf_env_t *env,
                           const tf_plan_t *plan, int product);

/// The multiply-adds of a problem or of one product, at the sizes that the cost
/// model assumes for dynamic ones.
double tf_summary_weight(const tf_problem_t *problem, int product);

/// Finds a cell like `cell`, or adds a copy.
tilefit_status_t tf_summary_add_cell(tf_summary_t *summary,
                                     const tf_summary_cell_t *cell,
                                     size_t *out_index,
                                     tilefit_error_t *out_error);

/// Adds an op to the row that is like `row`, or to a new one.
tilefit_status_t tf_summary_add_op(tf_summary_t *summary, const char *location,
                                   const tf_summary_row_t *row,
                                   tilefit_error_t *out_error);

static inline const tf_summary_cell_t *
tf_summary_cell(const tf_summary_t *summary, const tf_summary_row_t *row,
                int column) {
  return &summary->cells[row->cells[column]];
}

typedef struct tf_summary_totals {
  /// The ops with a layout.
  size_t annotated;
  /// The sum of the weights, and the share of it that has a layout: 1 if there
  /// is nothing to share.
  double multiply_adds, covered;
  /// Of the ops with a layout.
  double microseconds;
} tf_summary_totals_t;

tf_summary_totals_t tf_summary_totals(const tf_summary_t *summary, int column);

/// Lists the targets of a column's ops: "NVIDIA H100 (sm_90a)".
void tf_summary_describe_column(const tf_summary_t *summary, int column,
                                tf_text_t *text);

/// Calls `visit` with each sentence that qualifies the figures.
void tf_summary_visit_notes(const tf_summary_t *summary,
                            void (*visit)(const char *note, void *user_data),
                            void *user_data);

/// In SummaryText.c, SummaryJSON.c and SummaryHTML.c.
tilefit_status_t tf_summary_print_text(const tf_summary_t *summary,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error);
tilefit_status_t tf_summary_print_json(const tf_summary_t *summary,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error);
tilefit_status_t tf_summary_print_html(const tf_summary_t *summary,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error);

#endif // TILEFIT_PRINT_SUMMARY_H
