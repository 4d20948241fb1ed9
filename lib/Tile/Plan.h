//===- Plan.h - A whole kernel, described once --------------------*- C -*-===//
//
// A backend turns a problem and a requested tile into a plan. The resource
// checks, the cost model, the attributes and the generator all read the plan,
// and none works out a kernel of its own. Layouts are the one part that is not
// stored: the backend's `place` builds them on demand, which keeps a verdict
// cheap.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_TILE_PLAN_H
#define TILEFIT_TILE_PLAN_H

#include "Tile/Env.h"

/// The parts of a kernel's life, as bits.
enum { TF_MAIN_LOOP = 1 << 0, TF_EPILOGUE = 1 << 1, TF_PROLOGUE = 1 << 2 };

/// An allocation in shared or tensor memory.
typedef struct tf_buffer {
  const char *name;
  /// Of one copy: bytes of shared memory, or columns of tensor memory.
  int64_t size;
  /// The copies that the pipeline rotates through. 0 for a lone buffer.
  int32_t stages;
  /// A tf_storage_t, and the phases in which it is live.
  uint8_t space, live;
} tf_buffer_t;

static inline int64_t tf_buffer_total(const tf_buffer_t *buffer) {
  return tf_or_one(buffer->stages) * buffer->size;
}

/// How an input gets from global to shared memory.
typedef enum tf_copy {
  TF_COPY_THROUGH_REGISTERS,
  /// Threads issue the loads and do not wait: cp.async, or direct to LDS.
  TF_COPY_ASYNC,
  TF_COPY_TMA,
} tf_copy_t;

/// How the main loop overlaps its loads with its multiplications.
typedef struct tf_pipeline {
  tf_copy_t copies[TF_INPUT_COUNT];
  /// The stages that are being loaded or multiplied at any one time. 0 if even
  /// the loads of one stage wait for each other.
  int32_t depth;
  /// Each step waits for its asynchronous matrix instructions to finish.
  bool drains_matrix;
  /// Rows past the edge of A are loaded, modulo M, rather than masked.
  bool wraps_edges;
} tf_pipeline_t;

/// How the output tiles are given to thread blocks.
typedef enum tf_scheduler {
  /// One block for each.
  TF_DATA_PARALLEL,
  /// As many blocks as the chip holds, each looping over whole output tiles.
  TF_PERSISTENT,
  /// The same blocks share the steps along K evenly, and add up partial sums.
  TF_STREAM_K,
} tf_scheduler_t;

typedef struct tf_grid {
  tf_scheduler_t scheduler;
  /// Blocks go down this many rows of output tiles before they move right, so
  /// that those that run together share their parts of A and B in L2.
  int32_t band_rows;
  /// The blocks that divide K between them for each output tile, and add up
  /// their partial sums. At least 1.
  int32_t split_k;
} tf_grid_t;

/// Attention's second product, P x V. Its M is the first product's, its K is
/// the first one's N, and it has as many warps.
typedef struct tf_chained {
  /// Its form is NULL if there is no such product.
  tf_instruction_t instruction;
  /// Where the instruction finds P.
  tf_storage_t a_storage;
  /// The columns of V, padded to whole instructions, and as in a tile.
  int32_t n, k_width;
  /// Zeros if they are arranged as the first product's are.
  int32_t warps[2];
} tf_chained_t;

enum { TF_MAX_BUFFERS = 12 };

typedef struct tf_plan {
  tf_tile_t tile;
  /// The forms that the request allows.
  tf_form_set_t forms;
  /// Its form is NULL if there is none.
  tf_instruction_t instruction;
  /// With no instruction: the rows and columns that a thread sums, or 0 if they
  /// are not known.
  int32_t thread_extents[2];
  /// Where the instruction finds each operand, by tilefit_operand_t.
  tf_storage_t storage[TF_OPERAND_COUNT];
  tf_chained_t chained;
  /// If not 0, so many sets of the tile's warps each multiply a slice of every
  /// step's K.
  int32_t slices;
  /// Warps that only load, beside those of the tile, which multiply.
  int32_t producer_warps;
  /// If not 0, the registers that the kernel asks for in each thread that
  /// multiplies.
  int32_t max_registers;
  /// The kernel keeps a second set of accumulators.
  bool has_second_sum;
  tf_pipeline_t pipeline;
  tf_grid_t grid;
  /// Bytes for each thread block: the buffers' peak, and the environment's
  /// extra.
  int64_t shared_memory;
  /// The resources are an estimate, or only the hardware's limits are known.
  bool is_estimate;
  int32_t buffer_count;
  tf_buffer_t buffers[TF_MAX_BUFFERS];
} tf_plan_t;

