//===- Matmul.c - The kernels that one matrix product takes ---------------===//

#include "MLIR/Kernels/Matmul.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/TMA.h"
#include "MLIR/Kernels/Elementwise.h"
#include "MLIR/Kernels/GEMM.h"

/// A matmul, as its kernels see it.
typedef struct inner {
  tf_builder_t *host;
  tf_env_t env;
  tf_plan_t plan;
  /// Both are swapped if the plan says so. The second is the GEMM's, whose
  /// arrays may be in the workspace.
  tf_matmul_t whole, matmul;
  tf_placement_t placements[TF_OPERAND_COUNT];
  bool is_packed[TF_INPUT_COUNT];
  /// The bytes of the workspace that are in use.
  MlirValue used;
} inner_t;

/// Takes a dense array from the workspace, with the dimensions of `operand` and
/// the other loops of `like`. Its rows are padded to whole cache lines.
static tf_array_t allocate(inner_t *inner, const tf_array_t *like,
                           MlirType element, tilefit_operand_t operand,
                           tf_dim_t major) {
  tf_builder_t *b = inner->host;
  const tf_iteration_t *loops = &inner->matmul.loops;
  int64_t bytes = tf_bytes_of_scalar(element), line = TF_LINE_BYTES / bytes;
  tf_array_t array = {.alignment = TF_WORKSPACE_ALIGNMENT, .element = element};
  if (!mlirValueIsNull(inner->matmul.workspace))
    array.address = tf_pointer_add(b, inner->matmul.workspace, inner->used);
  if (loops->tiled[major] != TF_NO_LOOP)
    array.strides[loops->tiled[major]] = tf_constant(b, b->i64, 1);
  MlirValue count = tf_round_up_by(b, tf_size_along(b, loops, major), line);
  int32_t rows = loops->tiled[tf_minor_dim(operand, major)];
  if (rows != TF_NO_LOOP) {
    array.strides[rows] = count;
    count = tf_mul(b, count, loops->sizes[rows]);
  }
  for (int32_t loop = loops->count - 1; loop >= 0; --loop)
    if (!tf_is_tiled(loops, loop) && tf_array_has_loop(like, loop)) {
      array.strides[loop] = count;
      count = tf_mul(b, count, loops->sizes[loop]);
    }
  inner->used = tf_add(
      b, inner->used,
      tf_round_up_by(b, tf_mul_by(b, count, bytes), TF_WORKSPACE_ALIGNMENT));
  return array;
}

/// TMA cannot transpose as it copies, and threads can.
static tf_dim_t major_to_read(const inner_t *inner, tilefit_operand_t input) {
  return tf_plan_copies_by_tma(&inner->plan)
             ? inner->placements[input].major
             : tf_problem_major(&inner->env.problem, input);
}

static void pack_if_needed(inner_t *inner, tilefit_operand_t input) {
  tf_array_t *array = &inner->matmul.inputs[input];
  tf_dim_t major = major_to_read(inner, input);
  MlirType element =
      tf_register_type(inner->host, inner->env.problem.operands[input].type);
  inner->is_packed[input] =
      (mlirTypeIsAFloat(element) &&
       !inner->env.problem.operands[input].is_narrowed &&
       !mlirTypeEqual(element, array->element)) ||
      (tf_plan_copies_by_tma(&inner->plan) &&
       !tf_tma_can_copy(array, &inner->matmul.loops, input, major));
  if (inner->is_packed[input])
    *array = allocate(inner, array, element, input, major);
}

/// The GEMM gets one more loop, and stores each part's sums as they are.
static void split(inner_t *inner) {
  tf_builder_t *b = inner->host;
  tf_matmul_t *matmul = &inner->matmul;
  tf_array_t like = matmul->epilogue.result;
  int32_t loop = matmul->loops.count++;
  like.strides[loop] = matmul->loops.sizes[loop] =
      tf_constant(b, b->i64, inner->plan.grid.split_k);
  matmul->epilogue = (tf_epilogue_t){
      .result = allocate(
          inner, &like,
          tf_register_type(b, tf_codegen_sum_type(&inner->env, &inner->plan)),
          TILEFIT_OPERAND_ACC,
          tf_problem_major(&inner->env.problem, TILEFIT_OPERAND_ACC))};
}

