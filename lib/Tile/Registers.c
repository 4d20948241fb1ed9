//===- Registers.c - The registers that a thread needs --------------------===//

#include "Tile/Registers.h"

#include "Tile/Backend.h"
#include "Tile/Geometry.h"
#include "Tile/Resources.h"

#include <inttypes.h>
#include <math.h>

/// Fitted with the cost model, to Triton's kernels on an H100.
static const tf_register_rates_t usual_rates = {
    .base = 20, .per_slice_register = 1, .per_load = 1.5};

static tf_loop_kind_t loop_kind_of(const tf_arch_t *arch,
                                   const tf_plan_t *plan) {
  enum { WAVE32 = 32 };
  if (tf_plan_has_async_matrix(plan))
    return TF_LOOP_ASYNC_MATRIX;
  if (arch->vendor != TF_AMD)
    return TF_LOOP_MMA;
  if (plan->instruction.form->family->input_lanes)
    return TF_LOOP_REPLICATED_WMMA;
  return arch->limits->warp_size == WAVE32 ? TF_LOOP_WMMA : TF_LOOP_MFMA;
}

static const tf_register_rates_t *rates_of(const tf_env_t *env,
                                           const tf_plan_t *plan) {
  const tf_backend_t *backend = env->backend;
  const tf_arch_t *arch = env->target->arch;
  if (!backend->register_rates || !plan->instruction.form || arch->is_vulkan ||
      arch->vendor == TF_INTEL)
    return &usual_rates;
  tf_loop_kind_t kind = loop_kind_of(arch, plan);
  const tf_register_rates_t *attention = backend->attention_register_rates,
                            *gemm = backend->register_rates;
  if (plan->chained.instruction.form && attention && attention[kind].base > 0)
    return &attention[kind];
  return gemm[kind].base > 0 ? &gemm[kind] : &usual_rates;
}

static int64_t budget_of(const tf_env_t *env, const tf_plan_t *plan) {
  if (plan->max_registers)
    return plan->max_registers;
  const tf_limits_t *limits = &env->target->limits;
  int64_t warps = tf_max(tf_plan_warps(plan), 1),
          size = tf_plan_warp_size(env, plan);
  int64_t even = tf_target_register_budget(env->target,
                                           warps + plan->producer_warps, size);
  if (!even || !tf_plan_hands_over_registers(env, plan))
    return even;
  int64_t handed = (even - TF_PRODUCER_REGISTERS) * plan->producer_warps;
  int64_t granule = limits->register_granule;
  return tf_min(even + handed / warps / granule * granule,
                limits->max_registers_per_thread);
}

/// The rows or columns that one warp computes. Warps that the block has no room
/// for repeat the work of others.
static int64_t warp_extent(const tf_plan_t *plan, tf_dim_t dim) {
  const tf_tile_t *tile = &plan->tile;
  int64_t share = tf_ceil_div(tile->block[dim], tf_or_one(tile->warps[dim]));
  if (!plan->instruction.form ||
      (tf_plan_has_async_matrix(plan) && !plan->chained.instruction.form))
    return share;
  return tf_round_up(share, tf_plan_footprint(plan).extent[dim]);
}

/// Of the first product, if there are two.
static int64_t count_accumulators(const tf_env_t *env, const tf_plan_t *plan,
                                  const int64_t extents[2], int32_t lanes) {
  const tf_form_t *form = plan->instruction.form;
  if (form && !tf_form_divides_by_warps(form)) {
    // Each step's product may have to leave tensor memory, to be scaled and
    // added to a sum in registers.
    int64_t area = (int64_t)plan->tile.block[TF_M] * plan->tile.block[TF_N];
    int64_t threads = tf_max(tf_plan_threads(env, plan), lanes);
    return tf_env_sums_in_blocks(env) ? 2 * tf_ceil_div(area, threads) : 0;
  }
  int64_t bits =
      form ? tf_max(tf_type_bits(form->acc), form->family->min_accumulator_bits)
           : tf_type_bits(env->problem.acc);
  int64_t count = tf_ceil_div(extents[TF_M] * extents[TF_N] * bits,
                              (int64_t)lanes * TF_REGISTER_BITS);
  if (form)
    count = tf_max(count, tf_instruction_registers(&plan->instruction,
                                                   TILEFIT_OPERAND_ACC, lanes));
  return tf_env_sums_in_blocks(env) || plan->has_second_sum ? 2 * count : count;
}

