//===- RowHelion.c - Reading a config as Helion does ----------------------===//
//
// A key that starts with range_ has an item for each loop: first the one over
// output tiles, which only a persistent kernel has, and last the one over K.
// `indexing` is one word, or has one for each load and then for the store.
//
// Source: Helion 1.6.1 (config_spec.py, tile_strategy.py, triton/backend.py).
//
//===----------------------------------------------------------------------===//

#include "TuningFile/RowHelion.h"

#include "Tile/Parse.h"

enum { DEFAULT_STAGES = 1, LEAST_SPECIALIZED_WARPS = 4 };

/// The items of a cell.
typedef struct list {
  int count;
  /// Those that hold a word, and whether the first and the last do.
  int matches;
  bool starts, ends;
} list_t;

static list_t search(const tf_row_t *row, tf_column_t column,
                     const char *word) {
  list_t list = {0};
  if (!tf_row_gives(row, column))
    return list;
  tf_string_t rest = tf_row_cell(row, column);
  for (tf_string_t item; tf_string_next(&rest, ",", &item);) {
    tf_text_t text = TF_TEXT(TF_SHORT_TEXT);
    tf_text_write(&text, item.data, item.length);
    list.ends = strstr(text.data, word) != NULL;
    list.starts |= list.ends && list.count == 0;
    list.matches += list.ends;
    ++list.count;
  }
  return list;
}

static int block_count(const tf_row_t *row) {
  return search(row, TF_COLUMN_BLOCK, "").count;
}

void tf_helion_drop_batch_block(tf_row_t *row) {
  tf_string_t rest = tf_row_cell(row, TF_COLUMN_BLOCK), batch;
  tf_span_t *span = &row->record->cells[TF_COLUMN_BLOCK].span;
  if (block_count(row) == TF_DIM_COUNT + 1 &&
      tf_string_drop_suffix(&rest, "]") && tf_string_next(&rest, ",", &batch))
    *span = (tf_span_t){span->offset + batch.length + 1, rest.length};
}

bool tf_helion_has_matrix_block(const tf_row_t *row) {
  return block_count(row) == TF_DIM_COUNT;
}

/// The last number of a cell that has `least` or more, or else 0. `out_span`
/// may be NULL.
static int64_t last_number(const tf_row_t *row, tf_column_t column, int least,
                           tf_span_t *out_span) {
  tf_cell_numbers_t numbers;
  if (!tf_row_gives(row, column) ||
      !tf_cell_numbers(tf_row_cell(row, column), false, &numbers) ||
      numbers.count < least)
    return 0;
  if (out_span) {
    *out_span = numbers.spans[numbers.count - 1];
    out_span->offset += row->record->cells[column].span.offset;
  }
  return numbers.at[numbers.count - 1];
}

static void set_option(tf_row_t *row, const char *name) {
  const tf_key_t *key =
      tf_key_find(row->query.env.backend->options, tf_string(name));
  if (key && !tf_tile_has(&row->query.request, key))
    (void)tf_tile_set(&row->query.request, key, tf_string("true"), false, NULL);
}

/// Helion drops the loop's own stages beside descriptors that the kernel makes,
/// and makes them 1 if several warps run an unrolled loop of pointers.
static void read_stages(tf_row_t *row, bool has_descriptors) {
  tf_record_t *record = row->record;
  tf_tile_t *request = &row->query.request;
  tf_cell_t cell = record->cells[TF_COLUMN_LOOP_STAGES];
  int64_t stages = last_number(row, TF_COLUMN_LOOP_STAGES, 2, &cell.span);
  bool is_unrolled = last_number(row, TF_COLUMN_LOOP_UNROLL, 2, NULL) > 1;
  if (has_descriptors &&
      !search(row, TF_COLUMN_HOST_DESCRIPTORS, "true").matches)
    stages = 0;
  if (is_unrolled && !has_descriptors)
    row->doubt = "Helion's unrolled loop is checked as one that is not";
  if (is_unrolled && !has_descriptors && stages > 1 &&
      last_number(row, TF_COLUMN_WARPS, 1, NULL) != 1) {
    record->given &= ~TF_COLUMN_BIT(TF_COLUMN_STAGES);
    request->stages = 1;
  } else if (stages > 0) {
    record->cells[TF_COLUMN_STAGES] = cell;
    record->given |= TF_COLUMN_BIT(TF_COLUMN_STAGES);
  } else if (!tf_row_gives(row, TF_COLUMN_STAGES) && !request->stages) {
    request->stages = DEFAULT_STAGES;
  }
}

/// Helion specializes warps only from Blackwell on.
static void read_specialization(tf_row_t *row, bool is_persistent) {
  const tf_env_t *env = &row->query.env;
  list_t loops = search(row, TF_COLUMN_LOOP_SPECIALIZE, "true");
  if (loops.starts && !is_persistent)
    --loops.matches;
  if (!loops.matches || !env->target->arch->has_tma ||
      (env->catalog.isa & TF_ISA_WGMMA))
    return;
  set_option(row, "warp_specialize");
  int64_t warps = last_number(row, TF_COLUMN_WARPS, 1, NULL);
  if (warps > 0 && warps < LEAST_SPECIALIZED_WARPS) {
    row->record->given &= ~TF_COLUMN_BIT(TF_COLUMN_WARPS);
    row->query.request.warps[TF_M] = LEAST_SPECIALIZED_WARPS;
    row->query.request.warps[TF_N] = 0;
  }
}

void tf_helion_read_keys(tf_row_t *row) {
  list_t descriptors = search(row, TF_COLUMN_INDEXING, "tensor_descriptor");
  bool has_tma = row->query.env.target->arch->has_tma;
  // It is the store that takes a buffer of its own.
  if (descriptors.ends && has_tma)
    set_option(row, "tma");
  if (descriptors.matches && descriptors.matches < descriptors.count && has_tma)
    row->doubt = "Helion's loads are checked as if they were indexed like its "
                 "store";
  if (last_number(row, TF_COLUMN_EPILOGUE_PARTS, 1, NULL) > 1)
    row->doubt = "Helion's epilogue is checked as if it stored the whole tile "
                 "at once";
  bool is_persistent = search(row, TF_COLUMN_PID_TYPE, "persistent").matches;
  if (is_persistent)
    set_option(row, "persistent");
  if (is_persistent && search(row, TF_COLUMN_LOOP_FLATTEN, "true").starts)
    set_option(row, "flatten");
  read_specialization(row, is_persistent);
  read_stages(row, descriptors.matches > 0);
}
