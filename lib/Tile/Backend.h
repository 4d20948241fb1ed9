//===- Backend.h - What a consumer of tiles decides ---------------*- C -*-===//
//
// The hardware's rules are in Rules.h, Resources.h and Registers.h. A backend
// calls those that its kernels are subject to, and adds its own.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_TILE_BACKEND_H
#define TILEFIT_TILE_BACKEND_H

#include "Tile/RegisterRule.h"
#include "Tile/Registers.h"
#include "Tile/SharedInput.h"

enum { TF_MAX_AXIS_VALUES = 8 };

/// A number of the tile that a search may vary, and the values to try. Of
/// equally fast tiles, the one with the earlier value wins.
typedef struct tf_search_axis {
  /// Into tf_tile_t.
  size_t offset;
  int32_t count, values[TF_MAX_AXIS_VALUES];
} tf_search_axis_t;

#define TF_SEARCH_AXIS(FIELD, ...)                                             \
  {                                                                            \
    offsetof(tf_tile_t, FIELD), TF_COUNT_OF(((int32_t[]){__VA_ARGS__})), {     \
      __VA_ARGS__                                                              \
    }                                                                          \
  }

/// The count of warps, then the stages.
extern const tf_search_axis_t tf_usual_axes[];

#define TF_OP_BIT(op) ((uint32_t)1 << (op))

typedef struct tf_backend {
  const char *name;
  /// The releases that it models, the default first, then NULL. May be NULL.
  const char *const *versions;
  /// What `options` and --set take. May be NULL.
  const tf_key_t *options;
  /// What a search varies within each block, outermost first. The last is the
  /// stages.
  const tf_search_axis_t *axes;
  /// What its users call one of a pipeline's buffers. NULL for "stage".
  const char *stage_name;
  /// By tf_loop_kind_t. NULL if its kernels' registers were not measured.
  const tf_register_rates_t *register_rates;
  /// The same for attention. Where it has no row, the GEMM's serves.
  const tf_register_rates_t *attention_register_rates;
  /// The ops that it models beside the GEMM, as TF_OP_BITs.
  uint32_t other_ops;
  /// Its kernels decode quantized inputs, and apply scales that no instruction
  /// takes. See tf_scaling_t.
  bool dequantizes;
  /// It models a GEMM with a 2:4 A.
  bool takes_sparse;
  /// The scales that they decode with take no shared memory.
  bool keeps_scales_in_registers;
  /// Its kernels take a `split_k`. A search varies that only if `axes` has it,
  /// with 0 for no split.
  bool splits_k;
  /// So does its attention, where that divides the keys.
  bool splits_keys;
  /// It compiles for sm_90a when told sm_90.
  bool uses_fullest_arch;
  /// Missing warps and stages get the consumer's defaults, fit or not. A repair
  /// then has to change them as if they had been given.
  bool has_fixed_defaults;
  /// No consumer has a view on missing warps and stages, so the cost model
  /// chooses them even for a block that was given.
  bool has_no_defaults;

  /// Ends tf_env_prepare, so that `judge` need look nothing up. May be NULL.
  void (*prepare)(tf_env_t *env);

  /// Completes a plan and reports all that is wrong with it. The plan comes
  /// with its block and whatever else was requested, none of which may change.
  /// It leaves with arranged warps, stages, its instruction, its roles and its
  /// buffers, as far as there are any. Searches call this often.
  void (*judge)(const tf_env_t *env, tf_plan_t *plan, tf_report_t *report);

  /// May give a request that has no block the tile that the backend's kernels
  /// take for the problem. A search varies only what that leaves. May be NULL.
  void (*suggest)(const tf_env_t *env, tf_tile_t *request);

  /// Sets the options under which a problem that has no valid tile may have
  /// one. A repair tries them last. May be NULL.
  void (*relax)(const tf_env_t *env, tf_tile_t *request);

  /// Places one operand of a valid plan that has an instruction.
  tf_placement_t (*place)(const tf_env_t *env, const tf_plan_t *plan,
                          tilefit_operand_t operand);

  /// Given the usual way of an input through shared memory, makes it its own.
  /// May be NULL.
  void (*share)(const tf_env_t *env, const tf_plan_t *plan,
                tf_shared_input_t *input);

  /// Changes the usual pipeline and grid of a judged plan to its own. A search
  /// also calls it after changing nothing but the stages, and the count of
  /// registers before there are any. May be NULL.
  void (*schedule)(const tf_env_t *env, tf_plan_t *plan);
  /// Whether `judge` treats a tile with a block, warps and stages alike in two
  /// problems that differ only in their sizes. NULL means that it may not.
  bool (*judges_alike)(const tf_problem_t *a, const tf_problem_t *b);
} tf_backend_t;

/// Loads that pass through registers can run only one step ahead.
static inline int32_t tf_copy_limit_depth(tf_copy_t copy, int32_t depth) {
  return copy != TF_COPY_THROUGH_REGISTERS || depth < 2 ? depth : 2;
}

/// The best copy that threads can issue on a target.
static inline tf_copy_t tf_usual_copy(const tf_target_t *target) {
  return target->arch->has_cp_async || target->arch->has_direct_to_lds
             ? TF_COPY_ASYNC
             : TF_COPY_THROUGH_REGISTERS;
}

static inline void tf_plan_copy_by(tf_plan_t *plan, tf_copy_t copy) {
  TF_FOR_EACH_INPUT (input)
    plan->pipeline.copies[input] = copy;
}

/// Fills in the pipeline and the grid of a judged plan.
void tf_plan_schedule(const tf_env_t *env, tf_plan_t *plan);

/// That K can be split, in this problem and by this backend.
void tf_check_split(const tf_env_t *env, tf_report_t *report);

/// Has the backend judge a plan that has a block.
static inline void tf_plan_check(const tf_env_t *env, tf_plan_t *plan,
                                 tf_report_t *report) {
  env->backend->judge(env, plan, report);
  if (plan->tile.split_k > 1)
    tf_check_split(env, report);
}

/// The same, and schedules the plan if it is valid.
static inline void tf_plan_judge(const tf_env_t *env, tf_plan_t *plan,
                                 tf_report_t *report) {
  tf_plan_check(env, plan, report);
  if (!report->errors)
    tf_plan_schedule(env, plan);
}

/// The key after `key` among a tile's own and then the backend's options.
static inline const tf_key_t *tf_backend_next_key(const tf_backend_t *backend,
                                                  const tf_key_t *key) {
  if (key[1].name)
    return key + 1;
  return tf_key_is_option(key) ? NULL : backend->options;
}

#define TF_FOR_EACH_KEY_AND_OPTION(key, backend)                               \
  for (const tf_key_t *key = tf_tile_keys; (key) && (key)->name;               \
       (key) = tf_backend_next_key(backend, key))

/// "" for a backend without versions.
static inline const char *tf_env_backend_version(const tf_env_t *env) {
  const char *const *versions = env->backend->versions;
  return versions ? versions[env->backend_version] : "";
}

#endif // TILEFIT_TILE_BACKEND_H