/// The lanes among which an input's fragment is divided.
static int32_t input_lanes(const tf_form_t *form, int32_t lanes) {
  return form && form->family->input_lanes ? form->family->input_lanes : lanes;
}

/// Adds what attention holds beside its scores: the output, and P, which takes
/// their place as they are rounded, though not at once.
static void add_second_product(const tf_plan_t *plan,
                               const tf_register_rates_t *rates,
                               tf_register_count_t *count) {
  const tf_chained_t *chained = &plan->chained;
  int64_t scores = count->accumulators, own = tf_or_one(plan->tile.warps[TF_N]);
  int64_t output =
      tf_ceil_div(scores * own * chained->n,
                  plan->tile.block[TF_N] *
                      (chained->warps[TF_N] ? chained->warps[TF_N] : own));
  int64_t softmaxes = tf_ceil_div(warp_extent(plan, TF_M), plan->instruction.m);
  count->accumulators += output;
  count->fragments +=
      scores / 4 + (int64_t)(rates->per_score * (double)scores +
                             rates->per_softmax * (double)softmaxes);
  count->allocated += scores / 2;
  // As ptxas compiles Triton's attention for an H100.
  enum { WARPGROUP = 4, FOR_MORE_WARPGROUPS = 12 };
  if (tf_plan_has_async_matrix(plan) &&
      tf_tile_warp_count(&plan->tile) > WARPGROUP)
    count->allocated += FOR_MORE_WARPGROUPS;
}

typedef struct slice {
  double registers, input_registers[TF_INPUT_COUNT];
  double decoded_registers, gathered_elements;
  bool transposes;
} slice_t;

static slice_t slice_of(const tf_env_t *env, const tf_plan_t *plan,
                        const int64_t extents[2], int32_t lanes) {
  enum { LDMATRIX_TRANSPOSED_BITS = 16 };
  const tf_form_t *form = plan->instruction.form;
  lanes = input_lanes(form, lanes);
  slice_t slice = {0};
  TF_FOR_EACH_INPUT (input) {
    int32_t bits = form ? tf_instruction_bits(&plan->instruction, input)
                        : tf_type_bits(env->problem.operands[input].type);
    bool is_k_major = tf_problem_major(&env->problem, input) == TF_K;
    if (!tf_storage_is_registers(plan->storage[input])) {
      slice.transposes |=
          !is_k_major && form && !tf_family_can_transpose(form->family, bits);
      continue;
    }
    double elements = (double)extents[tf_outer_dim(input)] *
                      (double)tf_problem_kept(&env->problem, input,
                                              form ? plan->instruction.k : 1) /
                      lanes;
    double registers = elements * bits / TF_REGISTER_BITS;
    slice.input_registers[input] = registers;
    slice.registers += registers;
    if (tf_type_bits(env->problem.operands[input].type) < bits)
      slice.decoded_registers += registers;
    if (!is_k_major &&
        !((env->catalog.isa & TF_ISA_SM75) && bits == LDMATRIX_TRANSPOSED_BITS))
      slice.gathered_elements += elements;
  }
  return slice;
}

/// What a thread copies at each step.
typedef struct copies {
  /// Its loads, and the registers in which they wait.
  int64_t loads, staging;
  bool has_ragged_rows;
} copies_t;

