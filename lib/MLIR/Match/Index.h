//===- Index.h - An index as a function of loops ------------------*- C -*-===//
//
// MLIR cannot simplify (d0 * 4 + d1) floordiv 4, since it does not know that d1
// is less than 4. Here an index is a sum of digits of the loops, which reshapes
// split and join without loss, and which has one spelling as an expression.
//
// What cannot be said that way is kept as symbols: symbol i is some function of
// loop i, and the one after the last loop is an offset that is not known.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_MATCH_INDEX_H
#define TILEFIT_MLIR_MATCH_INDEX_H

#include "MLIR/Match/Loops.h"

#include "mlir-c/AffineExpr.h"
#include "mlir-c/AffineMap.h"

enum { TF_MAX_TERMS = 6 };

/// (loop floordiv divisor mod modulus) * stride. A modulus of 0 is none.
typedef struct tf_index_term {
  int32_t loop;
  int64_t divisor, modulus, stride;
} tf_index_term_t;

/// Zero if it is all zeros. A loop of extent 1 has no term.
typedef struct tf_index_sum {
  int64_t offset;
  int32_t count;
  tf_index_term_t terms[TF_MAX_TERMS];
  /// The symbols that are added.
  tf_loop_set_t unknown;
} tf_index_sum_t;

/// Counts through the loops of `set`, the last one fastest.
tf_index_sum_t tf_index_of_loops(const tf_loops_t *loops, tf_loop_set_t set);

/// Some function of the loops of `set`.
static inline tf_index_sum_t tf_index_unknown(const tf_loops_t *loops,
                                              tf_loop_set_t set) {
  return (tf_index_sum_t){.unknown = set | TF_LOOP_BIT(loops->count)};
}

static inline bool tf_index_is_constant(const tf_index_sum_t *index) {
  return !index->count && !index->unknown;
}

/// The loops that it varies along.
tf_loop_set_t tf_index_loops(const tf_loops_t *loops,
                             const tf_index_sum_t *index);

/// Adds `factor` times `addend` to `sum`.
void tf_index_add(const tf_loops_t *loops, tf_index_sum_t *sum,
                  const tf_index_sum_t *addend, int64_t factor);

/// Leaves the quotient in `index`, and returns the remainder. The divisor may
/// be TF_DYNAMIC.
tf_index_sum_t tf_index_divide(const tf_loops_t *loops, tf_index_sum_t *index,
                               int64_t divisor);

/// Bounds, which may be infinite.
typedef struct tf_range {
  double least, most;
} tf_range_t;

tf_range_t tf_index_range(const tf_loops_t *loops, const tf_index_sum_t *index);

/// Reads an expression over the results of `inner`, or if that is null over the
/// loops themselves.
tf_index_sum_t tf_index_read(const tf_loops_t *loops, MlirAffineExpr expr,
                             MlirAffineMap inner);

/// One result of a map from the loops.
static inline tf_index_sum_t tf_index_at(const tf_loops_t *loops,
                                         MlirAffineMap map, intptr_t result) {
  return tf_index_read(loops, mlirAffineMapGetResult(map, result),
                       (MlirAffineMap){0});
}

MlirAffineExpr tf_index_expr(MlirContext context, const tf_index_sum_t *index);

/// Has symbols only if some index needs them.
MlirAffineMap tf_index_map(MlirContext context, const tf_loops_t *loops,
                           const tf_index_sum_t *indices, intptr_t count);

/// `map`, with the results of `inner` in place of its dimensions.
MlirAffineMap tf_index_compose(const tf_loops_t *loops, MlirAffineMap map,
                               MlirAffineMap inner);

#endif // TILEFIT_MLIR_MATCH_INDEX_H
