//===- Resources.c - Holding a plan against the target's limits -----------===//

#include "Tile/Resources.h"

#include "Tile/Backend.h"

#include <inttypes.h>

/// The bits of one element of an input in its stage.
static int64_t staged_bits(const tf_env_t *env, const tf_plan_t *plan,
                           tilefit_operand_t input) {
  return plan->instruction.form &&
                 plan->storage[input] == TF_IN_SHARED_MEMORY &&
                 !tf_env_decodes(env, input)
             ? tf_instruction_bits(&plan->instruction, input)
             : tf_type_bits(env->problem.operands[input].type);
}

/// The scales and zero points that no instruction takes. Those that serve all
/// of K are loaded once, and need no stage.
static TF_COLD int64_t applied_scale_bytes(const tf_env_t *env,
                                           const tf_tile_t *tile) {
  const tf_problem_t *problem = &env->problem;
  if (!problem->scale_block || (env->scaling == TF_SCALED_ON_DECODE &&
                                env->backend->keeps_scales_in_registers))
    return 0;
  int64_t bytes = 0;
  TF_FOR_EACH_INPUT (input) {
    tf_type_t type =
        problem->scale_type ? problem->scale_type : env->computed[input];
    if (env->scaling == TF_SCALED_ON_SUM || tf_env_decodes(env, input))
      bytes += tile->block[tf_outer_dim(input)] * tf_bytes(tf_type_bits(type)) *
               (1 + problem->operands[input].has_zero_point);
  }
  return bytes * tf_ceil_div(tile->block[TF_K], problem->scale_block);
}

tf_stage_t tf_plan_stage(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_form_t *form = plan->instruction.form;
  int64_t m = plan->tile.block[TF_M], n = plan->tile.block[TF_N],
          k = plan->tile.block[TF_K];
  // Each block of a pair holds half of B.
  int64_t ctas = form ? tf_form_ctas(form) : 1;
  int64_t b_bits = staged_bits(env, plan, TILEFIT_OPERAND_B);
  int64_t b = tf_bytes(tf_ceil_div(n, ctas) * k * b_bits);
  if (env->problem.op == TF_ATTENTION) {
    int64_t columns = plan->chained.instruction.form
                          ? plan->chained.n
                          : tf_value_dim(env, &plan->tile);
    return (tf_stage_t){.a = b,
                        .b = tf_bytes(n * tf_ceil_div(columns, ctas) * b_bits)};
  }
  int64_t kept = m * tf_problem_kept(&env->problem, TILEFIT_OPERAND_A, k);
  tf_stage_t stage = {
      .a = tf_bytes(kept * staged_bits(env, plan, TILEFIT_OPERAND_A)), .b = b};
  if (env->problem.is_sparse)
    stage.metadata = tf_bytes(kept * TF_SPARSE_INDEX_BITS);
  // Every scale that an instruction takes is a byte.
  if (form && form->scale_block)
    stage.scales = (m + n) * tf_ceil_div(k, form->scale_block);
  else if (env->scaling != TF_SCALED_BY_INSTRUCTION)
    stage.scales = applied_scale_bytes(env, &plan->tile);
  return stage;
}

void tf_plan_add_decoded(const tf_env_t *env, tf_plan_t *plan) {
  const int32_t *block = plan->tile.block;
  TF_FOR_EACH_INPUT (input)
    if (tf_env_decodes(env, input) &&
        plan->storage[input] == TF_IN_SHARED_MEMORY)
      tf_plan_add_shared(
          plan, input == TILEFIT_OPERAND_A ? "decoded A" : "decoded B", 0,
          tf_bytes((int64_t)block[tf_outer_dim(input)] * block[TF_K] *
                   tf_type_bits(env->computed[input])));
}

// PTX ISA, "Data Path Layout Organization" and "Block Scaling".
void tf_plan_add_accumulator(tf_plan_t *plan, int32_t folds) {
  enum { LANES = TF_TENSOR_MEMORY_LANES, SCALE_COLUMNS = 4 };
  const tf_form_t *form = plan->instruction.form;
  int64_t m = plan->tile.block[TF_M], n = plan->tile.block[TF_N];
  // These spread fewer than 128 rows over all lanes; the others leave lanes
  // idle.
  bool fills_lanes = tf_form_has(form, TF_TWO_CTAS | TF_WEIGHT_STATIONARY);
  int64_t rows = fills_lanes ? m : tf_round_up(m, LANES) / folds;
  bool is_chained = plan->chained.instruction.form != NULL;
  tf_plan_add_tensor(plan, is_chained ? "scores" : "accumulator",
                     tf_ceil_div(rows * n, LANES));
  if (is_chained)
    tf_plan_add_tensor(plan, "output",
                       tf_ceil_div(rows * plan->chained.n, LANES));
  if (form->scale_block)
    tf_plan_add_tensor(plan, "scales",
                       SCALE_COLUMNS *
                           (tf_ceil_div(m, LANES) + tf_ceil_div(n, LANES)));
}

