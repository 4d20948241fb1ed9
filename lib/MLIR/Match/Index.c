//===- Index.c - An index as a function of loops --------------------------===//

#include "MLIR/Match/Index.h"

#include <math.h>

/// Larger numbers count as unknown, so that no two of them overflow.
#define MAX_MAGNITUDE ((int64_t)1 << 61)
enum { MAX_DEPTH = 32 };

tf_loop_set_t tf_index_loops(const tf_loops_t *loops,
                             const tf_index_sum_t *index) {
  tf_loop_set_t set = index->unknown & (TF_LOOP_BIT(loops->count) - 1);
  for (int32_t i = 0; i < index->count; ++i)
    set |= TF_LOOP_BIT(index->terms[i].loop);
  return set;
}

/// How many values a term's digit takes, or TF_DYNAMIC.
static int64_t extent_of(const tf_loops_t *loops, const tf_index_term_t *term) {
  int64_t extent = loops->extents[term->loop];
  if (extent < 1)
    return term->modulus ? term->modulus : TF_DYNAMIC;
  extent = tf_ceil_div(extent, term->divisor);
  return term->modulus ? tf_min(extent, term->modulus) : extent;
}

static bool multiply(int64_t a, int64_t b, int64_t *out_product) {
  return !__builtin_mul_overflow(a, b, out_product) &&
         *out_product < MAX_MAGNITUDE && *out_product > -MAX_MAGNITUDE;
}

/// Whether `high` is the next digit after `low`, in the same number.
static bool continues(const tf_index_term_t *low, const tf_index_term_t *high) {
  return low->loop == high->loop && low->modulus &&
         high->divisor == tf_saturating_mul(low->divisor, low->modulus) &&
         high->stride == tf_saturating_mul(low->stride, low->modulus);
}

/// Keeps the terms sorted, and joins those that are one.
static void add_term(const tf_loops_t *loops, tf_index_sum_t *sum,
                     tf_index_term_t term) {
  int64_t extent = loops->extents[term.loop];
  if (extent > 0 && tf_saturating_mul(term.divisor, term.modulus) >= extent)
    term.modulus = 0;
  if (!term.stride || extent_of(loops, &term) == 1)
    return;
  int32_t place = 0;
  for (int32_t i = 0; i < sum->count; ++i) {
    tf_index_term_t other = sum->terms[i];
    if (other.loop == term.loop && other.divisor == term.divisor &&
        other.modulus == term.modulus &&
        multiply(term.stride + other.stride, 1, &other.stride)) {
      term = other;
    } else if (continues(&other, &term)) {
      other.modulus = tf_saturating_mul(other.modulus, term.modulus);
      term = other;
    } else if (continues(&term, &other)) {
      term.modulus = tf_saturating_mul(other.modulus, term.modulus);
    } else {
      place += other.loop < term.loop ||
               (other.loop == term.loop && other.divisor < term.divisor);
      continue;
    }
    memmove(&sum->terms[i], &sum->terms[i + 1],
            (size_t)(--sum->count - i) * sizeof term);
    add_term(loops, sum, term);
    return;
  }
  if (sum->count == TF_MAX_TERMS) {
    sum->unknown |= TF_LOOP_BIT(term.loop);
    return;
  }
  memmove(&sum->terms[place + 1], &sum->terms[place],
          (size_t)(sum->count++ - place) * sizeof term);
  sum->terms[place] = term;
}

void tf_index_add(const tf_loops_t *loops, tf_index_sum_t *sum,
                  const tf_index_sum_t *addend, int64_t factor) {
  int64_t offset;
  if (multiply(addend->offset, factor, &offset) &&
      multiply(sum->offset + offset, 1, &offset))
    sum->offset = offset;
  else
    sum->unknown |= TF_LOOP_BIT(loops->count);
  sum->unknown |= addend->unknown;
  for (int32_t i = 0; i < addend->count; ++i) {
    tf_index_term_t term = addend->terms[i];
    if (multiply(term.stride, factor, &term.stride))
      add_term(loops, sum, term);
    else
      sum->unknown |= TF_LOOP_BIT(term.loop);
  }
}

