//===- Generic.c - The hardware's rules alone -----------------------------===//

#include "Backend/Generic/Generic.h"

#include "Backend/Backends.h"
#include "Support/Math.h"
#include "Tile/Alternatives.h"
#include "Tile/Attention.h"
#include "Tile/Geometry.h"
#include "Tile/Rearrange.h"
#include "Tile/Rules.h"

static void add_buffers(const tf_env_t *env, tf_plan_t *plan, int64_t stages) {
  plan->buffer_count = 0;
  if (env->problem.op == TF_ATTENTION) {
    tf_plan_add_attention_buffers(env, plan, stages);
    return;
  }
  tf_plan_add_stages(plan, stages, tf_plan_stage(env, plan));
  tf_plan_add_decoded(env, plan);
}

void tf_check_hardware(const tf_env_t *env, tf_plan_t *plan, int64_t buffers,
                       tf_report_t *report) {
  if (env->problem.op == TF_ATTENTION)
    tf_check_head_dim(env, plan, report);
  if (plan->instruction.form) {
    tf_check_instruction(env, plan, report);
    tf_check_warps(plan, report);
    tf_check_division(env, plan, report);
    tf_check_scales(env, plan, report);
    if (env->problem.op == TF_ATTENTION)
      tf_plan_chain(env, plan, report);
  }
  add_buffers(env, plan, buffers);
  if (plan->instruction.form) {
    // Too many threads leave too few registers, which is no news.
    if (tf_plan_threads(env, plan) <= env->target->limits.max_threads_per_block)
      tf_check_registers(env, plan, report);
    if (plan->storage[TILEFIT_OPERAND_ACC] == TF_IN_TENSOR_MEMORY) {
      tf_plan_add_accumulator(plan, 1);
      tf_check_tensor_memory(env, plan, report);
    }
  }
  tf_check_threads(env, plan, report);
  tf_check_shared_memory(env, plan, report);
  tf_check_cluster(env, plan, report);
}

/// Enough stages to hide a load, if they fit and the loop is long enough to
/// fill them.
static int32_t choose_stages(const tf_env_t *env, tf_plan_t *plan,
                             tf_copy_t copy) {
  int64_t stages = tf_copy_limit_depth(copy, 3);
  int64_t room = tf_env_shared_memory_room(env);
  add_buffers(env, plan, stages);
  TF_FOR_EACH_BUFFER (buffer, plan)
    room -= buffer->stages ? 0 : buffer->size;
  stages = tf_min(stages, room / tf_stage_bytes(tf_plan_stage(env, plan)));
  tf_dim_t dim = tf_problem_loop_dim(&env->problem);
  if (env->problem.size[dim] != TF_DYNAMIC)
    stages = tf_min(stages,
                    tf_ceil_div(env->problem.size[dim], plan->tile.block[dim]));
  return (int32_t)tf_max(stages, 1);
}

/// The largest legal m that divides the block, or the smallest if none does.
static int32_t choose_m(const tf_form_t *form, const tf_tile_t *tile) {
  int32_t m = form->m;
  while (tf_form_takes_m(form, m / 2) &&
         tile->block[TF_M] % (m / tf_form_ctas(form)))
    m /= 2;
  return m;
}

/// The largest legal n below `bound` that divides a warp's share, or 0.
static int32_t next_n(const tf_plan_t *plan, int32_t bound) {
  const tf_form_t *form = plan->instruction.form;
  int64_t share = plan->tile.block[TF_N];
  if (tf_form_divides_by_warps(form))
    share /=
        plan->tile.warps[TF_N] * tf_or_one(plan->tile.tiles_per_warp[TF_N]);
  int64_t n = tf_min(bound - 1, share) / TF_SHAPE_UNIT * TF_SHAPE_UNIT;
  while (n > 0 && (share % n || !tf_form_takes_n(form, n)))
    n -= TF_SHAPE_UNIT;
  return (int32_t)n;
}

static int32_t smallest_n(const tf_form_t *form) {
  int32_t n = TF_SHAPE_UNIT;
  while (!tf_form_takes_n(form, n))
    n += TF_SHAPE_UNIT;
  return n;
}

/// What the search may decide, and how bad the outcome is.
typedef struct choice {
  tf_instruction_t instruction;
  int32_t warps[2];
  int32_t errors;
  bool divides, spills;
  /// The rows of A and columns of B that one warp reads at each step of K.
  int64_t traffic;
} choice_t;

