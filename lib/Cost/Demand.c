//===- Demand.c - What a plan asks of a unit ------------------------------===//

#include "Cost/Demand.h"

#include "Tile/Backend.h"
#include "Tile/Geometry.h"
#include "Tile/Occupancy.h"
#include "Tile/Resources.h"

static double rate_of(const tf_machine_t *machine, const tf_env_t *env,
                      const tf_instruction_t *instruction) {
  const tf_form_t *form = instruction->form;
  if (!form)
    return machine->scalar_rate;
  if (!tf_form_is_native(form, &env->catalog) ||
      tf_type_bits(instruction->a) >
          tf_type_bits(env->computed[TILEFIT_OPERAND_A]))
    return machine->emulated_rate;
  double rate = tf_storage_is_registers(form->family->inputs)
                    ? machine->register_rate
                    : machine->async_rate;
  return tf_form_has(form, TF_BYTE_CONTAINERS)
             ? rate * machine->byte_container_share
             : rate;
}

tf_demand_t tf_demand_of(const tf_machine_t *machine, const tf_env_t *env,
                         const tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  const tf_instruction_t *instruction = &plan->instruction;
  const tf_form_t *form = instruction->form;
  // Warps that the block has no room for repeat the work of others.
  double extent[TF_DIM_COUNT];
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    extent[dim] = (double)tf_max(tile->block[dim],
                                 form ? tf_plan_granule(env, plan, dim) : 1);
  double area = extent[TF_M] * extent[TF_N];
  tf_demand_t demand = {.rows = extent[TF_M],
                        .columns = extent[TF_N],
                        .matrix = area * extent[TF_K] /
                                  rate_of(machine, env, instruction)};
  // The rows of A and columns of B that are read together: a warp's fragments,
  // or else one instruction's operands.
  double pair = form ? tf_form_ctas(form) : 1;
  double rows = instruction->m / pair, columns = instruction->n;
  if (!form || !tf_plan_has_async_matrix(plan)) {
    rows = extent[TF_M] / (double)tf_or_one(tile->warps[TF_M]);
    columns = extent[TF_N] / (double)tf_or_one(tile->warps[TF_N]);
  }
  double slice = rows * tf_type_bytes(env->problem.a.type) +
                 columns / pair * tf_type_bytes(env->problem.b.type);
  demand.a_share = rows * tf_type_bytes(env->problem.a.type) / slice;
  demand.read_bytes = area / (rows * columns) * slice * extent[TF_K];
  // An instruction of 64 rows leaves half of tensor memory's lanes idle.
  if (form && !tf_form_divides_by_warps(form))
    demand.matrix *=
        tf_greater((double)TF_TENSOR_MEMORY_LANES / instruction->m, 1);
  return demand;
}

double tf_set_occupancy(const tf_env_t *env, const tf_plan_t *plan,
                        tf_block_cost_t *cost) {
  // For a target that does not say how many blocks a unit holds.
  enum { ASSUMED_OCCUPANCY = 4 };
  tf_register_count_t count = tf_plan_registers(env, plan);
  tf_block_usage_t usage = tf_plan_block_usage(env, plan, count.allocated);
  int64_t most = env->target->limits.max_threads_per_unit ? TF_MOST_OCCUPANCY
                                                          : ASSUMED_OCCUPANCY;
  cost->registers = (double)count.allocated;
  cost->occupancy =
      (double)tf_max(tf_occupancy_within(env->target, &usage, most).blocks, 1);
  return (double)tf_bytes(count.at_risk * tf_plan_threads(env, plan) *
                          TF_REGISTER_BITS);
}
