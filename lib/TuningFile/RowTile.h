//===- RowTile.h - From a row's cells to a tile, and back ---------*- C -*-===//

#ifndef TILEFIT_TUNINGFILE_ROWTILE_H
#define TILEFIT_TUNINGFILE_ROWTILE_H

#include "API/Verdict.h"
#include "TuningFile/Launcher.h"
#include "TuningFile/RowQuery.h"

/// An mbarrier, of which a loop with TMA has one for each stage.
enum { TF_BARRIER_BYTES = 8 };

/// A record, and how it has been read. Set the first three.
typedef struct tf_row {
  tf_row_context_t *context;
  tf_stream_t *stream;
  tf_record_t *record;
  /// The tile as the file has it. The query has it as it is launched.
  tf_tile_t written;
  tf_launcher_t launcher;
  /// The part of the query's extra shared memory that the entry asked for.
  int64_t barrier_bytes;
  /// Why a verdict on it is only an estimate, or NULL.
  const char *doubt;
  tf_query_t query;
} tf_row_t;

static inline bool tf_row_gives(const tf_row_t *row, tf_column_t column) {
  return tf_column_in(column, row->record->given);
}

static inline tf_string_t tf_row_cell(const tf_row_t *row, tf_column_t column) {
  return tf_record_cell(row->record, row->stream, column);
}

/// The key of the tile, or the backend's option, that `column` sets, or NULL.
const tf_key_t *tf_column_key(tf_column_t column, const tf_backend_t *backend);

// RowTile.c

/// Sets the keys that the record gives, over the defaults in the query.
tilefit_status_t tf_row_read_tile(tf_row_t *read, tilefit_error_t *out_error);

// RowRepair.c

/// Edits the record's cells so that they hold the nearest valid tile that they
/// can, and makes that the verdict's fix. Returns false, and changes nothing,
/// if there is none.
bool tf_row_repair(const tf_row_t *row, tf_verdict_t *verdict);

// RowRetune.c

/// Edits the record so that it holds the fastest tile that it can, if there is
/// one. The verdict, and the row's `written`, are then that tile's.
tilefit_status_t tf_row_retune(tf_row_t *row, tf_verdict_t *verdict,
                               bool *out_is_retuned,
                               tilefit_error_t *out_error);

#endif // TILEFIT_TUNINGFILE_ROWTILE_H