typedef struct search {
  const tf_env_t *env;
  tf_plan_t *plan;
  tf_check_fn *check;
  /// The requested n, or 0.
  int32_t n;
  choice_t best;
} search_t;

/// Among equally wrong choices the first stands, so that errors speak of the
/// best instruction.
static bool is_better(const choice_t *a, const choice_t *b) {
  if (!b->instruction.form || a->errors != b->errors)
    return !b->instruction.form || a->errors < b->errors;
  if (a->instruction.form != b->instruction.form)
    return false;
  int64_t more_warps = (int64_t)a->warps[TF_M] * a->warps[TF_N] -
                       (int64_t)b->warps[TF_M] * b->warps[TF_N];
  // Warps that nobody asked for should not take the blame.
  if (!a->divides && !b->divides && more_warps)
    return more_warps < 0;
  if (a->spills != b->spills)
    return b->spills;
  return !more_warps && a->traffic < b->traffic;
}

/// Returns the rules that the plan breaks as it stands.
static tf_rule_set_t consider(search_t *search) {
  tf_plan_t *plan = search->plan;
  const tf_tile_t *tile = &plan->tile;
  tf_report_t report = {0};
  search->check(search->env, plan, &report);
  choice_t choice = {
      .instruction = plan->instruction,
      .warps = {tile->warps[TF_M], tile->warps[TF_N]},
      // An emulated instruction explains nothing by breaking one rule fewer.
      .errors = __builtin_popcount(report.errors) +
                (report.errors &&
                 (report.warnings & TF_RULE_BIT(TF_RULE_INSTRUCTION))),
      .divides = !(report.errors & TF_RULE_BIT(TF_RULE_DIVISIBILITY)),
      .spills = (report.warnings & TF_RULE_BIT(TF_RULE_REGISTERS)) != 0};
  // A group of warps reads B once for all, so it is best to stack them along M.
  // So it is for a softmax, which wants each row in one warp.
  choice.traffic = plan->instruction.form->family->warps > 1 ||
                           search->env->problem.op == TF_ATTENTION
                       ? tile->warps[TF_N]
                       : tile->block[TF_M] / tile->warps[TF_M] +
                             tile->block[TF_N] / tile->warps[TF_N];
  if (is_better(&choice, &search->best))
    search->best = choice;
  return report.errors;
}

static void try_arrangement(search_t *search, int32_t along_m,
                            int32_t along_n) {
  tf_plan_t *plan = search->plan;
  const tf_form_t *form = plan->instruction.form;
  plan->tile.warps[TF_M] = along_m;
  plan->tile.warps[TF_N] = along_n;
  if (search->n || !form->n_step) {
    plan->instruction.n = search->n ? search->n : form->n;
    consider(search);
    return;
  }
  // A narrower instruction needs fewer registers, and may suit B's order.
  const tf_rule_set_t about_n =
      TF_RULE_BIT(TF_RULE_REGISTERS) | TF_RULE_BIT(TF_RULE_INSTRUCTION);
  int32_t n = next_n(plan, form->n + 1);
  plan->instruction.n = n ? n : smallest_n(form);
  while ((consider(search) & about_n) && (n = next_n(plan, n)))
    plan->instruction.n = n;
}

static void try_count(search_t *search, int32_t count) {
  for (int32_t divisor = 1; divisor * divisor <= count; ++divisor) {
    if (count % divisor)
      continue;
    try_arrangement(search, count / divisor, divisor);
    if (divisor * divisor != count)
      try_arrangement(search, divisor, count / divisor);
  }
}

static bool is_done(const search_t *search) {
  return search->best.instruction.form && !search->best.errors;
}

static void try_form(search_t *search, const tf_form_t *form,
                     const int32_t warps[2]) {
  static const int32_t usual_counts[] = {4, 8, 16, 2, 1};
  tf_plan_t *plan = search->plan;
  int32_t m = plan->tile.instr[TF_M];
  tf_plan_use(plan, (tf_instruction_t){
                        form, m ? m : choose_m(form, &plan->tile), form->n,
                        form->k, search->env->computed[TILEFIT_OPERAND_A],
                        search->env->computed[TILEFIT_OPERAND_B]});
  if (warps[TF_N])
    try_arrangement(search, warps[TF_M], warps[TF_N]);
  else if (warps[TF_M])
    try_count(search, warps[TF_M]);
  else
    for (size_t i = 0; i < TF_COUNT_OF(usual_counts) &&
                       (!is_done(search) || search->best.spills);
         ++i)
      try_count(search, usual_counts[i]);
}

