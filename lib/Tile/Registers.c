//===- Registers.c - The registers that a thread needs --------------------===//

#include "Tile/Registers.h"

#include "Tile/Backend.h"
#include "Tile/Geometry.h"
#include "Tile/Resources.h"

#include <math.h>

/// What an instruction of CDNA can name, of VGPRs and of AGPRs.
enum { NAMED_REGISTERS = 256 };

/// Fitted with the cost model, to Triton's kernels on an H100.
static const tf_register_rates_t usual_rates = {
    .base = 20, .per_slice_register = 1, .per_load = 1.5};

static tf_loop_kind_t loop_kind_of(const tf_env_t *env, const tf_plan_t *plan,
                                   int64_t budget) {
  enum { WAVE32 = 32 };
  const tf_arch_t *arch = env->target->arch;
  const tf_form_t *form = plan->instruction.form;
  if (!form && arch->vendor == TF_AMD)
    return TF_LOOP_AMD_FMA;
  if (!form)
    return tf_type_bits(env->problem.a.type) < TF_REGISTER_BITS
               ? TF_LOOP_WIDENING_FMA
               : TF_LOOP_FMA;
  if (!tf_form_divides_by_warps(form))
    return TF_LOOP_TENSOR_MEMORY;
  if (tf_plan_has_async_matrix(plan))
    return TF_LOOP_ASYNC_MATRIX;
  if (arch->vendor != TF_AMD)
    return TF_LOOP_MMA;
  if (form->family->input_lanes)
    return TF_LOOP_REPLICATED_WMMA;
  if (arch->limits->warp_size == WAVE32)
    return TF_LOOP_WMMA;
  return budget > NAMED_REGISTERS ? TF_LOOP_AGPR_MFMA : TF_LOOP_MFMA;
}

static const tf_register_rates_t *
rates_of(const tf_env_t *env, const tf_plan_t *plan, int64_t budget) {
  const tf_backend_t *backend = env->backend;
  const tf_arch_t *arch = env->target->arch;
  if (!backend->register_rates || arch->is_vulkan || arch->vendor == TF_INTEL)
    return &usual_rates;
  tf_loop_kind_t kind = loop_kind_of(env, plan, budget);
  const tf_register_rates_t *attention = backend->attention_register_rates,
                            *gemm = backend->register_rates;
  if (plan->chained.n && attention && attention[kind].base > 0)
    return &attention[kind];
  return gemm[kind].base > 0 ? &gemm[kind] : &usual_rates;
}