tf_index_sum_t tf_index_of_loops(const tf_loops_t *loops, tf_loop_set_t set) {
  tf_index_sum_t sum = {0};
  int64_t stride = 1;
  for (int32_t loop = loops->count; loop-- > 0;) {
    if (!(set & TF_LOOP_BIT(loop)) || loops->extents[loop] == 1)
      continue;
    if (stride < 1 || stride >= MAX_MAGNITUDE)
      return tf_index_unknown(loops, set);
    add_term(loops, &sum, (tf_index_term_t){loop, 1, 0, stride});
    stride = tf_size_product(stride, loops->extents[loop]);
  }
  return sum;
}

tf_range_t tf_index_range(const tf_loops_t *loops,
                          const tf_index_sum_t *index) {
  if (index->unknown)
    return (tf_range_t){-INFINITY, INFINITY};
  tf_range_t range = {(double)index->offset, (double)index->offset};
  for (int32_t i = 0; i < index->count; ++i) {
    const tf_index_term_t *term = &index->terms[i];
    int64_t extent = extent_of(loops, term);
    double last = extent == TF_DYNAMIC ? INFINITY : (double)(extent - 1);
    *(term->stride > 0 ? &range.most : &range.least) +=
        last * (double)term->stride;
  }
  return range;
}

/// Gives a term to the quotient or the remainder, or cuts it between them.
static void divide_term(const tf_loops_t *loops, tf_index_term_t term,
                        int64_t divisor, tf_index_sum_t *quotient,
                        tf_index_sum_t *remainder) {
  if (term.stride % divisor == 0) {
    term.stride /= divisor;
    add_term(loops, quotient, term);
    return;
  }
  int64_t steps = divisor / term.stride, high_divisor;
  if (term.stride > 0 && divisor % term.stride == 0 &&
      term.modulus % steps == 0 &&
      multiply(term.divisor, steps, &high_divisor)) {
    add_term(
        loops, quotient,
        (tf_index_term_t){term.loop, high_divisor, term.modulus / steps, 1});
    term.modulus = steps;
  }
  add_term(loops, remainder, term);
}

tf_index_sum_t tf_index_divide(const tf_loops_t *loops, tf_index_sum_t *index,
                               int64_t divisor) {
  tf_index_sum_t quotient = {0}, remainder = {0};
  if (divisor == 1 || (tf_index_is_constant(index) && !index->offset))
    return remainder;
  tf_loop_set_t shift = TF_LOOP_BIT(loops->count);
  if (divisor > 0 && !(index->unknown & ~shift)) {
    remainder.offset = index->offset % divisor;
    remainder.offset += remainder.offset < 0 ? divisor : 0;
    quotient.offset = (index->offset - remainder.offset) / divisor;
    for (int32_t i = 0; i < index->count; ++i)
      divide_term(loops, index->terms[i], divisor, &quotient, &remainder);
    tf_range_t range = tf_index_range(loops, &remainder);
    if (range.least >= 0 && range.most < (double)divisor) {
      // Tiling cuts at offsets that are taken to be aligned.
      quotient.unknown |= index->unknown;
      remainder.unknown |= index->unknown;
      *index = quotient;
      return remainder;
    }
  }
  *index = tf_index_unknown(loops, tf_index_loops(loops, index));
  return *index;
}

static tf_index_sum_t combine(const tf_loops_t *loops, MlirAffineExpr expr,
                              tf_index_sum_t x, const tf_index_sum_t *y) {
  tf_index_sum_t other = {0};
  if (mlirAffineExprIsAAdd(expr)) {
    tf_index_add(loops, &x, y, 1);
    return x;
  }
  if (!tf_index_is_constant(y) || mlirAffineExprIsACeilDiv(expr))
    return tf_index_unknown(loops, tf_index_loops(loops, &x) |
                                       tf_index_loops(loops, y));
  if (mlirAffineExprIsAMul(expr)) {
    tf_index_add(loops, &other, &x, y->offset);
    return other;
  }
  other = tf_index_divide(loops, &x, y->offset);
  return mlirAffineExprIsAMod(expr) ? other : x;
}

