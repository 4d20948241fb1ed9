//===- RegisterRule.c - Findings about registers --------------------------===//

#include "Tile/RegisterRule.h"

#include "Tile/Backend.h"
#include "Tile/Geometry.h"

#include <inttypes.h>

static TF_COLD void describe_count(const tf_env_t *env, const tf_plan_t *plan,
                                   const tf_register_count_t *count,
                                   tf_text_t *text) {
  tf_text_add(text, "needs %" PRId64 " registers = accumulators %" PRId64,
              count->needed, count->accumulators);
  if (count->fragments)
    tf_text_add(text, " + fragments %" PRId64, count->fragments);
  if (count->staging)
    tf_text_add(text, " + staging %" PRId64, count->staging);
  tf_text_add(text,
              " + addresses %" PRId64 "; each of %" PRId64
              " threads may have %" PRId64,
              count->addresses, tf_plan_threads(env, plan), count->budget);
}

void tf_warn_of_spills(const tf_env_t *env, tf_plan_t *plan,
                       tf_report_t *report) {
  if (report->ignores_warnings)
    return;
  tf_plan_schedule(env, plan);
  tf_register_count_t count = tf_plan_registers(env, plan);
  if (!count.budget || count.needed <= count.budget)
    return;
  char buffer[TF_LONG_TEXT];
  tf_text_t sum = TF_TEXT_IN(buffer);
  if (tf_report_wants_text(report))
    describe_count(env, plan, &count, &sum);
  tf_report_warning(report, TF_RULE_REGISTERS, "spills: %s", sum.data);
}

void tf_check_registers(const tf_env_t *env, tf_plan_t *plan,
                        tf_report_t *report) {
  const tf_instruction_t *instruction = &plan->instruction;
  int32_t lanes = tf_plan_warp_size(env, plan);
  int64_t budget = tf_plan_register_budget(env, plan);
  if (!instruction->form || !tf_form_divides_by_warps(instruction->form)) {
    tf_warn_of_spills(env, plan, report);
    return;
  }
  if (!budget)
    return;
  int64_t acc =
      tf_instruction_registers(instruction, TILEFIT_OPERAND_ACC, lanes);
  int64_t rest = instruction->form->family->register_overhead +
                 tf_plan_fragment_registers(plan, lanes);
  if (acc + rest <= budget)
    tf_warn_of_spills(env, plan, report);
  else
    tf_report_error(report, TF_RULE_REGISTERS,
                    "one instruction needs %" PRId64
                    " registers = accumulator %" PRId64 " + %" PRId64
                    "; each of %" PRId64 " threads may have %" PRId64,
                    acc + rest, acc, rest, tf_plan_threads(env, plan), budget);
}

tilefit_status_t tf_require_registers(const tf_env_t *env,
                                      const tf_plan_t *plan,
                                      tilefit_error_t *out_error) {
  enum { MOST_BUDGETS = 3 };
  tf_register_count_t count = tf_plan_registers(env, plan);
  if (!count.budget || count.needed <= MOST_BUDGETS * count.budget)
    return TILEFIT_OK;
  tf_text_t sum = TF_TEXT(TF_LONG_TEXT);
  describe_count(env, plan, &count, &sum);
  return TF_UNSUPPORTED(out_error,
                        "the tile %s, and there is no kernel for more than %d "
                        "times that",
                        sum.data, MOST_BUDGETS);
}
