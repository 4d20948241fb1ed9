//===- Codegen.h - What the generator asks of a codegen plan ------*- C -*-===//

#ifndef TILEFIT_BACKEND_CODEGEN_CODEGEN_H
#define TILEFIT_BACKEND_CODEGEN_CODEGEN_H

#include "Backend/Codegen/Decoding.h"

/// The slots of a tile's options. docs/backends/codegen.md says what each
/// means.
enum {
  TF_CODEGEN_TMA,
  TF_CODEGEN_PERSISTENT,
  TF_CODEGEN_PING_PONG,
  TF_CODEGEN_SWAP,
  TF_CODEGEN_PROMOTE_EVERY,
  TF_CODEGEN_SLICES,
};

/// The dimension of an operand that is not `major`.
static inline tf_dim_t tf_minor_dim(tilefit_operand_t operand, tf_dim_t major) {
  return tf_dim_of(operand, !tf_axis_of(operand, major));
}

/// Whether an input has to pass through registers, to be rounded there.
static inline bool tf_codegen_narrows(const tf_env_t *env) {
  return env->problem.a.is_narrowed || env->problem.b.is_narrowed;
}

/// How a kernel's threads copy. They do not use AMD's direct loads to LDS.
static inline tf_copy_t tf_codegen_copy(const tf_env_t *env) {
  return env->target->arch->has_cp_async && !tf_codegen_narrows(env)
             ? TF_COPY_ASYNC
             : TF_COPY_THROUGH_REGISTERS;
}

/// What a block's sums are once it has scaled them.
static inline tf_type_t tf_codegen_sum_type(const tf_env_t *env,
                                            const tf_plan_t *plan) {
  return env->scaling == TF_SCALED_ON_SUM ? TF_F32
                                          : plan->instruction.form->acc;
}

/// Reports what a plan that has been begun asks for and no kernel has.
void tf_codegen_check(const tf_env_t *env, const tf_plan_t *plan,
                      tf_report_t *report);

/// Gives a placement its `major` and its shared layout, to suit its map.
void tf_codegen_lay_out(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t operand, tf_placement_t *placement);

/// Kernels index an operand with its major dimension along the columns.
static inline tf_axis_t tf_codegen_axis(const tf_placement_t *placement,
                                        tf_dim_t dim) {
  return dim == placement->major ? TF_COLUMN : TF_ROW;
}

/// The placement's map, with those axes.
tf_layout_t tf_codegen_map(const tf_placement_t *placement,
                           tilefit_operand_t operand);

/// The same for an input's storage units.
tf_layout_t tf_codegen_stored_map(const tf_env_t *env,
                                  const tf_placement_t *placement,
                                  tilefit_operand_t input);

/// How often a warp issues the instruction along `dim` in one step.
int64_t tf_codegen_repeats(const tf_env_t *env, const tf_plan_t *plan,
                           tf_dim_t dim);

/// The elements that a lane gives to one instruction, without padding.
int64_t tf_codegen_fragment_size(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t operand);

/// How a lane loads its fragments from shared memory.
typedef struct tf_fragment_load {
  enum { TF_LOAD_RUNS, TF_LOAD_MATRICES, TF_LOAD_TRANSPOSED_MATRICES } kind;
  /// Each load gives so many integers of so many bytes.
  int64_t words, word_bytes;
} tf_fragment_load_t;

/// ldmatrix if the map has the shape that it delivers, and otherwise one load
/// for each run of neighbours.
tf_fragment_load_t tf_codegen_fragment_load(const tf_env_t *env,
                                            const tf_plan_t *plan,
                                            tilefit_operand_t input,
                                            const tf_placement_t *placement);

//===----------------------------------------------------------------------===//
// Kernels that load by TMA. Their buffers are A, B, C's staging if there is
// any, and the barriers.
//===----------------------------------------------------------------------===//

enum {
  TF_STAGE_BARRIER_BYTES = 16,
  /// Of each warp, and their place among the plan's.
  TF_STAGING_BUFFERS = 2,
  TF_STAGING_INDEX = TF_INPUT_COUNT,
  /// The largest step over an image, and how far a filter or its padding may
  /// reach in a map of any rank. Source: cuTensorMapEncodeIm2col.
  TF_MAX_TMA_STEP = 8,
  TF_MAX_TMA_REACH = 15,
};

/// How many sets of the tile's warps a block has, each with a task of its own.
static inline int32_t tf_codegen_teams(const tf_tile_t *tile) {
  return tile->options[TF_CODEGEN_PING_PONG] == TF_TRUE ? 2 : 1;
}

static inline bool tf_codegen_swaps(const tf_tile_t *tile) {
  return tile->options[TF_CODEGEN_SWAP] == TF_TRUE;
}

/// Turns a plan for A x B into the one for B' x A' that its kernel runs, and
/// back, if it swaps.
void tf_codegen_orient(tf_env_t *env, tf_plan_t *plan);

/// Whether these kernels can compute the problem.
bool tf_codegen_has_tma(const tf_env_t *env);

/// Places an operand of an oriented plan.
tf_placement_t tf_codegen_place(const tf_env_t *env, const tf_plan_t *plan,
                                tilefit_operand_t operand);

typedef struct tf_roles {
  int32_t teams, producer_warps;
  /// The registers that a consumer may have.
  int32_t budget;
  /// What setmaxnreg makes them, or 0 if they stay as they were launched.
  int32_t consumer_registers, producer_registers;
} tf_roles_t;

/// This and the rest take an oriented plan.
tf_roles_t tf_codegen_roles(const tf_env_t *env, const tf_plan_t *plan);

/// The blocks of a cluster that need the same part of an input.
static inline int64_t tf_codegen_sharers(const tf_tile_t *tile,
                                         tilefit_operand_t input) {
  return tf_or_one(tile->cluster[input == TILEFIT_OPERAND_A ? TF_N : TF_M]);
}

/// How many of an input's `rows` in shared memory one copy loads.
int64_t tf_codegen_box_rows(const tf_tile_t *tile, tilefit_operand_t input,
                            int64_t rows);

/// One of a warp's buffers for the result. It has no rows if the kernel stores
/// straight from registers.
tf_shared_layout_t tf_codegen_staging(const tf_env_t *env,
                                      const tf_plan_t *plan);

/// Gives a plan that has an instruction its buffers and roles, and checks them.
void tf_codegen_check_tma(const tf_env_t *env, tf_plan_t *plan,
                          tf_report_t *report);

#endif // TILEFIT_BACKEND_CODEGEN_CODEGEN_H
