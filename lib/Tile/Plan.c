//===- Plan.c - A whole kernel, described once ----------------------------===//

#include "Tile/Plan.h"

static bool is_requested(const tf_env_t *env, const tf_form_t *form,
                         const tf_tile_t *request) {
  const int32_t *shape = request->instr;
  if (request->cta_group && request->cta_group != tf_form_ctas(form))
    return false;
  if (shape[TF_M] &&
      !tf_form_takes_shape(form, shape[TF_M], shape[TF_N], shape[TF_K]))
    return false;
  if (!request->instruction[0])
    return true;
  tf_string_t name = tf_string(request->instruction);
  int32_t n = shape[TF_N] ? shape[TF_N] : tf_name_n(name);
  tf_instruction_t instruction = {form,
                                  form->m,
                                  tf_form_takes_n(form, n) ? n : form->n,
                                  form->k,
                                  env->computed[TILEFIT_OPERAND_A],
                                  env->computed[TILEFIT_OPERAND_B]};
  instruction = tf_tile_orient(request, instruction);
  // A backend may list a form of tf32 for a problem of f32.
  if (instruction.a == TF_F32 && tf_type_in(TF_TF32, form->inputs))
    instruction.a = instruction.b = TF_TF32;
  return tf_instruction_is_named(&instruction, name);
}

void tf_plan_begin(const tf_env_t *env, const tf_tile_t *request,
                   tf_plan_t *out_plan) {
  tf_form_set_t single = 0, paired = 0;
  for (tf_form_set_t rest = tf_env_forms_for_types(env, request); rest;
       rest &= rest - 1) {
    const tf_form_t *form = tf_env_best_form(env, rest);
    if (is_requested(env, form, request))
      *(tf_form_ctas(form) == 1 ? &single : &paired) |= rest & -rest;
  }
  if (request != &out_plan->tile)
    out_plan->tile = *request;
  // A pair of blocks changes what `block` means, so it has to be asked for.
  out_plan->forms = single ? single : paired;
  tf_plan_use(out_plan, (tf_instruction_t){0});
  out_plan->thread_extents[TF_M] = out_plan->thread_extents[TF_N] = 0;
  out_plan->slices = out_plan->producer_warps = out_plan->buffer_count = 0;
  out_plan->shared_memory = out_plan->max_registers = 0;
  out_plan->chained = (tf_chained_t){0};
  out_plan->is_estimate = out_plan->has_second_sum = false;
}

void tf_plan_finish(const tf_env_t *env, tf_plan_t *plan) {
  const tf_instruction_t *instruction = &plan->instruction;
  const tf_form_t *form = instruction->form;
  const tf_limits_t *limits = &env->target->limits;
  tf_tile_t *tile = &plan->tile;
  // A gpu.module may have made the choice, which the tile should still show.
  const tf_limits_t *chip = env->target->arch->limits;
  if (!tile->warp_size && (limits->max_warp_size > limits->min_warp_size ||
                           chip->max_warp_size > chip->min_warp_size))
    tile->warp_size = (int32_t)limits->warp_size;
  if (!form)
    return;
  if (!tile->instr[TF_M]) {
    tile->instr[TF_M] = instruction->m;
    tile->instr[TF_N] = instruction->n;
    tile->instr[TF_K] = instruction->k;
  }
  if (!tile->instruction[0]) {
    tf_text_t name = TF_TEXT_IN(tile->instruction);
    tf_instruction_t issued = tf_tile_orient(tile, *instruction);
    tf_instruction_spell(&issued, &name);
  }
  if (!tile->acc_type)
    tile->acc_type = form->acc;
  if (form->scale_block || env->scaling != TF_SCALED_BY_INSTRUCTION) {
    tile->scale_type = tf_env_scale_type(env, form);
    tile->scale_block = tf_env_scale_block(env, form);
  }
  if (!tile->cta_group && form->family->accumulator == TF_IN_TENSOR_MEMORY)
    tile->cta_group = tf_form_ctas(form);
}

void tf_plan_view_chained(const tf_env_t *env, const tf_plan_t *plan,
                          tf_env_t *out_env, tf_plan_t *out_plan) {
  const tf_chained_t *chained = &plan->chained;
  const tf_tile_t *tile = &plan->tile;
  *out_env = *env;
  tf_problem_t *problem = &out_env->problem;
  problem->op = TF_GEMM;
  problem->size[TF_K] = problem->size[TF_N];
  problem->size[TF_N] = chained->n;
  problem->a.is_column_major = problem->b.is_column_major = false;
  const int32_t *warps = chained->warps[TF_M] ? chained->warps : tile->warps;
  *out_plan = (tf_plan_t){
      .tile = {.block = {tile->block[TF_M], chained->n, tile->block[TF_N]},
               .warps = {warps[TF_M], warps[TF_N]},
               .transposed = tile->transposed,
               .tiles_per_warp = {tile->tiles_per_warp[TF_M], 1},
               .k_width = chained->k_width,
               .warp_size = tile->warp_size}};
  tf_plan_use(out_plan, chained->instruction);
  out_plan->storage[TILEFIT_OPERAND_A] = chained->a_storage;
}
