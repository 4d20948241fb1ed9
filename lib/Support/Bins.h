//===- Bins.h - Ranges of sizes that widen as the sizes grow ------*- C -*-===//
//
// A size is rounded up as a float would be. With a unit of 8 and 1 bit, the
// bins end at 8, 16, 24, 32, 48, 64, 96, 128 and so on.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_SUPPORT_BINS_H
#define TILEFIT_SUPPORT_BINS_H

#include "Support/Math.h"

typedef struct tf_bins {
  /// The width of the first bins. An octave has at most 2^`bits` of them.
  int64_t unit, bits;
  /// The last one also takes all larger sizes.
  int64_t count;
} tf_bins_t;

static inline int64_t tf_bin_of(tf_bins_t bins, int64_t size) {
  int64_t below = (tf_max(size, 1) - 1) / bins.unit, shift = 0;
  while (below >> shift >> bins.bits > 1)
    ++shift;
  return tf_min((shift << bins.bits) + (below >> shift), bins.count - 1);
}

/// The size at which a bin ends.
static inline int64_t tf_bin_limit(tf_bins_t bins, int64_t bin) {
  int64_t shift = tf_max((bin >> bins.bits) - 1, 0);
  return bins.unit * (bin + 1 - (shift << bins.bits)) << shift;
}

#endif // TILEFIT_SUPPORT_BINS_H