static copies_t copies_of(const tf_env_t *env, const tf_plan_t *plan,
                          const tf_register_rates_t *rates, int32_t lanes) {
  enum { LOAD_BITS = TF_VECTOR_BYTES * TF_BITS_PER_BYTE };
  const tf_problem_t *problem = &env->problem;
  tf_stage_t stage = tf_plan_stage(env, plan);
  const int64_t bytes[TF_INPUT_COUNT] = {stage.a, stage.b};
  int64_t threads = tf_max(tf_plan_threads(env, plan), lanes);
  copies_t copies = {0};
  TF_FOR_EACH_INPUT (input) {
    tf_copy_t copy = plan->pipeline.copies[input];
    if (copy == TF_COPY_TMA || plan->producer_warps)
      continue;
    int64_t widening = problem->operands[input].is_narrowed ? 2 : 1;
    int64_t loads =
        tf_ceil_div(bytes[input] * widening, threads * TF_VECTOR_BYTES);
    copies.loads += loads;
    if (copy == TF_COPY_THROUGH_REGISTERS || rates->stages_all_loads)
      copies.staging += loads * (LOAD_BITS / TF_REGISTER_BITS);
    int64_t row = problem->size[tf_problem_major(problem, input)];
    copies.has_ragged_rows |=
        row == TF_DYNAMIC || row % LOAD_BITS *
                                 tf_type_bits(problem->operands[input].type) %
                                 LOAD_BITS;
  }
  return copies;
}

static int64_t count_fragments(const tf_plan_t *plan,
                               const tf_register_rates_t *rates, slice_t slice,
                               double slices) {
  double lone = plan->tile.stages == 1 ? rates->per_lone_step_register : 0;
  double sum =
      slice.registers * rates->per_slice_register +
      slice.decoded_registers * rates->per_decoded_register +
      slice.gathered_elements * (rates->per_gathered_element +
                                 rates->per_gathered_step_element * slices);
  TF_FOR_EACH_INPUT (input)
    sum += slice.input_registers[input] * slices *
           (rates->per_step_register[input] + lone);
  return (int64_t)ceil(sum);
}

static int64_t instruction_fragments(const tf_plan_t *plan, int32_t lanes) {
  int64_t sum = 0;
  TF_FOR_EACH_INPUT (input)
    if (plan->instruction.form)
      sum += tf_instruction_registers(&plan->instruction, input, lanes);
  return sum;
}

static int64_t count_addresses(const tf_plan_t *plan,
                               const tf_register_rates_t *rates,
                               copies_t copies, double slices,
                               int64_t accumulators) {
  enum { EARLY_LOADS = 24, ACCUMULATION_REGISTERS = 256 };
  double sum =
      rates->base + rates->per_load * (double)copies.loads +
      rates->per_late_load * (double)tf_max(copies.loads - EARLY_LOADS, 0) +
      rates->per_slice * slices + rates->per_accumulator * (double)accumulators;
  if (accumulators >= ACCUMULATION_REGISTERS && plan->tile.stages > 1)
    sum += rates->full_accumulators;
  const tf_form_t *form = plan->instruction.form;
  return tf_max((int64_t)ceil(sum), form ? form->family->register_overhead : 0);
}

/// Whether the last block's columns may need a guard each.
static bool has_ragged_result(const tf_env_t *env, const tf_plan_t *plan) {
  tf_dim_t major = tf_problem_major(&env->problem, TILEFIT_OPERAND_ACC);
  int64_t size = env->problem.size[major];
  return !plan->chained.instruction.form &&
         (size == TF_DYNAMIC || size % tf_or_one(plan->tile.block[major]));
}

/// The registers of V that a warp reads in one step of attention.
static double value_registers(const tf_plan_t *plan, int32_t lanes) {
  const tf_chained_t *chained = &plan->chained;
  if (!chained->instruction.form)
    return 0;
  int64_t warps = tf_or_one(chained->warps[TF_N] ? chained->warps[TF_N]
                                                 : plan->tile.warps[TF_N]);
  return (double)chained->n * plan->tile.block[TF_N] *
         tf_type_bits(chained->instruction.b) /
         (double)(warps * input_lanes(chained->instruction.form, lanes) *
                  TF_REGISTER_BITS);
}

