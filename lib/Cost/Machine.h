//===- Machine.h - A chip, as the cost model sees it --------------*- C -*-===//

#ifndef TILEFIT_COST_MACHINE_H
#define TILEFIT_COST_MACHINE_H

#include "Support/Math.h"
#include "Tile/Plan.h"

typedef struct tf_constants {
#define TF_CONSTANT(name, value) double name;
#include "Cost/Constants.def"
} tf_constants_t;

extern const tf_constants_t tf_fitted_constants;

#define TF_ASSUMED_PEAK_NOTE                                                   \
  "where a chip's peak is unknown, the times only rank tiles"

/// The model counts time in clocks, and a rate is for one unit and one clock.
typedef struct tf_machine {
  const tf_constants_t *constants;
  /// The typical product whose numbers fill the target's gaps, or empty.
  tf_string_t assumed_product;
  /// The problem has a matrix instruction, but no source gives its speed.
  bool is_peak_assumed;
  /// The places where a block can run, and the compute units that each has.
  double units, unit_width;
  double clocks_per_microsecond;
  /// Multiply-adds of the problem's types: by instructions that read shared
  /// memory, that read registers, and that are emulated, and without any
  /// instruction.
  double async_rate, register_rate, emulated_rate, scalar_rate;
  /// Whether the chip has instructions that read shared memory.
  bool has_async_matrix;
  /// The greatest of those that the types can use.
  double best_rate;
  /// The lanes that a unit gives an ordinary instruction at each clock.
  double vector_lanes;
  /// For the whole chip.
  double l2_bytes, dram_rate;
  /// What L2 delivers of one row that all blocks want. Each die has a copy.
  double l2_row_rate;
  /// The part of those rates that is left if each element takes a byte: fp4
  /// then runs as fp8 does.
  double byte_container_share;
  /// The bytes a clock that a unit's shared memory moves in all, and that one
  /// block reads.
  double shared_rate, shared_read_rate;
} tf_machine_t;

/// Depends on the environment's target and types, but not on its sizes.
tf_machine_t tf_machine_of(const tf_env_t *env,
                           const tf_constants_t *constants);

/// How much of a working set is gone from L2 when it is wanted again.
static inline double tf_miss_rate(const tf_machine_t *machine, double bytes) {
  return tf_lesser(tf_greater(bytes / machine->l2_bytes - 1, 0), 1);
}

#endif // TILEFIT_COST_MACHINE_H
