//===- Decoding.h - Plans whose inputs are decoded in registers ---*- C -*-===//
//
// Such a product usually has few rows, and takes as long as its weights take to
// arrive. So its warps may divide K as well as N, and each lane takes elements
// that lie side by side in memory, whichever way the weights lie.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_BACKEND_CODEGEN_DECODING_H
#define TILEFIT_BACKEND_CODEGEN_DECODING_H

#include "Tile/Backend.h"

/// Whether a kernel decodes the input in registers: an integer of 4 or 8 bits,
/// or an fp8, to f16 or bf16.
bool tf_codegen_decodes(const tf_env_t *env, tilefit_operand_t input);

static inline bool tf_codegen_decodes_any(const tf_env_t *env) {
  return tf_codegen_decodes(env, TILEFIT_OPERAND_A) ||
         tf_codegen_decodes(env, TILEFIT_OPERAND_B);
}

/// B, unless only A is decoded.
static inline tilefit_operand_t tf_codegen_decoded_input(const tf_env_t *env) {
  return tf_codegen_decodes(env, TILEFIT_OPERAND_B) ? TILEFIT_OPERAND_B
                                                    : TILEFIT_OPERAND_A;
}

/// Whether just one input is decoded, and TMA can copy its rows.
bool tf_codegen_decodes_under_tma(const tf_env_t *env);

/// One element of an input's array and of its buffers. It holds `count`
/// neighbours along `dim`.
typedef struct tf_storage_unit {
  tf_dim_t dim;
  int64_t count, bytes;
} tf_storage_unit_t;

tf_storage_unit_t tf_codegen_unit(const tf_env_t *env, tilefit_operand_t input);

/// The block's extent in those units.
static inline int64_t tf_codegen_stored_extent(const tf_env_t *env,
                                               const tf_tile_t *tile,
                                               tilefit_operand_t input,
                                               tf_dim_t dim) {
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  return tile->block[dim] / (unit.dim == dim ? unit.count : 1);
}

/// The rows along M or N of which a lane gives a part to one instruction.
int64_t tf_codegen_fragment_rows(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t input);

/// How many of a decoded input's elements a lane gets from one load.
int64_t tf_codegen_load_elements(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t input);

/// What one warp multiplies of each step.
static inline int64_t tf_codegen_slice_k(const tf_plan_t *plan) {
  return plan->tile.block[TF_K] / tf_or_one(plan->slices);
}

/// How far apart along K the two elements are that share one register of a
/// fragment. Nibbles 16 bits apart decode faster than neighbours, which pays if
/// the other input has far fewer elements to reorder.
int64_t tf_codegen_pair_distance(const tf_env_t *env, const tf_plan_t *plan);

/// How far along K none of a lane's terms changes, within a slice.
int64_t tf_codegen_span(const tf_env_t *env, const tf_plan_t *plan);

/// Whether a decoded input need not be rounded as the program has it. A result
/// of 16 bits loses as much anyway.
static inline bool tf_codegen_may_round_less(const tf_env_t *env) {
  return tf_type_bits(env->problem.result.type) < TF_REGISTER_BITS;
}

/// Whether the scales apply to the sums: to those of each span, or once if they
/// serve all of K. For a decoded input that saves a multiplication of each
/// pair.
bool tf_codegen_scales_sums(const tf_env_t *env, const tf_plan_t *plan);

static inline bool tf_codegen_sums_spans(const tf_env_t *env,
                                         const tf_plan_t *plan) {
  return env->problem.scale_block && tf_codegen_scales_sums(env, plan);
}

/// The scales and zero points of an input for one step, in shared memory. An
/// entry has those of one row along M or N, and of one block of K.
typedef struct tf_scale_table {
  /// The elements of K in a block, the blocks, and the entries from one block
  /// to the next. There are no blocks if no scale changes along K.
  int64_t span, blocks, pitch;
  int64_t entry_bytes;
} tf_scale_table_t;

tf_scale_table_t tf_codegen_scale_table(const tf_env_t *env,
                                        const tf_plan_t *plan,
                                        tilefit_operand_t input);

static inline int64_t tf_scale_table_bytes(const tf_scale_table_t *table) {
  return table->blocks * table->pitch * table->entry_bytes;
}

/// The buffer that follows A and B has A's table and then B's, so many times.
enum { TF_SCALES_INDEX = TF_INPUT_COUNT, TF_SCALE_STAGES = 2 };

/// What one slice's sums take, at most.
static inline int64_t tf_codegen_sum_bytes(const tf_plan_t *plan) {
  return (int64_t)plan->tile.block[TF_M] * plan->tile.block[TF_N] *
         TF_REGISTER_BYTES;
}

/// The last buffer in shared memory. It has the sums of each other block of the
/// cluster, and then an mbarrier.
static inline int64_t tf_codegen_inbox_bytes(const tf_plan_t *plan) {
  int64_t others = tf_or_one(plan->tile.cluster[TF_K]) - 1;
  return others ? others * tf_codegen_sum_bytes(plan) + TF_VECTOR_BYTES : 0;
}

/// Gives a plan that has been begun its slices and its forms, and a k_width if
/// it has none.
void tf_codegen_plan_decoding(const tf_env_t *env, tf_plan_t *plan);

/// For an oriented plan that has an instruction. Without TMA it follows
/// tf_check_hardware, and adds the buffers of the scales and of the sums that
/// slices and clusters exchange.
void tf_codegen_check_decoding(const tf_env_t *env, tf_plan_t *plan,
                               tf_report_t *report);

/// As tf_place. The slices are the highest digit of the warp.
tf_placement_t tf_codegen_place_decoding(const tf_env_t *env,
                                         const tf_plan_t *plan,
                                         tilefit_operand_t operand);

#endif // TILEFIT_BACKEND_CODEGEN_DECODING_H
