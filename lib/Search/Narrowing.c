//===- Narrowing.c - Where an input of f32 is rounded ---------------------===//

#include "Search/Narrowing.h"

#include "Cost/Specialized.h"
#include "Search/Complete.h"

#include <math.h>

/// In microseconds, or INFINITY if no plan is valid.
static double time_of(const tf_machine_t *machine, tf_env_t env,
                      const tf_tile_t *request) {
  tf_plan_t plan;
  tf_env_prepare(&env);
  return tf_complete_request(&env, request, &plan)
             ? tf_estimate_plan(machine, &env, &plan)
             : INFINITY;
}

bool tf_narrowing_pays(const tf_env_t *env, const tf_tile_t *request) {
  tf_machine_t machine = tf_machine_of(env, &tf_fitted_constants);
  tf_env_t cast = *env;
  cast.problem.a.is_narrowed = cast.problem.b.is_narrowed = false;
  tf_workload_t wide = tf_workload_of(&env->problem),
                narrow = tf_workload_of(&cast.problem);
  double clocks = 0;
  TF_FOR_EACH_INPUT (input)
    if (env->problem.operands[input].is_narrowed)
      clocks += tf_packing_clocks(
          &machine, wide.batch * (wide.bytes[input] + narrow.bytes[input]));
  return time_of(&machine, *env, request) <
         time_of(&machine, cast, request) +
             clocks / machine.clocks_per_microsecond;
}