/// A plan that holds the request, which may be its own tile, and nothing more.
void tf_plan_begin(const tf_env_t *env, const tf_tile_t *request,
                   tf_plan_t *out_plan);

/// Writes the plan's instruction into the keys that the request left out.
void tf_plan_finish(const tf_env_t *env, tf_plan_t *plan);

/// The chained product as a GEMM of its own, to which all of Geometry.h and
/// Placement.h applies. Its plan has no buffers.
void tf_plan_view_chained(const tf_env_t *env, const tf_plan_t *plan,
                          tf_env_t *out_env, tf_plan_t *out_plan);

/// Sets the instruction, with each operand where its family usually keeps it.
static inline void tf_plan_use(tf_plan_t *plan, tf_instruction_t instruction) {
  plan->instruction = instruction;
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    plan->storage[i] = instruction.form ? tf_form_storage(instruction.form, i)
                                        : TF_IN_REGISTERS;
}

/// Leaves out a buffer that takes no room.
static inline void tf_plan_add_buffer(tf_plan_t *plan, tf_buffer_t buffer) {
  if (buffer.size && plan->buffer_count < TF_MAX_BUFFERS)
    plan->buffers[plan->buffer_count++] = buffer;
}

/// Adds a buffer of the main loop in shared memory.
static inline void tf_plan_add_shared(tf_plan_t *plan, const char *name,
                                      int64_t stages, int64_t bytes) {
  tf_plan_add_buffer(plan, (tf_buffer_t){name, bytes, (int32_t)stages,
                                         TF_IN_SHARED_MEMORY, TF_MAIN_LOOP});
}

/// Adds columns of tensor memory, which a kernel holds from start to end.
static inline void tf_plan_add_tensor(tf_plan_t *plan, const char *name,
                                      int64_t columns) {
  tf_plan_add_buffer(plan, (tf_buffer_t){name, columns, 0, TF_IN_TENSOR_MEMORY,
                                         TF_MAIN_LOOP | TF_EPILOGUE});
}

#define TF_FOR_EACH_BUFFER(buffer, plan)                                       \
  for (const tf_buffer_t *buffer = (plan)->buffers;                            \
       (buffer) != (plan)->buffers + (plan)->buffer_count; ++(buffer))

/// What the buffers in `space` take together during one phase.
static inline int64_t tf_plan_usage(const tf_plan_t *plan, tf_storage_t space,
                                    int phase) {
  int64_t sum = 0;
  TF_FOR_EACH_BUFFER (buffer, plan)
    if (buffer->space == space && (buffer->live & phase))
      sum += tf_buffer_total(buffer);
  return sum;
}

/// Whether the instruction runs asynchronously, with an input in memory.
static inline bool tf_plan_has_async_matrix(const tf_plan_t *plan) {
  return !tf_storage_is_registers(plan->storage[TILEFIT_OPERAND_A]) ||
         !tf_storage_is_registers(plan->storage[TILEFIT_OPERAND_B]);
}

/// A transposed tile computes B' x A', which swaps the types in the name.
static inline tf_instruction_t tf_tile_orient(const tf_tile_t *tile,
                                              tf_instruction_t instruction) {
  if (tile->transposed != TF_TRUE ||
      !tf_storage_is_registers(instruction.form->family->inputs))
    return instruction;
  tf_type_t a = instruction.a;
  instruction.a = instruction.b;
  instruction.b = a;
  return instruction;
}

static inline const char *tf_plan_kind(const tf_plan_t *plan) {
  return plan->instruction.form ? plan->instruction.form->family->kind : "none";
}

static inline int32_t tf_plan_warp_size(const tf_env_t *env,
                                        const tf_plan_t *plan) {
  int32_t size = plan->tile.warp_size;
  return size && tf_target_has_warp_size(env->target, size)
             ? size
             : (int32_t)env->target->limits.warp_size;
}

/// The warps that multiply, and their threads.
static inline int64_t tf_plan_warps(const tf_plan_t *plan) {
  return tf_tile_warp_count(&plan->tile) * tf_or_one(plan->slices);
}

static inline bool tf_plan_copies_by_tma(const tf_plan_t *plan) {
  return plan->pipeline.copies[TILEFIT_OPERAND_A] == TF_COPY_TMA;
}

static inline int64_t tf_plan_threads(const tf_env_t *env,
                                      const tf_plan_t *plan) {
  return tf_plan_warps(plan) * tf_plan_warp_size(env, plan);
}

/// With those of the warps that only load.
static inline int64_t tf_plan_all_threads(const tf_env_t *env,
                                          const tf_plan_t *plan) {
  return (tf_plan_warps(plan) + plan->producer_warps) *
         tf_plan_warp_size(env, plan);
}

#endif // TILEFIT_TILE_PLAN_H
