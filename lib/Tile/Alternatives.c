//===- Alternatives.c - What a target has instead -------------------------===//

#include "Tile/Alternatives.h"

void tf_describe_shapes(const tf_env_t *env, tf_form_set_t forms,
                        tf_text_t *text) {
  tf_text_t list = TF_TEXT(TF_LONG_TEXT);
  for (; forms; forms &= forms - 1) {
    const tf_form_t *form = tf_env_best_form(env, forms);
    tf_text_t item = TF_TEXT(TF_SHORT_TEXT);
    tf_text_add(&item, "%s ", form->family->kind);
    tf_form_describe_shape(form, &item);
    if (tf_form_blocks(form) > 1)
      tf_text_add(&item, " (%d blocks)", form->blocks);
    if (tf_form_ctas(form) > 1)
      tf_text_add(&item, " with cta_group 2");
    if (!tf_form_is_native(form, &env->catalog))
      tf_text_add(&item, " (emulated)");
    tf_text_add_once(&list, item.data);
  }
  tf_text_write(text, list.data, list.length);
}

/// The narrowest types that hold A and B and that the target multiplies.
static void describe_wider_inputs(const tf_env_t *env, tf_text_t *text) {
  tf_instruction_t best = {0};
  int64_t best_cost = INT64_MAX;
  TF_FOR_EACH_FORM (form, &env->catalog)
    TF_FOR_EACH_TYPE (a, form->inputs)
      TF_FOR_EACH_TYPE (b, form->inputs) {
        int64_t cost = 2 * (int64_t)(tf_type_bits(a) + tf_type_bits(b)) +
                       (form->acc != env->problem.acc);
        if (cost < best_cost && tf_env_suits_sparsity(env, form) &&
            !tf_form_has(form, TF_XOR) && tf_form_takes_types(form, a, b) &&
            tf_type_holds(a, env->computed[TILEFIT_OPERAND_A]) &&
            tf_type_holds(b, env->computed[TILEFIT_OPERAND_B])) {
          best = (tf_instruction_t){.form = form, .a = a, .b = b};
          best_cost = cost;
        }
      }
  if (best.form)
    tf_text_add(text, "; the narrowest that holds them is %s x %s -> %s%s",
                tf_type_name(best.a), tf_type_name(best.b),
                tf_type_name(best.form->acc),
                tf_form_is_native(best.form, &env->catalog) ? ""
                                                            : " (emulated)");
}

static void describe_inputs(const tf_env_t *env, tf_text_t *text) {
  tf_type_set_t inputs = 0;
  TF_FOR_EACH_FORM (form, &env->catalog)
    if (tf_env_suits_sparsity(env, form))
      inputs |= form->inputs;
  if (!inputs) {
    tf_text_add(text, ", nor for any other types");
    return;
  }
  tf_text_t list = TF_TEXT(TF_LONG_TEXT);
  TF_FOR_EACH_TYPE (type, inputs)
    tf_text_add_item(&list, "%s", tf_type_name(type));
  tf_text_add(text, "; %sit multiplies %s",
              env->problem.is_sparse ? "with a 2:4 A " : "", list.data);
  describe_wider_inputs(env, text);
}

static void describe_outcome(tf_type_t acc, tf_type_t scale_type,
                             int32_t scale_block, tf_text_t *text) {
  tf_text_add(text, "%s", tf_type_name(acc));
  if (scale_type || scale_block)
    tf_text_add(text, " with %s%sscales",
                scale_type ? tf_type_name(scale_type) : "",
                scale_type ? " " : "");
  if (scale_block)
    tf_text_add(text, " per %d", scale_block);
}

/// Names NVIDIA's `a` target, or Intel's compute one, if that is all it takes.
static void describe_fullest_arch(const tf_env_t *env, const tf_tile_t *request,
                                  tf_text_t *text) {
  const tf_arch_t *fullest =
      tf_arch_for_compute(tf_arch_fullest(env->target->arch));
  if (fullest == env->target->arch)
    return;
  tf_target_t target = tf_target_of_arch(fullest);
  tf_env_t other = *env;
  other.target = &target;
  tf_env_prepare(&other);
  tf_plan_t plan;
  tf_plan_begin(&other, request, &plan);
  if (plan.forms)
    tf_text_add(text, "; %s has it", fullest->name);
}

