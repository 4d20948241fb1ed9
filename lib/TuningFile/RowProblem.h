//===- RowProblem.h - The problem that an entry was tuned for -----*- C -*-===//

#ifndef TILEFIT_TUNINGFILE_ROWPROBLEM_H
#define TILEFIT_TUNINGFILE_ROWPROBLEM_H

#include "TuningFile/Experts.h"
#include "TuningFile/RowQuery.h"

/// The block M that the key of an entry gives, or 0.
int64_t tf_row_keyed_block_m(const tf_name_hints_t *hints,
                             const tf_stream_t *stream,
                             const tf_record_t *record);

/// Fills the dynamic sizes of `problem` from the record's cells, its key and
/// the file's name, and notes what had to be assumed. An expert's sizes are
/// those of its second product if `is_down`, and the result says how tokens are
/// routed.
tf_routing_t tf_row_read_sizes(const tf_name_hints_t *hints,
                               const tf_stream_t *stream, tf_record_t *record,
                               bool is_down, tf_problem_t *problem);

#endif // TILEFIT_TUNINGFILE_ROWPROBLEM_H
