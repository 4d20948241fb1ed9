//===- RowProblem.c - The problem that an entry was tuned for -------------===//
//
// A tile has to serve a range of sizes, so a check does not use these. Retuning
// does.
//
//===----------------------------------------------------------------------===//

#include "TuningFile/RowProblem.h"

#include "Cost/Cost.h"
#include "Support/Math.h"

#include <inttypes.h>

/// What a file does not give is 0.
typedef struct sizes {
  int64_t batch, at[TF_DIM_COUNT];
} sizes_t;

/// aiter's MoE kernel has ranges that end at 256 and at 1024 tokens.
static const struct {
  const char *key;
  int64_t tokens;
} named_ranges[] = {{"small_M", 128}, {"medium_M", 512}, {"large_M", 4096}};

static int64_t number_in(tf_string_t text) {
  tf_cell_numbers_t cell;
  return tf_cell_numbers(text, true, &cell) && cell.at[0] > 0 &&
                 cell.at[0] <= INT32_MAX
             ? cell.at[0]
             : 0;
}

int64_t tf_row_keyed_block_m(const tf_name_hints_t *hints,
                             const tf_stream_t *stream,
                             const tf_record_t *record) {
  tf_string_t key = tf_stream_view(stream, record->key);
  return tf_max(tf_labelled_number(key, "bm"),
                tf_hints_have(hints, TF_KEY_IS_BLOCK_M) ? number_in(key) : 0);
}

static int64_t output_extent(tf_string_t key, const char *const labels[5]) {
  enum { IMAGE, FILTER, STRIDE, PAD, DILATION, COUNT };
  int64_t at[COUNT];
  for (int i = 0; i < COUNT; ++i)
    at[i] = tf_labelled_number(key, labels[i]);
  int64_t reach = tf_max(at[DILATION], 1) * (at[FILTER] - 1) + 1;
  return tf_max(0,
                (at[IMAGE] + 2 * at[PAD] - reach) / tf_max(at[STRIDE], 1) + 1);
}

/// The implicit GEMM of "N=1,C=128,H=28,W=28,K=128,R=3,S=3,sh=1,...".
static sizes_t sizes_of_convolution(tf_string_t key) {
  static const char *const rows[] = {"H=", "R=", "sh=", "ph=", "dh="};
  static const char *const columns[] = {"W=", "S=", "sw=", "pw=", "dw="};
  int64_t positions =
      tf_saturating_mul(output_extent(key, rows), output_extent(key, columns));
  int64_t taps = tf_labelled_number(key, "R=") * tf_labelled_number(key, "S=");
  return (sizes_t){
      .at = {tf_saturating_mul(positions, tf_labelled_number(key, "N=")),
             tf_labelled_number(key, "K="),
             tf_saturating_mul(taps, tf_labelled_number(key, "C="))}};
}

static sizes_t sizes_in_key(tf_string_t key) {
  if (tf_labelled_number(key, "C=") && tf_labelled_number(key, "R="))
    return sizes_of_convolution(key);
  sizes_t sizes = {.at = {number_in(key), tf_labelled_number(key, "n"),
                          tf_labelled_number(key, "k")}};
  int64_t *m = &sizes.at[TF_M];
  *m = tf_max(*m, tf_max(tf_labelled_number(key, "M_LEQ_"),
                         tf_labelled_number(key, "M_GEQ_")));
  for (size_t i = 0; i < TF_COUNT_OF(named_ranges); ++i)
    if (tf_string_equals(key, named_ranges[i].key))
      *m = named_ranges[i].tokens;
  return sizes;
}

static tf_routing_t route_tokens(const tf_name_hints_t *hints,
                                 tf_record_t *record, int64_t tokens) {
  // As in Mixtral, and in most models with more experts.
  enum { USUAL_EXPERTS = 8, EXPERTS_PER_ROUTE = 4, MOST_ROUTES = 8 };
  int64_t experts = hints->experts ? hints->experts : USUAL_EXPERTS;
  int64_t routes = hints->experts_per_token;
  if (!routes) {
    routes = tf_max(1, tf_min(experts / EXPERTS_PER_ROUTE, MOST_ROUTES));
    tf_record_note(record, "",
                   "each token is taken to go to %" PRId64 " of %" PRId64
                   " experts, at random",
                   routes, experts);
  }
  return (tf_routing_t){tokens, routes, experts};
}

static int64_t first_known(int64_t a, int64_t b) { return a > 0 ? a : b; }

tf_routing_t tf_row_read_sizes(const tf_name_hints_t *hints,
                               const tf_stream_t *stream, tf_record_t *record,
                               bool is_down, tf_problem_t *problem) {
  sizes_t named = {hints->batch, {0, hints->size[TF_N], hints->size[TF_K]}};
  if (tf_hints_have(hints, TF_N_IS_INTERMEDIATE)) {
    named.at[TF_K] = is_down ? named.at[TF_N] : 0;
    named.at[TF_N] = is_down ? 0 : 2 * named.at[TF_N];
  }
  sizes_t sizes = sizes_in_key(tf_stream_view(stream, record->key));
  sizes.batch = named.batch;
  TF_FOR_EACH_COLUMN (column, record->given & TF_COLUMNS(BATCH, K)) {
    int64_t *size = column == TF_COLUMN_BATCH ? &sizes.batch
                                              : &sizes.at[column - TF_COLUMN_M];
    *size =
        first_known(number_in(tf_record_cell(record, stream, column)), *size);
  }
  tf_routing_t routing = {0};
  if (tf_hints_have(hints, TF_ROUTES_TOKENS) && sizes.at[TF_M]) {
    routing = route_tokens(hints, record, sizes.at[TF_M]);
    sizes.batch = tf_routing_batch(routing);
    sizes.at[TF_M] = tf_routing_rows(routing);
  }
  // Sizes that the user gives are those of each expert.
  if (problem->size[TF_M] != TF_DYNAMIC || problem->batch != 1)
    routing = (tf_routing_t){0};
  if (problem->batch == 1 && sizes.batch)
    problem->batch = sizes.batch;
  tf_text_t unknown = TF_TEXT(TF_SHORT_TEXT);
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim) {
    int64_t size = first_known(problem->size[dim],
                               first_known(sizes.at[dim], named.at[dim]));
    if (!size)
      tf_text_add_item(&unknown, "%c", tf_dim_letter(dim));
    problem->size[dim] =
        tf_min(first_known(size, TF_ASSUMED_SIZE), TF_MAX_PROBLEM_SIZE);
  }
  if (unknown.length > 0)
    tf_record_note(record, unknown.data,
                   "a size that the file does not give (%s) is taken as %d; "
                   "--problem can give it, with ? for the others",
                   unknown.data, TF_ASSUMED_SIZE);
  return routing;
}