void tf_describe_other_types(const tf_env_t *env, const tf_tile_t *request,
                             tf_text_t *text) {
  const tf_problem_t *problem = &env->problem;
  if (tf_catalog_is_empty(&env->catalog)) {
    tf_target_describe_empty_catalog(env->target, text);
    return;
  }
  tf_text_add(text, "%s has no instruction for %s%s x %s -> ", env->arch_name,
              problem->is_sparse ? "2:4 sparse " : "",
              tf_type_name(env->computed[TILEFIT_OPERAND_A]),
              tf_type_name(env->computed[TILEFIT_OPERAND_B]));
  describe_outcome(
      request->acc_type ? request->acc_type : problem->acc,
      request->scale_type ? request->scale_type : problem->scale_type,
      request->scale_block ? request->scale_block : problem->scale_block, text);
  tf_text_t outcomes = TF_TEXT(TF_LONG_TEXT);
  TF_FOR_EACH_FORM (form, &env->catalog) {
    if (!tf_env_suits_sparsity(env, form) ||
        !tf_form_takes_types(form, env->computed[TILEFIT_OPERAND_A],
                             env->computed[TILEFIT_OPERAND_B]))
      continue;
    tf_text_t outcome = TF_TEXT(TF_SHORT_TEXT);
    describe_outcome(form->acc, form->scale_type, form->scale_block, &outcome);
    tf_text_add_once(&outcomes, outcome.data);
  }
  if (outcomes.length > 0)
    tf_text_add(text, "; these inputs accumulate in %s", outcomes.data);
  else
    describe_inputs(env, text);
  describe_fullest_arch(env, request, text);
}

static void describe_other_instructions(const tf_env_t *env,
                                        const tf_tile_t *request,
                                        tf_form_set_t forms, tf_text_t *text) {
  tf_text_add(text, "%s has no ", env->arch_name);
  if (request->instr[TF_M])
    tf_text_add(text, "%dx%dx%d ", request->instr[TF_M], request->instr[TF_N],
                request->instr[TF_K]);
  tf_text_add(text, "instruction ");
  if (request->instruction[0])
    tf_text_add(text, "'%s' ", request->instruction);
  if (request->cta_group)
    tf_text_add(text, "with cta_group %d ", request->cta_group);
  tf_text_add(text, "for %s%s x %s -> %s, only ",
              env->problem.is_sparse ? "2:4 sparse " : "",
              tf_type_name(env->computed[TILEFIT_OPERAND_A]),
              tf_type_name(env->computed[TILEFIT_OPERAND_B]),
              tf_type_name(tf_env_best_form(env, forms)->acc));
  tf_describe_shapes(env, forms, text);
  describe_fullest_arch(env, request, text);
}

/// Says so if the request's own accumulator or scales are what is wrong.
static bool describe_contradiction(const tf_env_t *env,
                                   const tf_tile_t *request, tf_text_t *text) {
  const tf_problem_t *problem = &env->problem;
  tf_type_t acc = request->acc_type;
  if (acc && !tf_problem_takes_acc(problem, acc))
    tf_text_add(text, "acc_type is %s, but the product accumulates in %s",
                tf_type_name(acc), tf_type_name(problem->acc));
  else if (request->scale_type && problem->scale_type &&
           request->scale_type != problem->scale_type)
    tf_text_add(text, "scale_type is %s, but the scales are %s",
                tf_type_name(request->scale_type),
                tf_type_name(problem->scale_type));
  else if (request->scale_block && problem->scale_block &&
           request->scale_block != problem->scale_block)
    tf_text_add(text, "scale_block is %d, but each scale serves %d elements",
                request->scale_block, problem->scale_block);
  return text->length > 0;
}

tf_rule_t tf_rule_without_instruction(const tf_env_t *env,
                                      const tf_tile_t *request) {
  if (tf_catalog_is_empty(&env->catalog))
    return TF_RULE_TARGET;
  return tf_env_forms_for_types(env, request) ? TF_RULE_INSTRUCTION
                                              : TF_RULE_TYPES;
}

void tf_report_no_instruction(const tf_env_t *env, const tf_tile_t *request,
                              tf_report_t *report) {
  tf_form_set_t forms = tf_env_forms_for_types(env, request);
  char buffer[TF_LONG_TEXT];
  tf_text_t text = TF_TEXT_IN(buffer);
  if (tf_report_wants_text(report)) {
    if (forms)
      describe_other_instructions(env, request, forms, &text);
    else if (!describe_contradiction(env, request, &text))
      tf_describe_other_types(env, request, &text);
  }
  tf_report_error(report, tf_rule_without_instruction(env, request), "%s",
                  text.data);
}
