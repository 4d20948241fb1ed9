//===- Formula.h - Evaluating and comparing elements --------------*- C -*-===//

#ifndef TILEFIT_MLIR_MATCH_FORMULA_H
#define TILEFIT_MLIR_MATCH_FORMULA_H

#include "MLIR/Match/Element.h"

/// The points at which an index lies in a range.
typedef struct tf_region {
  tf_index_sum_t index;
  tf_range_t range;
} tf_region_t;

/// Whether the element has one value throughout `region`, or everywhere if that
/// is NULL. True is 1. Only f32 is rounded to.
bool tf_element_evaluate(const tf_loops_t *loops, tf_element_t element,
                         const tf_region_t *region, double *out_value);

/// Whether the two are known to be equal at every point.
bool tf_elements_are_equal(const tf_loops_t *loops, tf_element_t a,
                           tf_element_t b);

#endif // TILEFIT_MLIR_MATCH_FORMULA_H
