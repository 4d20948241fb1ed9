//===- BlockLayout.c - Where a whole block's elements live ----------------===//

#include "API/BlockLayout.h"

#include "API/Verdict.h"
#include "Target/Banks.h"
#include "Tile/Rearrange.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_ELEMENTS = 1 << 20 };

static void count_access(const tf_env_t *env, const tf_shared_input_t *input,
                         const tf_shared_access_t *access,
                         tf_counted_access_t *out_counted) {
  const tf_arch_t *arch = env->target->arch;
  const tf_shared_layout_t *shared = &input->placement.shared;
  bool is_store = access->kind == TF_ACCESS_STORE;
  tf_text_t name = TF_TEXT_IN(out_counted->instruction);
  if (is_store && input->copy == TF_COPY_ASYNC &&
      access->bytes >= TF_BANK_BYTES)
    tf_text_add(&name, "cp.async");
  else
    tf_arch_spell_access(arch, access, tf_shared_element_bits(shared), &name);
  out_counted->access = *access;
  out_counted->groups = tf_arch_lane_groups(arch, access);
  tf_conflicts_t found =
      tf_count_conflicts(access, shared, &out_counted->groups, INT64_MAX);
  out_counted->worst = found.worst;
  out_counted->totals =
      (tilefit_access_t){.instruction = out_counted->instruction,
                         .is_store = is_store,
                         .is_exact = !out_counted->groups.is_assumed,
                         .bytes = access->bytes,
                         .count = found.instructions,
                         .passes = found.passes,
                         .conflicts = found.conflicts,
                         .ways = found.ways};
}

/// Sets all that follows from the input's layout.
static void analyze(const tf_env_t *env, tf_input_layout_t *input) {
  tf_text_t swizzle = TF_TEXT_IN(input->better_swizzle),
            padding = TF_TEXT_IN(input->better_padding);
  tf_shared_access_t accesses[TF_MAX_ACCESSES];
  input->access_count =
      input->shared.absence || !env->target->arch->shared_memory_banks
          ? 0
          : tf_shared_input_accesses(env, &input->shared, accesses);
  int64_t conflicts = 0;
  for (int i = 0; i < input->access_count; ++i) {
    count_access(env, &input->shared, &accesses[i], &input->accesses[i]);
    conflicts += input->accesses[i].totals.conflicts;
  }
  if (!conflicts)
    return;
  tf_shared_input_t better = input->shared;
  if (tf_find_swizzle(env, &better))
    tf_spell_swizzle_flag(&better, &swizzle);
  if (tf_find_padding(env, &better))
    tf_spell_padding(&better.placement.shared, &padding);
}

static tilefit_status_t check_size(const tf_tile_t *tile,
                                   tilefit_error_t *out_error) {
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand) {
    int64_t elements = (int64_t)tile->block[tf_dim_of(operand, TF_ROW)] *
                       tile->block[tf_dim_of(operand, TF_COLUMN)];
    if (elements > MAX_ELEMENTS)
      return TF_UNSUPPORTED(out_error,
                            "%s has %" PRId64 " elements, and %d can be shown",
                            tf_operand_name(operand), elements, MAX_ELEMENTS);
  }
  return TILEFIT_OK;
}

tilefit_status_t tf_block_layout_init(const tf_env_t *env,
                                      const tf_plan_t *plan, int32_t product,
                                      tf_block_layout_t *out_layout,
                                      tilefit_error_t *out_error) {
  if (product != 1 && (product != 2 || env->problem.op != TF_ATTENTION))
    return TF_INVALID(out_error, "product may be 1, or 2 for attention, not %d",
                      product);
  if (!(product == 1 ? plan->instruction : plan->chained.instruction).form)
    return TF_NOT_FOUND(out_error,
                        "a tile without a matrix instruction has no layout");
  *out_layout = (tf_block_layout_t){
      .kernel_env = *env, .env = *env, .kernel = *plan, .plan = *plan};
  if (product == 2)
    tf_plan_view_chained(env, plan, &out_layout->env, &out_layout->plan);
  TF_TRY(check_size(&out_layout->plan.tile, out_error));
  out_layout->accumulator = env->backend->place(
      &out_layout->env, &out_layout->plan, TILEFIT_OPERAND_ACC);
  TF_FOR_EACH_INPUT (operand) {
    tf_input_layout_t *input = &out_layout->inputs[operand];
    input->shared = tf_plan_shared_input(env, plan, product, operand);
    analyze(&out_layout->env, input);
  }
  return TILEFIT_OK;
}