/// Leaves the order of its reads to the compiler, if the kernel has room for a
/// whole step's, with each gathered element in a register of its own.
static void choose_thrift(const tf_plan_t *plan, int32_t lanes, slice_t slice,
                          double slices, tf_register_count_t *count) {
  enum { ADDRESSES = 64, SPARE_PART = 4 };
  double step = slice.registers * slices + value_registers(plan, lanes);
  double most = (double)(count->accumulators + count->staging + ADDRESSES) +
                step + step / SPARE_PART + slice.gathered_elements * slices;
  if (count->at_risk)
    count->thrift = TF_THRIFT_RECOMPUTES_ADDRESSES;
  else if (most > (double)count->budget)
    count->thrift = TF_THRIFT_ORDERS_READS;
}

tf_register_count_t tf_plan_registers(const tf_env_t *env,
                                      const tf_plan_t *plan) {
  const tf_register_rates_t *rates = rates_of(env, plan);
  const tf_form_t *form = plan->instruction.form;
  int32_t lanes = tf_plan_warp_size(env, plan);
  const int64_t extents[2] = {warp_extent(plan, TF_M), warp_extent(plan, TF_N)};
  slice_t slice = slice_of(env, plan, extents, lanes);
  double slices =
      (double)plan->tile.block[TF_K] /
      (double)((form ? plan->instruction.k : 1) * tf_or_one(plan->slices));
  copies_t copies = copies_of(env, plan, rates, lanes);
  tf_register_count_t count = {
      .accumulators = count_accumulators(env, plan, extents, lanes),
      .fragments = count_fragments(plan, rates, slice, slices),
      .staging =
          copies.staging + (slice.transposes ? (int64_t)rates->transposing : 0),
      .budget = budget_of(env, plan)};
  if (plan->chained.instruction.form)
    add_second_product(plan, rates, &count);
  // The epilogue has the registers of the loop's fragments and staging.
  count.addresses =
      tf_max(count_addresses(plan, rates, copies, slices, count.accumulators),
             (int64_t)rates->epilogue - count.fragments - count.staging);
  // Some rates leave the fragments of one instruction to their base.
  int64_t unnamed = tf_min(instruction_fragments(plan, lanes) - count.fragments,
                           count.addresses);
  count.fragments += tf_max(unnamed, 0);
  count.addresses -= tf_max(unnamed, 0);
  count.needed =
      count.accumulators + count.fragments + count.staging + count.addresses;
  count.allocated += count.needed;
  int64_t most = count.needed + (int64_t)rates->ragged_rows;
  if (copies.has_ragged_rows) {
    count.addresses += most - count.needed;
    count.needed = most;
  }
  if (rates->per_step_register[TILEFIT_OPERAND_B] == 0)
    count.allocated += (int64_t)ceil(slice.registers);
  if (!count.budget)
    return count;
  if (tf_max(count.allocated, count.needed) > count.budget)
    count.allocated = count.budget;
  int64_t margin = (int64_t)(rates->uncertainty * (double)count.budget);
  int64_t wide = margin + margin / 4;
  count.depends_on_sizes = wide > 0 && most + wide > count.budget;
  if (copies.has_ragged_rows || has_ragged_result(env, plan) ||
      slice.decoded_registers > 0)
    margin = wide;
  count.at_risk = tf_max(count.needed + margin - count.budget, 0);
  if (rates->orders_reads)
    choose_thrift(plan, lanes, slice, slices, &count);
  return count;
}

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
  int64_t budget = budget_of(env, plan);
  if (!budget || !tf_form_divides_by_warps(instruction->form))
    return;
  int64_t acc =
      tf_instruction_registers(instruction, TILEFIT_OPERAND_ACC, lanes);
  int64_t rest = instruction->form->family->register_overhead +
                 instruction_fragments(plan, lanes);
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