void tf_choose_instruction(const tf_env_t *env, tf_plan_t *plan,
                           tf_check_fn *check) {
  tf_tile_t *tile = &plan->tile;
  if (tile->instr[TF_M] && tile->warps[TF_N] &&
      !(plan->forms & (plan->forms - 1))) {
    // The request has left nothing to search for.
    tf_plan_use(plan, (tf_instruction_t){tf_env_best_form(env, plan->forms),
                                         tile->instr[TF_M], tile->instr[TF_N],
                                         tile->instr[TF_K],
                                         env->computed[TILEFIT_OPERAND_A],
                                         env->computed[TILEFIT_OPERAND_B]});
    return;
  }
  const int32_t warps[2] = {tile->warps[TF_M], tile->warps[TF_N]};
  search_t search = {
      .env = env, .plan = plan, .check = check, .n = tile->instr[TF_N]};
  if (!search.n && tile->instruction[0])
    search.n = tf_name_n(tf_string(tile->instruction));
  for (tf_form_set_t rest = plan->forms; rest && !is_done(&search);
       rest &= rest - 1)
    try_form(&search, tf_env_best_form(env, rest), warps);
  tf_plan_use(plan, search.best.instruction);
  memcpy(tile->warps, search.best.warps, sizeof tile->warps);
}

/// AMD's accumulators lie like an input only if the products are transposed.
static void transpose_to_chain(const tf_env_t *env, tf_plan_t *plan,
                               tf_check_fn *check) {
  tf_report_t report = {0};
  check(env, plan, &report);
  if (plan->tile.transposed || plan->chained.a_storage != TF_IN_SHARED_MEMORY)
    return;
  tf_plan_t transposed = *plan;
  transposed.tile.transposed = TF_TRUE;
  tf_report_t other = {0};
  check(env, &transposed, &other);
  if (transposed.chained.a_storage == TF_IN_REGISTERS &&
      !(other.errors & ~report.errors))
    *plan = transposed;
}

void tf_judge_hardware(const tf_env_t *env, tf_plan_t *plan, tf_check_fn *check,
                       tf_copy_t copy, tf_report_t *report) {
  const tf_problem_t *problem = &env->problem;
  if (plan->forms) {
    tf_choose_instruction(env, plan, check);
    if (problem->op == TF_ATTENTION)
      transpose_to_chain(env, plan, check);
  }
  if (!plan->tile.stages)
    plan->tile.stages = choose_stages(env, plan, copy);
  check(env, plan, report);
  if (problem->op == TF_CONV &&
      tf_convolution_is_depthwise(&problem->convolution))
    tf_report_warning(report, TF_RULE_DIVISIBILITY,
                      "each filter of a depthwise convolution sees one "
                      "channel, so matrix cores would mostly multiply padding");
}

static void check_all(const tf_env_t *env, tf_plan_t *plan,
                      tf_report_t *report) {
  tf_check_hardware(env, plan, tf_or_one(plan->tile.stages), report);
}

static void judge(const tf_env_t *env, tf_plan_t *plan, tf_report_t *report) {
  tf_tile_t *tile = &plan->tile;
  if (!plan->forms) {
    tf_report_no_instruction(env, tile, report);
  } else if (!tile->cluster[TF_M] &&
             tf_form_ctas(tf_env_best_form(env, plan->forms)) > 1) {
    tile->cluster[TF_M] = 2;
    tile->cluster[TF_N] = 1;
  }
  tf_judge_hardware(env, plan, check_all, tf_usual_copy(env->target), report);
}

bool tf_always_judges_alike(const tf_problem_t *a, const tf_problem_t *b) {
  (void)a;
  (void)b;
  return true;
}

const tf_backend_t tf_generic_backend = {
    .name = "generic",
    .axes = tf_usual_axes,
    .register_rates = tf_gemm_register_rates,
    .other_ops = TF_OP_BIT(TF_ATTENTION) | TF_OP_BIT(TF_CONV),
    .dequantizes = true,
    .takes_sparse = true,
    .splits_k = true,
    .has_no_defaults = true,
    .judge = judge,
    .place = tf_place,
    .share = tf_share_without_conflicts,
    .judges_alike = tf_always_judges_alike};
