//===- Inputs.h - The types that a product's inputs really have ---*- C -*-===//
//
// Front ends extend f16 to f32, or unpack and scale 4-bit weights, and multiply
// the result. The hardware wants what that came from.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_MATCH_INPUTS_H
#define TILEFIT_MLIR_MATCH_INPUTS_H

#include "MLIR/Match/Work.h"

/// Gives `work`, whose loops must be known, each reading of one factor. Returns
/// NULL, or why there is none.
const char *tf_input_read(tf_work_t *work, tilefit_operand_t input,
                          tf_element_t factor);

/// How many neighbours along K share a scale: 0 for all of them, and -1 if
/// they are too few, or not a fixed number.
int32_t tf_scale_block(const tf_loops_t *loops, tf_element_t scale);

/// A scale or a zero point is a stored value plus `addend`.
typedef struct tf_term_source {
  /// As in tf_source_t.
  tf_element_t data;
  MlirAffineExpr shift;
  /// As it is stored, and the float that it is then rounded to, if any.
  tf_type_t type, rounded;
  double addend;
} tf_term_source_t;

/// Follows a term back over casts and unpacking. Failing that, it is its own
/// data.
tf_term_source_t tf_term_read(const tf_loops_t *loops, tf_element_t term);

#endif // TILEFIT_MLIR_MATCH_INPUTS_H
