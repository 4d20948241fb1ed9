//===- Attention.h - The plan of tilefit's attention kernels ------*- C -*-===//
//
// The buffers are K, V and Q. A kernel whose threads copy has P after them, if
// that passes through shared memory. One that loads by TMA has the result's
// staging before Q, if there is room, and its barriers last.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_BACKEND_CODEGEN_ATTENTION_H
#define TILEFIT_BACKEND_CODEGEN_ATTENTION_H

#include "Backend/Codegen/Codegen.h"

/// The inputs, in the order of their buffers.
typedef enum tf_attention_input {
  TF_INPUT_K,
  TF_INPUT_V,
  TF_INPUT_Q,
  TF_ATTENTION_INPUT_COUNT,
} tf_attention_input_t;

static inline bool tf_attention_has_staging(const tf_plan_t *plan) {
  return tf_plan_copies_by_tma(plan) &&
         plan->buffer_count == TF_ATTENTION_INPUT_COUNT + 2;
}

/// The place of an input's buffer among the plan's.
static inline int32_t tf_attention_buffer(const tf_plan_t *plan,
                                          tf_attention_input_t input) {
  return (int32_t)input +
         (input == TF_INPUT_Q && tf_attention_has_staging(plan));
}

/// One of attention's products as a GEMM, with the whole kernel's buffers,
/// pipeline and grid.
typedef struct tf_gemm_view {
  tf_env_t env;
  tf_plan_t plan;
  tf_placement_t placements[TF_OPERAND_COUNT];
} tf_gemm_view_t;

typedef struct tf_attention_views {
  /// Q x K', and P x V.
  tf_gemm_view_t scores, output;
  /// What walks along the keys: K' as its A, and V as its B.
  tf_gemm_view_t walk;
} tf_attention_views_t;

/// The plan must be valid and scheduled.
void tf_attention_view(const tf_env_t *env, const tf_plan_t *plan,
                       tf_attention_views_t *out_views);

/// Whether TMA and wgmma can take the problem, if its arrays are dense.
bool tf_attention_has_tma(const tf_env_t *env);

/// Turns `tma` on if the request leaves it open, and the tile fits with it.
void tf_attention_prefer_tma(const tf_env_t *env, tf_plan_t *plan);

/// The ends of the backend's `judge` and `schedule`, for attention.
void tf_codegen_judge_attention(const tf_env_t *env, tf_plan_t *plan,
                                tf_report_t *report);
void tf_codegen_schedule_attention(const tf_env_t *env, tf_plan_t *plan);

/// The backend's `suggest`: gives attention's request, if it has no block, the
/// fastest tile of those that fit and are least likely to spill.
void tf_codegen_suggest_attention(const tf_env_t *env, tf_tile_t *request);

#endif // TILEFIT_BACKEND_CODEGEN_ATTENTION_H