void tf_block_layout_describe(const tf_block_layout_t *layout,
                              tf_text_t *text) {
  const tf_tile_t *tile = &layout->plan.tile;
  tf_text_add(text, "%dx%dx%d on %s under %s: %dx%d warps of ",
              tile->block[TF_M], tile->block[TF_N], tile->block[TF_K],
              layout->env.arch_name, layout->env.backend->name,
              tile->warps[TF_M], tile->warps[TF_N]);
  tf_instruction_t issued = tf_tile_orient(tile, layout->plan.instruction);
  tf_instruction_spell(&issued, text);
}

tilefit_position_t tf_block_layout_shape(const tf_block_layout_t *layout,
                                         tilefit_operand_t operand) {
  int64_t extents[2];
  TF_FOR_EACH_AXIS (axis)
    extents[axis] = tf_plan_operand_extent(&layout->env, &layout->plan, operand,
                                           tf_dim_of(operand, (tf_axis_t)axis));
  return (tilefit_position_t){extents[TF_ROW], extents[TF_COLUMN], 1};
}

int32_t tf_block_layout_register_bits(const tf_block_layout_t *layout,
                                      tilefit_operand_t operand) {
  const tf_instruction_t *instruction = &layout->plan.instruction;
  return (int32_t)tf_max(tf_instruction_bits(instruction, operand),
                         operand == TILEFIT_OPERAND_ACC
                             ? instruction->form->family->min_accumulator_bits
                             : 0);
}

const char *tf_whereabouts(tf_storage_t storage) {
  static const char *const phrases[] = {
      [TF_IN_REGISTERS] = "in registers",
      [TF_IN_OPAQUE_REGISTERS] =
          "in registers, in an order that is not documented",
      [TF_IN_SHARED_MEMORY] = "read from shared memory",
      [TF_IN_TENSOR_MEMORY] = "in tensor memory"};
  return phrases[storage];
}

const char *tf_shared_operand_name(tilefit_operand_t input) {
  return input == TILEFIT_OPERAND_A ? "a-shared" : "b-shared";
}

tilefit_status_t
tilefit_block_layout_create(const tilefit_verdict_t *verdict, int32_t product,
                            tilefit_block_layout_t **out_layout,
                            tilefit_error_t *out_error) {
  TF_REQUIRE(verdict, out_error);
  TF_REQUIRE(out_layout, out_error);
  if (!verdict->is_valid)
    return TF_INVALID(out_error, "an invalid tile has no layout");
  tf_block_layout_t *layout = malloc(sizeof *layout);
  if (!layout)
    return TF_NO_MEMORY(out_error);
  tilefit_status_t status = tf_block_layout_init(&verdict->env, &verdict->plan,
                                                 product, layout, out_error);
  if (status == TILEFIT_OK)
    *out_layout = layout;
  else
    free(layout);
  return status;
}

void tilefit_block_layout_destroy(tilefit_block_layout_t *layout) {
  free(layout);
}

static bool is_input(tilefit_operand_t operand) {
  return (unsigned)operand < TF_INPUT_COUNT;
}

tilefit_status_t tilefit_block_layout_rearrange(tilefit_block_layout_t *layout,
                                                tilefit_operand_t input,
                                                const char *swizzle,
                                                const char *padding,
                                                tilefit_error_t *out_error) {
  TF_REQUIRE(layout, out_error);
  if (!is_input(input))
    return TF_INVALID(out_error, "only A and B have a swizzle or a padding");
  if (!swizzle && !padding)
    return TILEFIT_OK;
  tf_input_layout_t *own = &layout->inputs[input];
  TF_TRY(
      tf_error_prefix(own->shared.placement.shared.rows
                          ? tf_rearrange(&layout->env, swizzle, padding,
                                         &own->shared, out_error)
                          : TF_NOT_FOUND(out_error, "%s", own->shared.absence),
                      tf_shared_operand_name(input), out_error));
  analyze(&layout->env, own);
  return TILEFIT_OK;
}

int64_t tilefit_block_layout_address(const tilefit_block_layout_t *layout,
                                     tilefit_operand_t input, int64_t row,
                                     int64_t column) {
  if (!is_input(input) || layout->inputs[input].shared.absence)
    return -1;
  tilefit_position_t shape = tf_block_layout_shape(layout, input);
  if (row < 0 || row >= shape.row || column < 0 || column >= shape.column)
    return -1;
  return tf_shared_input_address(&layout->inputs[input].shared, row, column);
}

const tilefit_access_t *
tilefit_block_layout_access(const tilefit_block_layout_t *layout,
                            tilefit_operand_t input, size_t index) {
  return is_input(input) && index < (size_t)layout->inputs[input].access_count
             ? &layout->inputs[input].accesses[index].totals
             : NULL;
}
