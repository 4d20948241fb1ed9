//===- Experts.h - How long a layer of experts takes --------------*- C -*-===//
//
// Each expert that gets a token has a product of its own, whose rows are padded
// to whole blocks. How many tokens it gets is a matter of chance.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_TUNINGFILE_EXPERTS_H
#define TILEFIT_TUNINGFILE_EXPERTS_H

#include "Cost/Cost.h"

/// Each token goes to `routes` of the experts, at random. All are 0 for a
/// product that has no experts.
typedef struct tf_routing {
  int64_t tokens, routes, experts;
} tf_routing_t;

/// The experts that get a token, and the rows of one that gets rather many.
int64_t tf_routing_batch(tf_routing_t routing);
int64_t tf_routing_rows(tf_routing_t routing);

/// The microseconds of the environment's product, for all the experts. The
/// tokens lie along `dim`, and the plan must have been scheduled.
double tf_estimate_experts(const tf_machine_t *machine, const tf_env_t *env,
                           const tf_plan_t *plan, tf_routing_t routing,
                           tf_dim_t dim);

#endif // TILEFIT_TUNINGFILE_EXPERTS_H
