//===- RegisterRule.h - Findings about registers ------------------*- C -*-===//

#ifndef TILEFIT_TILE_REGISTERRULE_H
#define TILEFIT_TILE_REGISTERRULE_H

#include "Tile/Plan.h"
#include "Tile/Report.h"

/// Schedules the plan, and warns if it spills. Its warps must be arranged.
void tf_warn_of_spills(const tf_env_t *env, tf_plan_t *plan,
                       tf_report_t *report);

/// An error if one instruction does not fit, and else the same.
void tf_check_registers(const tf_env_t *env, tf_plan_t *plan,
                        tf_report_t *report);

/// Fails for a scheduled plan that spills so much that a compiler would take
/// minutes over it.
tilefit_status_t tf_require_registers(const tf_env_t *env,
                                      const tf_plan_t *plan,
                                      tilefit_error_t *out_error);

#endif // TILEFIT_TILE_REGISTERRULE_H
