//===- Generic.h - The generic backend's parts, for others --------*- C -*-===//

#ifndef TILEFIT_BACKEND_GENERIC_GENERIC_H
#define TILEFIT_BACKEND_GENERIC_GENERIC_H

#include "Tile/Backend.h"

typedef void tf_check_fn(const tf_env_t *env, tf_plan_t *plan,
                         tf_report_t *report);

/// Gives a plan that allows some form the instruction and arranged warps in
/// which `check` finds the fewest faults.
void tf_choose_instruction(const tf_env_t *env, tf_plan_t *plan,
                           tf_check_fn *check);

/// Completes and checks a plan whose kernel loads by `copy`, and that `check`
/// holds to the hardware's rules.
void tf_judge_hardware(const tf_env_t *env, tf_plan_t *plan, tf_check_fn *check,
                       tf_copy_t copy, tf_report_t *report);

/// Gives the plan so many buffers of A and B, and applies the hardware's rules.
void tf_check_hardware(const tf_env_t *env, tf_plan_t *plan, int64_t buffers,
                       tf_report_t *report);

/// Those of tilefit's own kernels. A generic layout is lowered to the GEMM.
extern const tf_register_rates_t tf_gemm_register_rates[TF_LOOP_KIND_COUNT],
    tf_attention_register_rates[TF_LOOP_KIND_COUNT];

bool tf_always_judges_alike(const tf_problem_t *a, const tf_problem_t *b);

#endif // TILEFIT_BACKEND_GENERIC_GENERIC_H
