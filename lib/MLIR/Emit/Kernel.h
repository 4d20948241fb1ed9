//===- Kernel.h - A kernel's module and arguments -----------------*- C -*-===//
//
// A kernel is written like a closure: it captures what it needs of the host's
// values, and its launch lists them as arguments.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_KERNEL_H
#define TILEFIT_MLIR_EMIT_KERNEL_H

#include "MLIR/Emit/Array.h"
#include "MLIR/Emit/Launch.h"
#include "Tile/Placement.h"
#include "Tile/Registers.h"

/// An op's loops, and the memrefs that they index.
typedef struct tf_loop_nest {
  /// As in tf_iteration_t.
  int32_t tiled[TF_DIM_COUNT], count;
  MlirValue memrefs[TF_OPERAND_COUNT];
  /// The loop that indexes each dimension of each memref.
  int32_t indices[TF_OPERAND_COUNT][TF_MAX_LOOPS];
} tf_loop_nest_t;

/// A kernel that is being written.
typedef struct tf_kernel {
  /// It writes at the end of the kernel's body.
  tf_builder_t builder;
  const tf_env_t *env;
  const tf_plan_t *plan;
  /// For a kernel that takes memrefs: its arguments.
  tf_loop_nest_t nest;
  /// For one that captures values. The kernel's writer sets its blocks.
  tf_launch_t *launch;
  /// The thread's indices as i32, and the start of shared memory.
  MlirValue thread, warp, lane, shared;
  MlirOperation module, function;
  struct tf_allocation *allocations;
  tf_thrift_t thrift;
  bool is_out_of_memory, has_too_many_arguments;
} tf_kernel_t;

/// Starts an empty kernel, in a gpu.module that is in no block. `launch` says
/// how many threads it has, and what cluster.
tf_kernel_t tf_kernel_open(const tf_builder_t *host, const tf_env_t *env,
                           const tf_plan_t *plan, tf_launch_t *launch);

typedef struct tf_indices {
  MlirValue thread, warp, lane;
} tf_indices_t;

/// In a kernel that recomputes addresses, gives the thread's indices values
/// that the compiler cannot relate to the old ones, which it returns. It then
/// keeps nothing that follows from them in registers from one step to the next.
tf_indices_t tf_kernel_renew_indices(tf_kernel_t *kernel);
void tf_kernel_restore_indices(tf_kernel_t *kernel, tf_indices_t old);

/// A loop that deals `count` items, an i32, to the threads of the tile in turn.
typedef struct tf_deal {
  tf_scope_t rounds, exists;
  MlirValue item;
} tf_deal_t;

tf_deal_t tf_begin_deal(tf_kernel_t *kernel, MlirValue count);
void tf_end_deal(tf_kernel_t *kernel, tf_deal_t deal);

/// The start of one of the plan's buffers.
MlirValue tf_kernel_buffer(tf_kernel_t *kernel, int32_t index);

/// The kernel's own value for one of the host's. Null stays null.
MlirValue tf_kernel_capture(tf_kernel_t *kernel, MlirValue value);
tf_iteration_t tf_kernel_capture_loops(tf_kernel_t *kernel,
                                       const tf_iteration_t *loops);
tf_array_t tf_kernel_capture_array(tf_kernel_t *kernel,
                                   const tf_array_t *array);

/// A pointer to the map. The plan must copy by TMA.
MlirValue tf_kernel_capture_map(tf_kernel_t *kernel,
                                const tf_tensor_map_t *map);

/// Must come before a kernel touches global memory. Where the target allows, a
/// kernel starts while the one before it still runs, and waits for it here.
void tf_kernel_await_previous(tf_kernel_t *kernel);

/// Whether the target allows that, and its two halves: the wait, and letting
/// the next kernel start.
bool tf_kernel_starts_early(const tf_kernel_t *kernel);
void tf_kernel_only_await_previous(tf_kernel_t *kernel);
void tf_kernel_admit_next(tf_kernel_t *kernel);

/// Null values, which last until the kernel ends. None if memory runs out.
tf_values_t tf_kernel_allocate(tf_kernel_t *kernel, int64_t count);

/// Destroys the kernel's module if it fails.
tilefit_status_t tf_kernel_end(tf_kernel_t *kernel, tilefit_error_t *out_error);

#endif // TILEFIT_MLIR_EMIT_KERNEL_H