int64_t tf_plan_register_budget(const tf_env_t *env, const tf_plan_t *plan) {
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

/// Also in a loop that cannot be pipelined, whatever it asks for.
static bool has_one_stage(const tf_plan_t *plan) {
  return plan->tile.stages == 1 || plan->pipeline.depth == 0;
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

/// What a thread holds at once of the sums in tensor memory.
static int64_t count_drained(const tf_env_t *env, const tf_plan_t *plan,
                             const tf_register_rates_t *rates, int32_t lanes) {
  // PTX ISA, "tcgen05.ld": the most registers that one load fills.
  enum { WIDEST_LOAD = 128 };
  int64_t area = (int64_t)plan->tile.block[TF_M] * plan->tile.block[TF_N];
  int64_t sums = tf_ceil_div(area, tf_max(tf_plan_threads(env, plan), lanes));
  // Each step's product is scaled, and added to a sum in registers.
  if (tf_env_sums_in_blocks(env))
    return 2 * sums;
  if (!rates->drains_tensor_memory)
    return 0;
  // The sums of each load are rounded before the next one.
  int64_t rounded = plan->chained.n ? 0 : tf_max(sums - WIDEST_LOAD, 0);
  return sums - rounded +
         rounded * tf_type_bits(env->problem.result.type) / TF_REGISTER_BITS;
}

/// Of the first product, if there are two.
static int64_t count_accumulators(const tf_env_t *env, const tf_plan_t *plan,
                                  const tf_register_rates_t *rates,
                                  const int64_t extents[2], int32_t lanes) {
  const tf_form_t *form = plan->instruction.form;
  if (form && !tf_form_divides_by_warps(form))
    return count_drained(env, plan, rates, lanes);
  int64_t bits =
      form ? tf_max(tf_type_bits(form->acc), form->family->min_accumulator_bits)
           : tf_type_bits(env->problem.acc);
  int64_t count = tf_ceil_div(extents[TF_M] * extents[TF_N] * bits,
                              (int64_t)lanes * TF_REGISTER_BITS);
  if (form)
    count = tf_max(count, tf_instruction_registers(&plan->instruction,
                                                   TILEFIT_OPERAND_ACC, lanes));
  if (!tf_env_sums_in_blocks(env) && !plan->has_second_sum)
    return count;
  return 2 * count - (int64_t)(rates->dead_second_sums * (double)count);
}

/// The lanes among which an input's fragment is divided.
static int32_t input_lanes(const tf_form_t *form, int32_t lanes) {
  return form && form->family->input_lanes ? form->family->input_lanes : lanes;
}

/// Adds what attention holds beside its scores: the output, and P, which takes
/// their place as they are rounded, though not at once. Q has `queries`
/// registers.
static void add_second_product(const tf_env_t *env, const tf_plan_t *plan,
                               const tf_register_rates_t *rates, double queries,
                               tf_register_count_t *count) {
  const tf_chained_t *chained = &plan->chained;
  int64_t scores = count->accumulators, own = tf_or_one(plan->tile.warps[TF_N]);
  int64_t output =
      tf_ceil_div(scores * own * chained->n,
                  plan->tile.block[TF_N] *
                      (chained->warps[TF_N] ? chained->warps[TF_N] : own));
  const tf_form_t *form = plan->instruction.form;
  int64_t softmaxes =
      form ? tf_ceil_div(warp_extent(plan, TF_M) * form->family->warps,
                         plan->instruction.m)
           : 0;
  count->accumulators += output;
  double per_score = rates->per_score;
  if (env->problem.is_masked)
    per_score += rates->per_masked_score *
                 (env->problem.size[TF_N] == TF_DYNAMIC ? 1.5 : 1);
  int64_t slices = plan->tile.block[TF_N] / tf_or_one(chained->instruction.k);
  double rest = per_score * (double)scores +
                rates->per_softmax * (double)softmaxes +
                rates->per_value_slice * (double)slices +
                (tf_storage_is_registers(chained->a_storage)
                     ? rates->per_query_register * queries
                     : rates->shared_p);
  count->fragments += scores / 4 + (int64_t)rest;
  if (rates->stages_in_turn && has_one_stage(plan))
    count->staging /= 2;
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

/// With no matrix instruction, lanes share no fragment.
static slice_t own_slice(const tf_env_t *env, const tf_plan_t *plan) {
  slice_t slice = {0};
  TF_FOR_EACH_INPUT (input) {
    slice.input_registers[input] =
        plan->thread_extents[tf_outer_dim(input)] *
        tf_type_bytes(env->problem.operands[input].type) / TF_REGISTER_BYTES;
    slice.registers += slice.input_registers[input];
  }
  return slice;
}

static slice_t slice_of(const tf_env_t *env, const tf_plan_t *plan,
                        const int64_t extents[2], int32_t lanes) {
  enum { LDMATRIX_TRANSPOSED_BITS = 16 };
  const tf_form_t *form = plan->instruction.form;
  if (plan->thread_extents[TF_M])
    return own_slice(env, plan);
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
  double lone = has_one_stage(plan) ? rates->per_lone_step_register : 0;
  double sum =
      slice.registers * rates->per_slice_register +
      tf_lesser(slice.input_registers[TILEFIT_OPERAND_A],
                slice.input_registers[TILEFIT_OPERAND_B]) *
          rates->per_held_register +
      slice.decoded_registers * (rates->per_decoded_register +
                                 rates->per_decoded_step_register * slices) +
      slice.gathered_elements * (rates->per_gathered_element +
                                 rates->per_gathered_step_element * slices);
  TF_FOR_EACH_INPUT (input)
    sum += slice.input_registers[input] * slices *
           (rates->per_step_register[input] + lone);
  return (int64_t)ceil(sum);
}

int64_t tf_plan_fragment_registers(const tf_plan_t *plan, int32_t lanes) {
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
  enum { EARLY_LOADS = 24 };
  double sum =
      rates->base + rates->per_load * (double)copies.loads +
      rates->per_late_load * (double)tf_max(copies.loads - EARLY_LOADS, 0) +
      rates->per_slice * slices +
      rates->per_accumulator * (double)accumulators +
      rates->per_excess_accumulator *
          (double)tf_max(accumulators - NAMED_REGISTERS, 0);
  if (accumulators >= NAMED_REGISTERS && !has_one_stage(plan))
    sum += rates->full_agprs;
  const tf_form_t *form = plan->instruction.form;
  return tf_max((int64_t)ceil(sum), form ? form->family->register_overhead : 0);
}

/// The length of a GEMM's rows of results, and 0 for attention.
static int64_t result_row(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_problem_t *problem = &env->problem;
  return plan->chained.n
             ? 0
             : problem->size[tf_problem_major(problem, TILEFIT_OPERAND_ACC)];
}

/// Whether the last block's columns may need a guard each.
static bool has_ragged_result(const tf_env_t *env, const tf_plan_t *plan) {
  tf_dim_t major = tf_problem_major(&env->problem, TILEFIT_OPERAND_ACC);
  int64_t row = result_row(env, plan);
  return row == TF_DYNAMIC || row % tf_or_one(plan->tile.block[major]);
}

static int64_t count_epilogue(const tf_env_t *env, const tf_plan_t *plan,
                              const tf_register_rates_t *rates,
                              int64_t accumulators) {
  bool is_dynamic =
      tf_plan_copies_by_tma(plan) && result_row(env, plan) == TF_DYNAMIC;
  return (int64_t)(rates->epilogue + is_dynamic *
                                         rates->per_dynamic_accumulator *
                                         (double)accumulators);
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

/// Whether the kernel has room for a whole step's reads, with each gathered
/// element in a register of its own.
static bool has_room_for_step(const tf_plan_t *plan, int32_t lanes,
                              slice_t slice, double slices,
                              const tf_register_count_t *count) {
  enum { ADDRESSES = 64, SPARE_PART = 4 };
  double step = slice.registers * slices + value_registers(plan, lanes);
  double most = (double)(count->accumulators + count->staging + ADDRESSES) +
                step + step / SPARE_PART + slice.gathered_elements * slices;
  return most <= (double)count->budget;
}

static int64_t margin_of(const tf_register_rates_t *rates, int64_t budget,
                         bool is_irregular) {
  int64_t margin = (int64_t)(rates->uncertainty * (double)budget);
  return is_irregular ? margin + margin / 4 : margin;
}

static tf_register_count_t count_by(const tf_env_t *env, const tf_plan_t *plan,
                                    const tf_register_rates_t *rates,
                                    int64_t budget) {
  const tf_form_t *form = plan->instruction.form;
  int32_t lanes = tf_plan_warp_size(env, plan);
  const int64_t extents[2] = {warp_extent(plan, TF_M), warp_extent(plan, TF_N)};
  slice_t slice = slice_of(env, plan, extents, lanes);
  double slices =
      (double)plan->tile.block[TF_K] /
      (double)((form ? plan->instruction.k : 1) * tf_or_one(plan->slices));
  copies_t copies = copies_of(env, plan, rates, lanes);
  int64_t sums = count_accumulators(env, plan, rates, extents, lanes);
  tf_register_count_t count = {
      .accumulators = sums,
      .fragments = count_fragments(plan, rates, slice, slices),
      .staging =
          copies.staging + (slice.transposes ? (int64_t)rates->transposing : 0),
      .budget = budget};
  if (plan->chained.n)
    add_second_product(env, plan, rates,
                       slice.input_registers[TILEFIT_OPERAND_A] * slices,
                       &count);
  // The epilogue has the registers of the loop's fragments and staging.
  count.addresses =
      tf_max(count_addresses(plan, rates, copies, slices, count.accumulators),
             count_epilogue(env, plan, rates, count.accumulators) -
                 count.fragments - count.staging);
  // Some rates leave the fragments of one instruction to their base.
  int64_t unnamed =
      tf_min(tf_plan_fragment_registers(plan, lanes) - count.fragments,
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
  bool is_irregular = copies.has_ragged_rows || has_ragged_result(env, plan) ||
                      slice.decoded_registers > 0 || env->problem.op == TF_CONV;
  int64_t margin = margin_of(rates, budget, is_irregular),
          widest = margin_of(rates, budget, true);
  // A mask of a dynamic length is read by elements, with an address for each.
  int64_t mask =
      env->problem.is_masked && rates->per_masked_score > 0 ? 2 * sums : 0;
  if (env->problem.size[TF_N] == TF_DYNAMIC)
    margin += mask;
  count.at_risk = tf_max(count.needed + margin - budget, 0);
  most = tf_max(most, (int64_t)((1 + rates->per_dynamic_accumulator) *
                                (double)count.accumulators));
  count.depends_on_sizes = widest > 0 && most + widest + mask > budget;
  count.thrift.orders_reads =
      rates->orders_reads &&
      !has_room_for_step(plan, lanes, slice, slices, &count);
  return count;
}

tf_register_count_t tf_plan_registers(const tf_env_t *env,
                                      const tf_plan_t *plan) {
  int64_t budget = tf_plan_register_budget(env, plan);
  const tf_register_rates_t *rates = rates_of(env, plan, budget);
  tf_register_count_t plain = count_by(env, plan, rates, budget);
  // A compiler would keep an address for each element of a mask.
  bool reads_mask = env->problem.is_masked && !tf_plan_has_async_matrix(plan);
  // A GEMM's thrifty rates are too low to stand in for attention's.
  bool stand_in = plan->chained.n && !env->backend->attention_register_rates;
  if (!rates->thrifty || stand_in || !(plain.at_risk || reads_mask))
    return plain;
  tf_register_count_t count = rates->thrifty == rates
                                  ? plain
                                  : count_by(env, plan, rates->thrifty, budget);
  count.allocated = plain.allocated;
  count.depends_on_sizes |= plain.depends_on_sizes;
  count.thrift = (tf_thrift_t){.orders_reads = rates->thrifty->orders_reads,
                               .recomputes_addresses = true};
  return count;
}