/// Adds what the buffers of one phase are: "3 stages x (A 64 + B 32) + C 16".
static TF_COLD void describe_usage(const tf_env_t *env, const tf_plan_t *plan,
                                   tf_storage_t space, int phase,
                                   tf_text_t *text) {
  const tf_buffer_t *terms[TF_MAX_BUFFERS];
  int count = 0, staged = 0;
  TF_FOR_EACH_BUFFER (buffer, plan)
    if (buffer->space == space && (buffer->live & phase))
      terms[count++] = buffer;
  // Leading buffers with the same number of stages share one factor.
  while (staged < count && terms[0]->stages &&
         terms[staged]->stages == terms[0]->stages)
    ++staged;
  if (staged > 1)
    tf_text_add(text, "%d %s%s x (", terms[0]->stages,
                env->backend->stage_name ? env->backend->stage_name : "stage",
                terms[0]->stages > 1 ? "s" : "");
  else
    staged = 0;
  for (int i = 0; i < count; ++i) {
    tf_text_add(text, "%s", i ? " + " : "");
    if (i >= staged && terms[i]->stages > 1)
      tf_text_add(text, "%d x ", terms[i]->stages);
    tf_text_add(text, "%s%s %" PRId64 "%s",
                terms[i]->live == TF_EPILOGUE   ? "the epilogue's "
                : terms[i]->live == TF_PROLOGUE ? "the prologue's "
                                                : "",
                terms[i]->name, terms[i]->size, i + 1 == staged ? ")" : "");
  }
  int64_t extra = space == TF_IN_SHARED_MEMORY ? env->extra_shared_memory
                                               : env->extra_tensor_memory;
  if (extra)
    tf_text_add(text, "%sextra %" PRId64, count ? " + " : "", extra);
}

void tf_check_shared_memory_within(const tf_env_t *env, tf_plan_t *plan,
                                   int64_t limit, const char *owner,
                                   tf_report_t *report) {
  static const int phases[] = {TF_MAIN_LOOP, TF_EPILOGUE, TF_PROLOGUE};
  int fullest = TF_MAIN_LOOP;
  int64_t most = 0;
  for (size_t i = 0; i < TF_COUNT_OF(phases); ++i) {
    int64_t bytes = tf_plan_usage(plan, TF_IN_SHARED_MEMORY, phases[i]);
    fullest = bytes > most ? phases[i] : fullest;
    most = tf_max(most, bytes);
  }
  plan->shared_memory = most + env->extra_shared_memory;
  if (!limit || plan->shared_memory <= limit)
    return;
  char buffer[TF_LONG_TEXT];
  tf_text_t sum = TF_TEXT_IN(buffer);
  if (tf_report_wants_text(report)) {
    describe_usage(env, plan, TF_IN_SHARED_MEMORY, fullest, &sum);
  }
  tf_report_error(report, TF_RULE_SHARED_MEMORY,
                  "needs %" PRId64 " bytes = %s; a block may use %" PRId64 "%s",
                  plan->shared_memory, sum.data, limit, owner);
}

void tf_check_tensor_memory(const tf_env_t *env, const tf_plan_t *plan,
                            tf_report_t *report) {
  int64_t columns = tf_plan_tensor_memory(env, plan);
  int32_t limit = env->target->arch->tensor_memory_columns;
  if (columns <= limit)
    return;
  tf_text_t sum = TF_TEXT(TF_SHORT_TEXT);
  if (tf_report_wants_text(report))
    describe_usage(env, plan, TF_IN_TENSOR_MEMORY, TF_MAIN_LOOP, &sum);
  tf_report_error(report, TF_RULE_TENSOR_MEMORY,
                  "needs %" PRId64 " columns = %s; there are %d", columns,
                  sum.data, limit);
}

void tf_check_threads(const tf_env_t *env, const tf_plan_t *plan,
                      tf_report_t *report) {
  int32_t size = tf_plan_warp_size(env, plan);
  if (plan->tile.warp_size && plan->tile.warp_size != size) {
    tf_text_t sizes = TF_TEXT(TF_SHORT_TEXT);
    tf_target_describe_warp_sizes(env->target, &sizes);
    tf_report_error(report, TF_RULE_WARPS, "a warp of %s has %s lanes, not %d",
                    env->arch_name, sizes.data, plan->tile.warp_size);
  }
  int64_t limit = env->target->limits.max_threads_per_block;
  int64_t own = tf_plan_threads(env, plan),
          added = (int64_t)plan->producer_warps * size;
  if (!limit || own + added <= limit)
    return;
  tf_text_t sum = TF_TEXT(TF_SHORT_TEXT);
  if (added)
    tf_text_add(&sum, "%" PRId64 " + %" PRId64 " that only load", own, added);
  else if (tf_report_wants_text(report))
    tf_text_add(&sum, "%" PRId64 " warps x %d", tf_plan_warps(plan), size);
  tf_report_error(report, TF_RULE_THREADS,
                  "needs %" PRId64 " threads = %s; a block may have %" PRId64,
                  own + added, sum.data, limit);
}
