//===- Operands.c - How a kernel keeps and reads its operands -------------===//

#include "Backend/Codegen/Codegen.h"

#include "Tile/Geometry.h"

enum { MAX_PITCH = 1024 };

tf_layout_t tf_codegen_map(const tf_placement_t *placement,
                           tilefit_operand_t operand) {
  tf_layout_t map = placement->layout;
  if (tf_axis_of(operand, placement->major) == TF_ROW)
    tf_layout_transpose(&map);
  return map;
}

tf_layout_t tf_codegen_stored_map(const tf_env_t *env,
                                  const tf_placement_t *placement,
                                  tilefit_operand_t input) {
  tf_layout_t map = tf_codegen_map(placement, input), stored = {0};
  if (!tf_codegen_decodes(env, input))
    return map;
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  tf_axis_t packed = tf_codegen_axis(placement, unit.dim);
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &map.index[index]) {
      int64_t count = digit->axis == packed ? unit.count : 1;
      int64_t within =
          tf_gcd(digit->extent, tf_max(count / tf_or_one(digit->stride), 1));
      tf_layout_add(&stored, index, within, TF_REPLICATED, 0);
      tf_layout_add(&stored, index, digit->extent / within, digit->axis,
                    digit->stride * within / count);
    }
  return tf_layout_put_run_first(&stored);
}

int64_t tf_codegen_repeats(const tf_env_t *env, const tf_plan_t *plan,
                           tf_dim_t dim) {
  const tf_tile_t *tile = &plan->tile;
  if (dim == TF_K)
    return tf_codegen_slice_k(plan) / plan->instruction.k;
  return tile->block[dim] / tf_plan_granule(env, plan, dim) *
         tf_or_one(tile->tiles_per_warp[dim]);
}

int64_t tf_codegen_fragment_size(const tf_env_t *env, const tf_plan_t *plan,
                                 tilefit_operand_t operand) {
  tf_layout_t fragment = tf_plan_fragment(env, plan, operand);
  int64_t count = 1;
  TF_FOR_EACH_DIGIT (digit, &fragment.index[TF_ELEMENT])
    count *= digit->axis == TF_PADDING ? 1 : digit->extent;
  return count;
}

tf_fragment_load_t tf_codegen_fragment_load(const tf_env_t *env,
                                            const tf_plan_t *plan,
                                            tilefit_operand_t input,
                                            const tf_placement_t *placement) {
  tf_layout_t map = tf_codegen_stored_map(env, placement, input);
  int64_t bytes = placement->shared.element_bytes;
  bool is_transposed;
  int64_t matrices = tf_matrices_per_load(&map, bytes, &is_transposed);
  if ((env->catalog.isa & TF_ISA_SM75) && matrices)
    return (tf_fragment_load_t){is_transposed ? TF_LOAD_TRANSPOSED_MATRICES
                                              : TF_LOAD_MATRICES,
                                matrices, TF_REGISTER_BYTES};
  int64_t run = tf_layout_run(&map, TF_VECTOR_BYTES / bytes);
  // A word that is decoded may serve several fragments.
  int64_t fragment = tf_codegen_decodes(env, input)
                         ? run
                         : tf_codegen_fragment_size(env, plan, input);
  int64_t word_bytes = tf_gcd(tf_gcd(run, fragment) * bytes, TF_REGISTER_BYTES);
  return (tf_fragment_load_t){TF_LOAD_RUNS, run * bytes / word_bytes,
                              word_bytes};
}

/// With 64 banks, lanes that are served together may reach past a panel's row.
/// The next panel may start in the same bank, so the rows become whole lines.
static void widen_panels(tf_shared_layout_t *shared, const tf_digits_t *lanes,
                         int64_t bytes) {
  int64_t together = shared->line_bytes / tf_max(bytes, TF_BANK_BYTES);
  int64_t last = tf_digits_offset(lanes, together - 1).at[TF_COLUMN];
  if (last * shared->element_bytes >= shared->pitch)
    shared->pitch =
        tf_gcd(shared->columns * shared->element_bytes, shared->line_bytes);
}

void tf_codegen_lay_out(const tf_env_t *env, const tf_plan_t *plan,
                        tilefit_operand_t operand, tf_placement_t *placement) {
  if (placement->storage == TF_IN_REGISTERS)
    placement->major = tf_problem_major(&env->problem, operand);
  if (operand == TILEFIT_OPERAND_ACC)
    return;
  tf_shared_layout_t *shared = &placement->shared;
  *shared = tf_shared_layout(
      tf_codegen_stored_extent(env, &plan->tile, operand,
                               tf_minor_dim(operand, placement->major)),
      tf_codegen_stored_extent(env, &plan->tile, operand, placement->major),
      tf_codegen_unit(env, operand).bytes);
  // TMA has only the panels and swizzles of matrices.
  bool decodes = tf_codegen_decodes_any(env),
       is_boxed = decodes && tf_plan_copies_by_tma(plan);
  // A swizzle stays within a row, which has to hold what four lanes load. And
  // with few rows, long ones keep all the threads copying.
  if (decodes && !is_boxed)
    shared->pitch = tf_gcd(
        shared->columns * shared->element_bytes,
        tf_gcd(tf_plan_threads(env, plan) * TF_REGISTER_BYTES, MAX_PITCH));
  shared->line_bytes = tf_target_line_bytes(env->target);
  tf_fragment_load_t load = {.kind = TF_LOAD_MATRICES};
  if (placement->storage == TF_IN_REGISTERS)
    load = tf_codegen_fragment_load(env, plan, operand, placement);
  else
    shared->pitch = tf_max(placement->swizzle_bytes, TF_VECTOR_BYTES);
  tf_layout_t map = tf_codegen_stored_map(env, placement, operand);
  if (load.kind == TF_LOAD_RUNS && !decodes)
    widen_panels(shared, &map.index[TF_LANE], load.words * load.word_bytes);
  if (load.kind == TF_LOAD_RUNS && !is_boxed)
    tf_shared_layout_swizzle_for(shared, &map.index[TF_LANE],
                                 load.words * load.word_bytes);
  else
    tf_shared_layout_swizzle_for_matrices(shared);
  // A conflict costs far less than copying element by element.
  if (decodes && tf_codegen_copy(env) == TF_COPY_ASYNC)
    for (int shift = 0; shift <= TF_MAX_SWIZZLE_SHIFT; ++shift)
      shared->swizzle[shift] &= -(uint32_t)TF_VECTOR_BYTES;
}

tf_placement_t tf_codegen_place(const tf_env_t *env, const tf_plan_t *plan,
                                tilefit_operand_t operand) {
  tf_placement_t placement = tf_codegen_decodes_any(env)
                                 ? tf_codegen_place_decoding(env, plan, operand)
                                 : tf_place(env, plan, operand);
  tf_codegen_lay_out(env, plan, operand, &placement);
  return placement;
}
