//===- Rules.h - What Triton refuses, or compiles at a cost -------*- C -*-===//

#ifndef TILEFIT_BACKEND_TRITON_RULES_H
#define TILEFIT_BACKEND_TRITON_RULES_H

#include "Backend/Triton/Dot.h"
#include "Backend/Triton/Encoding.h"
#include "Tile/Report.h"

// A check that returns a bool says whether it found no error.

bool tf_triton_check_target(const tf_env_t *env, tf_report_t *report);

/// That the block, the warps and the cluster are powers of two, and that no
/// tensor is too large. `value_columns` are those of attention's V, or 0.
bool tf_triton_check_sizes(const tf_tile_t *tile, int32_t value_columns,
                           tf_report_t *report);

/// What tl.dot asks of its types, and of K.
bool tf_triton_check_types(const tf_env_t *env, const tf_dot_t *dot,
                           tf_report_t *report);

/// The same of attention's second dot, whose K counts keys.
bool tf_triton_check_keys(const tf_env_t *env, const tf_dot_t *output,
                          tf_report_t *report);

/// The dots on which the compiler crashes, or gives wrong code.
void tf_triton_check_choice(const tf_env_t *env, const tf_dot_t *dot,
                            const tf_dot_choice_t *choice, tf_report_t *report);

/// Inputs that are widened, and an accumulator that is.
void tf_triton_warn_of_types(const tf_env_t *env, const tf_dot_t *dot,
                             const tf_plan_t *plan, tf_report_t *report);

/// No matrix instruction, one that is partly idle, or warps that repeat each
/// other's work.
void tf_triton_warn_of_waste(const tf_encoding_t *encoding,
                             tf_report_t *report);

#endif // TILEFIT_BACKEND_TRITON_RULES_H