static tf_index_sum_t read_expr(const tf_loops_t *loops, MlirAffineExpr expr,
                                MlirAffineMap inner, int depth) {
  tf_index_sum_t sum = {0};
  if (mlirAffineExprIsADim(expr)) {
    intptr_t position = mlirAffineDimExprGetPosition(expr);
    if (inner.ptr)
      return tf_index_at(loops, inner, position);
    add_term(loops, &sum, (tf_index_term_t){(int32_t)position, 1, 0, 1});
  } else if (mlirAffineExprIsAConstant(expr)) {
    tf_index_add(loops, &sum, &(tf_index_sum_t){.offset = 1},
                 mlirAffineConstantExprGetValue(expr));
  } else if (mlirAffineExprIsASymbol(expr) && !inner.ptr) {
    sum.unknown = TF_LOOP_BIT(
        tf_min(mlirAffineSymbolExprGetPosition(expr), loops->count));
  } else if (mlirAffineExprIsABinary(expr) && depth < MAX_DEPTH) {
    tf_index_sum_t right =
        read_expr(loops, mlirAffineBinaryOpExprGetRHS(expr), inner, depth + 1);
    return combine(
        loops, expr,
        read_expr(loops, mlirAffineBinaryOpExprGetLHS(expr), inner, depth + 1),
        &right);
  } else {
    return tf_index_unknown(loops, TF_LOOP_BIT(loops->count) - 1);
  }
  return sum;
}

tf_index_sum_t tf_index_read(const tf_loops_t *loops, MlirAffineExpr expr,
                             MlirAffineMap inner) {
  return read_expr(loops, expr, inner, 0);
}

static MlirAffineExpr term_expr(MlirContext context,
                                const tf_index_term_t *term) {
  MlirAffineExpr expr = mlirAffineDimExprGet(context, term->loop);
  if (term->divisor != 1)
    expr = mlirAffineFloorDivExprGet(
        expr, mlirAffineConstantExprGet(context, term->divisor));
  if (term->modulus)
    expr = mlirAffineModExprGet(
        expr, mlirAffineConstantExprGet(context, term->modulus));
  if (term->stride != 1)
    expr = mlirAffineMulExprGet(
        expr, mlirAffineConstantExprGet(context, term->stride));
  return expr;
}

static MlirAffineExpr plus(MlirAffineExpr sum, MlirAffineExpr addend) {
  return sum.ptr ? mlirAffineAddExprGet(sum, addend) : addend;
}

MlirAffineExpr tf_index_expr(MlirContext context, const tf_index_sum_t *index) {
  MlirAffineExpr sum = {0};
  for (int32_t i = 0; i < index->count; ++i)
    sum = plus(sum, term_expr(context, &index->terms[i]));
  for (tf_loop_set_t rest = index->unknown; rest; rest &= rest - 1)
    sum = plus(sum, mlirAffineSymbolExprGet(context, __builtin_ctz(rest)));
  if (index->offset || !sum.ptr)
    sum = plus(sum, mlirAffineConstantExprGet(context, index->offset));
  return sum;
}

MlirAffineMap tf_index_map(MlirContext context, const tf_loops_t *loops,
                           const tf_index_sum_t *indices, intptr_t count) {
  MlirAffineExpr results[TF_MAX_LOOPS];
  bool is_exact = true;
  for (intptr_t i = 0; i < count; ++i) {
    results[i] = tf_index_expr(context, &indices[i]);
    is_exact &= !indices[i].unknown;
  }
  return mlirAffineMapGet(context, loops->count,
                          is_exact ? 0 : loops->count + 1, count, results);
}

MlirAffineMap tf_index_compose(const tf_loops_t *loops, MlirAffineMap map,
                               MlirAffineMap inner) {
  tf_index_sum_t indices[TF_MAX_LOOPS];
  intptr_t rank = mlirAffineMapGetNumResults(map);
  for (intptr_t d = 0; d < rank; ++d)
    indices[d] = tf_index_read(loops, mlirAffineMapGetResult(map, d), inner);
  return tf_index_map(mlirAffineMapGetContext(map), loops, indices, rank);
}
