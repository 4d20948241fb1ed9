//===- Occupancy.c - How many blocks run on a unit at once ----------------===//
//
// As the CUDA toolkit's cuda_occupancy.h and LLVM's AMDGPU back end count.
//
//===----------------------------------------------------------------------===//

#include "Tile/Occupancy.h"

#include "Tile/Registers.h"
#include "Tile/Resources.h"

/// Lowers the occupancy to the blocks that `capacity` holds, if it is known.
static void limit_by(tf_occupancy_t *occupancy, const char *limit,
                     int64_t capacity, int64_t each) {
  if (capacity > 0 && each > 0 && capacity / each < occupancy->blocks) {
    occupancy->blocks = capacity / each;
    occupancy->limit = limit;
  }
}

/// The warps that a unit has registers for. Each lives in one partition.
static int64_t warps_by_registers(const tf_limits_t *limits,
                                  const tf_block_usage_t *usage) {
  int64_t partitions = tf_max(limits->partitions_per_unit, 1);
  int64_t each =
      tf_round_up(tf_max(usage->registers, 1) * usage->warp_size,
                  tf_max(limits->register_granule * limits->min_warp_size, 1));
  return limits->registers_per_unit / partitions / each * partitions;
}

/// PTX ISA, "Tensor Memory Allocation": a power of two, and at least 32.
static int64_t allocated_columns(const tf_arch_t *arch, int64_t columns) {
  enum { LEAST_COLUMNS = 32 };
  if (columns > TF_MAX_ALLOCATED_COLUMNS)
    return tf_max(columns, arch->tensor_memory_columns);
  int64_t allocated = columns ? LEAST_COLUMNS : 0;
  while (allocated < columns)
    allocated *= 2;
  return allocated;
}

tf_occupancy_t tf_occupancy_within(const tf_target_t *target,
                                   const tf_block_usage_t *usage,
                                   int64_t most) {
  const tf_arch_t *arch = target->arch;
  const tf_limits_t *limits = &target->limits;
  int64_t units = tf_max(limits->units_per_block, 1);
  tf_occupancy_t occupancy = {.registers = usage->registers, .blocks = most};
  // RDNA has as many places for its wide waves as for its narrow ones.
  int64_t lanes = arch->limits->max_threads_per_unit ? arch->limits->warp_size
                                                     : usage->warp_size;
  limit_by(&occupancy, "threads", units * limits->max_threads_per_unit,
           usage->warps * lanes);
  limit_by(&occupancy, "blocks", units * limits->max_blocks_per_unit, 1);
  limit_by(&occupancy, "blocks", units * arch->barriers_per_unit,
           usage->warps > 1);
  limit_by(&occupancy, "shared-memory", units * limits->shared_memory_per_unit,
           tf_round_up(usage->shared_memory + arch->reserved_shared_memory,
                       tf_or_one(arch->shared_memory_granule)));
  limit_by(&occupancy, "tensor-memory", arch->tensor_memory_columns,
           allocated_columns(arch, usage->tensor_memory_columns));
  limit_by(&occupancy, "registers", units * warps_by_registers(limits, usage),
           usage->warps);
  return occupancy;
}

tf_block_usage_t tf_plan_block_usage(const tf_env_t *env, const tf_plan_t *plan,
                                     int64_t registers) {
  int64_t own = tf_max(tf_plan_warps(plan), 1), added = plan->producer_warps;
  if (tf_plan_hands_over_registers(env, plan))
    registers = tf_ceil_div(registers * own + TF_PRODUCER_REGISTERS * added,
                            own + added);
  return (tf_block_usage_t){.warps = own + added,
                            .warp_size = tf_plan_warp_size(env, plan),
                            .registers = registers,
                            .shared_memory = plan->shared_memory,
                            .tensor_memory_columns =
                                tf_plan_tensor_memory(env, plan)};
}

tf_occupancy_t tf_plan_occupancy(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_limits_t *limits = &env->target->limits;
  if (!plan->tile.warps[TF_N])
    return (tf_occupancy_t){0};
  int64_t registers = tf_plan_registers(env, plan).allocated;
  tf_occupancy_t occupancy = {0};
  if (limits->max_threads_per_unit && limits->shared_memory_per_unit) {
    tf_block_usage_t usage = tf_plan_block_usage(env, plan, registers);
    occupancy = tf_occupancy_within(env->target, &usage, INT64_MAX);
  }
  occupancy.registers = registers;
  return occupancy;
}