/// TMA takes longer over rows past the edge than over those that exist. Tiles
/// can overlap instead, if boxes still start on a line, and C is not updated in
/// place.
static bool should_overlap(const inner_t *inner, tilefit_operand_t input) {
  const tf_epilogue_t *epilogue = &inner->matmul.epilogue;
  tf_dim_t dim = tf_outer_dim(input);
  MlirValue size = tf_size_along(inner->host, &inner->matmul.loops, dim);
  const tf_placement_t *placement = &inner->placements[input];
  bool is_in_place = !epilogue->fill.ptr && epilogue->initial.address.ptr;
  for (int32_t i = 0; i < epilogue->operand_count; ++i)
    is_in_place |=
        epilogue->operands[i].address.ptr == epilogue->result.address.ptr;
  return tf_plan_copies_by_tma(&inner->plan) && !is_in_place &&
         (placement->major != dim ||
          tf_is_known_multiple(size, TF_LINE_BYTES /
                                         placement->shared.element_bytes));
}

static bool has_room_to_split(const tf_matmul_t *matmul) {
  return matmul->plan->grid.split_k == 1 || matmul->loops.count < TF_MAX_LOOPS;
}

static void prepare(inner_t *inner, tf_builder_t *host,
                    const tf_matmul_t *matmul) {
  *inner = (inner_t){host, *matmul->env, *matmul->plan, *matmul,
                     .used = tf_constant(host, host->i64, 0)};
  tf_matmul_t *whole = &inner->whole;
  whole->env = &inner->env;
  whole->plan = &inner->plan;
  tf_codegen_orient(&inner->env, &inner->plan);
  if (tf_codegen_swaps(&inner->plan.tile))
    TF_FOR_EACH_INPUT (input) {
      tilefit_operand_t other = tf_operand_swapped(input);
      whole->inputs[input] = matmul->inputs[other];
      whole->decodings[input] = matmul->decodings[other];
      whole->loops.tiled[tf_outer_dim(input)] =
          matmul->loops.tiled[tf_outer_dim(other)];
    }
  inner->matmul = *whole;
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    inner->placements[i] = tf_codegen_place(&inner->env, &inner->plan, i);
  TF_FOR_EACH_INPUT (input)
    pack_if_needed(inner, input);
  if (inner->plan.grid.split_k > 1 && has_room_to_split(matmul))
    split(inner);
  TF_FOR_EACH_INPUT (input)
    inner->matmul.loops.overlaps[tf_outer_dim(input)] =
        should_overlap(inner, input);
}

MlirValue tf_matmul_workspace_bytes(tf_builder_t *host,
                                    const tf_matmul_t *matmul) {
  tf_matmul_t unplaced = *matmul;
  unplaced.workspace = TF_NO_VALUE;
  inner_t inner;
  prepare(&inner, host, &unplaced);
  return inner.used;
}

static tilefit_status_t emit_all(const inner_t *inner, tf_launches_t *launches,
                                 tilefit_error_t *out_error) {
  TF_FOR_EACH_INPUT (input) {
    const tf_array_t *array = &inner->matmul.inputs[input];
    tf_dim_t major = major_to_read(inner, input);
    if (!inner->is_packed[input])
      continue;
    if (tf_codegen_decodes(&inner->env, input))
      return TF_UNSUPPORTED(
          out_error, "TMA cannot address the rows of the quantized input");
    if (tf_plan_copies_by_tma(&inner->plan) &&
        !tf_tma_can_copy(array, &inner->matmul.loops, input, major))
      return TF_UNSUPPORTED(out_error, "TMA takes at most %d dimensions",
                            TF_MAX_MAP_RANK);
    TF_TRY(tf_pack_launch(inner->host, &inner->whole, input, major, array,
                          &launches->at[launches->count], out_error));
    ++launches->count;
  }
  TF_TRY(tf_gemm_launch(inner->host, &inner->matmul, inner->placements,
                        &launches->at[launches->count], out_error));
  ++launches->count;
  if (inner->plan.grid.split_k == 1)
    return TILEFIT_OK;
  TF_TRY(tf_sum_launch(inner->host, &inner->whole,
                       &inner->matmul.epilogue.result,
                       &launches->at[launches->count], out_error));
  ++launches->count;
  return TILEFIT_OK;
}

tilefit_status_t tf_matmul_emit(tf_builder_t *host, const tf_matmul_t *matmul,
                                tf_launches_t *out_launches,
                                tilefit_error_t *out_error) {
  out_launches->count = 0;
  if (!has_room_to_split(matmul))
    return TF_UNSUPPORTED(out_error, "a split K takes at most %d loops",
                          TF_MAX_LOOPS - 1);
  inner_t inner;
  prepare(&inner, host, matmul);
  tilefit_status_t status = emit_all(&inner, out_launches, out_error);
  while (status != TILEFIT_OK && out_launches->count)
    mlirOperationDestroy(out_launches->at[--out_launches->count].module);
  return status;
}
