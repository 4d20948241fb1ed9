//===- Machine.c - A chip, as the cost model sees it ----------------------===//

#include "Cost/Machine.h"

#include "Support/Math.h"

const tf_constants_t tf_fitted_constants = {
#define TF_CONSTANT(name, value) .name = (value),
#include "Cost/Constants.def"
};

enum {
  HALF_BITS = 16,
  /// For a chip that quotes no rate at all: f16 multiply-adds a clock on a
  /// unit.
  ASSUMED_HALF_RATE = 256,
  /// Multiply-adds a clock on the vector lanes of a unit, taken to be alike.
  SCALAR_RATE = 64,
};

static const double hertz_per_megahertz = 1e6;

/// One compute unit's multiply-adds a clock at the chip's quoted peak.
static double quoted_rate(const tf_specs_t *specs, tf_type_t a, tf_type_t b,
                          tf_type_t acc) {
  return (double)tf_specs_peak(specs, a, b, acc) / 2 /
         ((double)specs->compute_units * (double)specs->clock_mhz *
          hertz_per_megahertz);
}

static void set_rates(const tf_env_t *env, const tf_specs_t *specs,
                      tf_machine_t *machine) {
  tf_type_t a = env->computed[TILEFIT_OPERAND_A],
            b = env->computed[TILEFIT_OPERAND_B];
  const tf_constants_t *constants = machine->constants;
  double half = quoted_rate(specs, TF_F16, TF_F16, TF_F32);
  machine->is_peak_assumed = half == 0 && env->form_count > 0;
  if (half == 0)
    half = ASSUMED_HALF_RATE;
  tf_type_t acc = env->form_count ? env->forms[0]->acc : env->problem.acc;
  double peak = quoted_rate(specs, a, b, acc);
  // Matrix units mostly take the same number of bits a clock of every type.
  if (peak == 0)
    peak = half * HALF_BITS / (double)tf_max(tf_type_bits(a), tf_type_bits(b));
  double fp8 = quoted_rate(specs, TF_F8E4M3FN, TF_F8E4M3FN, acc);
  machine->byte_container_share = fp8 > 0 ? tf_lesser(fp8 / peak, 1) : 1;
  machine->has_async_matrix = (tf_arch_fullest(env->target->arch)->isa &
                               (TF_ISA_WGMMA | TF_ISA_TCGEN05)) != 0;
  bool is_legacy = machine->has_async_matrix && a != TF_F64;
  double efficiency = is_legacy ? constants->legacy_matrix_efficiency
                                : constants->matrix_efficiency;
  double width = machine->unit_width;
  machine->async_rate = width * peak * constants->matrix_efficiency;
  machine->register_rate = width * peak * efficiency;
  machine->emulated_rate = width * tf_lesser(half, peak / 2) * efficiency;
  machine->scalar_rate = width * SCALAR_RATE;
  machine->best_rate = tf_greater(machine->async_rate, machine->scalar_rate);
}

/// A partition issues 32 lanes a clock, but takes 4 clocks over a warp of 64.
static int64_t vector_lanes(const tf_target_t *target) {
  enum { WAVE32 = 32, LANES_OF_WAVE64 = 16 };
  const tf_limits_t *limits = target->arch->limits;
  if (!limits->partitions_per_unit)
    return SCALAR_RATE;
  return limits->partitions_per_unit *
         (limits->warp_size > WAVE32 ? LANES_OF_WAVE64 : WAVE32);
}

tf_machine_t tf_machine_of(const tf_env_t *env,
                           const tf_constants_t *constants) {
  tf_machine_t machine = {.constants = constants};
  tf_specs_t specs =
      tf_target_typical_specs(env->target, &machine.assumed_product);
  int64_t width = tf_max(env->target->limits.units_per_block, 1);
  machine.unit_width = (double)width;
  machine.units = (double)tf_ceil_div(specs.compute_units, width);
  machine.clocks_per_microsecond = (double)specs.clock_mhz;
  machine.l2_bytes = (double)specs.l2_cache_size * constants->l2_usable_share;
  machine.l2_row_rate = (double)tf_max(specs.l2_cache_count, 1) *
                        constants->l2_row_bytes_per_clock;
  machine.dram_rate = (double)specs.memory_bandwidth *
                      constants->dram_efficiency /
                      (machine.clocks_per_microsecond * hertz_per_megahertz);
  machine.shared_rate = (double)(width * tf_target_line_bytes(env->target));
  machine.shared_read_rate = machine.shared_rate / TF_LINE_BYTES *
                             constants->shared_read_bytes_per_clock;
  machine.vector_lanes = (double)(width * vector_lanes(env->target));
  set_rates(env, &specs, &machine);
  return machine;
}
