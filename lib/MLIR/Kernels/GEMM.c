//===- GEMM.c - The matrix product ----------------------------------------===//

#include "MLIR/Kernels/GEMM.h"

#include "MLIR/Emit/MMA.h"
#include "MLIR/Emit/Pipeline.h"
#include "MLIR/Emit/Ring.h"
#include "MLIR/Emit/Roles.h"
#include "MLIR/Emit/Slices.h"

/// What a kernel's loop adds to.
static tf_registers_t zero_sums(const tf_mma_t *mma) {
  tf_registers_t acc = tf_mma_zero(mma);
  return tf_codegen_sums_spans(mma->kernel->env, mma->kernel->plan)
             ? tf_scaled_zero(mma->kernel, &acc)
             : acc;
}

static void attach_decoders(tf_mma_t *mma, tf_terms_t *terms,
                            tf_decoder_t decoders[TF_INPUT_COUNT]) {
  TF_FOR_EACH_INPUT (input)
    if (tf_codegen_decodes(mma->kernel->env, input)) {
      decoders[input] = tf_decoder_of(terms, input, &mma->placements[input]);
      mma->decoders[input] = &decoders[input];
    }
}

/// The sums of one step, once they are complete.
static tf_registers_t sum_alone(const tf_mma_t *mma, const MlirValue *buffers) {
  tf_registers_t sums = tf_mma_product(mma, buffers);
  tf_mma_wait(mma, &sums, 0);
  return sums;
}

/// Applies the scales on the sum that serve all of K.
static void scale_once(const tf_terms_t *terms, tf_registers_t *acc) {
  const tf_kernel_t *kernel = terms->kernel;
  if (kernel->env->problem.scale_block ||
      !tf_codegen_scales_sums(kernel->env, kernel->plan))
    return;
  tf_registers_t total = tf_scaled_zero(terms->kernel, acc);
  tf_terms_add_scaled(terms, acc, 0, &total);
  *acc = total;
}

//===----------------------------------------------------------------------===//
// Every warp loads and multiplies, and a block has one task
//===----------------------------------------------------------------------===//

static void add_spans(tf_mma_t mma, const MlirValue *buffers,
                      const tf_terms_t *terms, tf_registers_t *total) {
  int64_t each =
      tf_codegen_span(mma.kernel->env, mma.kernel->plan) / mma.instruction.k;
  for (; mma.first_k < mma.repeats[TF_K]; mma.first_k += each) {
    mma.omitted_k = mma.repeats[TF_K] - mma.first_k - each;
    tf_registers_t sums = sum_alone(&mma, buffers);
    tf_terms_add_scaled(terms, &sums, mma.first_k / each, total);
  }
}

static void admit_once_loaded(const tf_pipeline_state_t *pipeline,
                              MlirValue step) {
  tf_kernel_t *kernel = pipeline->kernel;
  tf_builder_t *b = &kernel->builder;
  tf_scope_t is_loaded =
      tf_begin_if(b, tf_is_less(b, pipeline->steps,
                                tf_add_by(b, step, kernel->plan->tile.stages)));
  tf_kernel_admit_next(kernel);
  tf_end_if(b, is_loaded);
}

static void emit_uniform(tf_kernel_t *kernel, const tf_placement_t *placements,
                         const tf_iteration_t *loops, const tf_array_t *inputs,
                         const tf_decoding_t *decodings,
                         const tf_epilogue_t *epilogue) {
  tf_builder_t *b = &kernel->builder;
  tf_task_t task = tf_scheduler_task(kernel, loops, TF_NO_VALUE);
  tf_view_t views[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (input)
    views[input] = tf_view_stored(kernel, &inputs[input], &task, input,
                                  placements[input].major);
  tf_output_t output = tf_output_of(kernel, epilogue, &task);

  tf_pipeline_state_t pipeline = tf_pipeline_begin(kernel, views, placements);
  tf_mma_t mma = tf_mma_begin(kernel, placements);
  tf_registers_t acc = zero_sums(&mma);
  tf_terms_t terms =
      tf_terms_begin(kernel, decodings, placements, &task, &acc.values);
  tf_decoder_t decoders[TF_INPUT_COUNT];
  attach_decoders(&mma, &terms, decoders);
  if (kernel->is_out_of_memory)
    return;

  if (tf_kernel_starts_early(kernel))
    tf_terms_prefetch(&terms);
  tf_slices_begin(kernel);
  // The next kernel's prefetches would delay this one's loads, so it is
  // admitted only once those have all been issued.
  bool prefetches =
      tf_kernel_starts_early(kernel) && tf_codegen_decodes_any(kernel->env);
  tilefit_operand_t weights = tf_codegen_decoded_input(kernel->env);
  if (prefetches)
    tf_prefetch_stored(kernel, &views[weights], &placements[weights]);
  (prefetches ? tf_kernel_only_await_previous
              : tf_kernel_await_previous)(kernel);
  tf_builder_t early = tf_terms_mark(b);
  tf_pipeline_fill(&pipeline, &task);
  tf_terms_load(&terms, &early, TF_NO_VALUE);
  // Without cp.async, the pipeline's barrier comes at the end of a step.
  if (tf_codegen_decodes_any(kernel->env) &&
      tf_codegen_copy(kernel->env) != TF_COPY_ASYNC)
    tf_build(b, "gpu.barrier", TF_NO_RESULT, TF_NO_VALUES);
  // Without this wait LLVM writes the zeros again on the path that skips the
  // loop, and ptxas then makes every wgmma synchronous.
  tf_mma_wait(&mma, &acc, 0);
  tf_scope_t loop = tf_begin_for(b, pipeline.steps, terms.carried);
  early = tf_terms_mark(b);
  if (prefetches)
    admit_once_loaded(&pipeline, loop.counter);
  const MlirValue *buffers = tf_pipeline_wait(&pipeline, loop.counter);
  tf_terms_read(&terms, loop.counter);
  if (tf_codegen_sums_spans(kernel->env, kernel->plan)) {
    add_spans(mma, buffers, &terms, &acc);
  } else {
    tf_mma_multiply(&mma, buffers, &acc);
    tf_mma_wait(&mma, &acc, kernel->plan->pipeline.drains_matrix ? 0 : 1);
  }
  tf_terms_load(&terms, &early, loop.counter);
  tf_pipeline_release(&pipeline);
  tf_end_for(b, loop, terms.carried);
  tf_mma_wait(&mma, &acc, 0);

  scale_once(&terms, &acc);
  tf_slices_store(&output, &acc);
}

void tf_gemm_emit(tf_kernel_t *kernel,
                  const tf_placement_t placements[TF_OPERAND_COUNT],
                  MlirAttribute fill) {
  tf_builder_t *b = &kernel->builder;
  tf_iteration_t loops = tf_nest_loops(b, &kernel->nest);
  tf_array_t arrays[TF_OPERAND_COUNT];
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    arrays[i] = tf_nest_array(b, &kernel->nest, i);
  const tf_array_t *c = &arrays[TILEFIT_OPERAND_ACC];
  emit_uniform(kernel, placements, &loops, arrays, NULL,
               &(tf_epilogue_t){.result = *c, .fill = fill, .initial = *c});
}

//===----------------------------------------------------------------------===//
// A producer loads by TMA, teams of consumers multiply, and a block has rounds
//===----------------------------------------------------------------------===//

typedef struct specialized {
  tf_kernel_t *kernel;
  tf_iteration_t loops;
  tf_epilogue_t epilogue;
  /// The host's.
  const tf_decoding_t *decodings;
  tf_ring_t ring;
  tf_crew_t crew;
  tf_mma_t mma;
  /// Without a map if TMA cannot store the result.
  tf_tensor_t result;
  /// The block's tasks, and the steps of each.
  MlirValue rounds, steps;
} specialized_t;

static void produce(specialized_t *gemm) {
  tf_builder_t *b = &gemm->kernel->builder;
  tf_scope_t rounds = tf_begin_for(b, gemm->rounds, TF_NO_VALUES);
  tf_task_t task =
      tf_scheduler_task(gemm->kernel, &gemm->loops, rounds.counter);
  MlirValue first = tf_mul(b, rounds.counter, gemm->steps);
  tf_scope_t steps = tf_begin_for(b, gemm->steps, TF_NO_VALUES);
  tf_ring_load(&gemm->ring, tf_add(b, first, steps.counter), &task,
               steps.counter);
  tf_end_for(b, steps, TF_NO_VALUES);
  tf_end_for(b, rounds, TF_NO_VALUES);
  tf_ring_drain(&gemm->ring, tf_mul(b, gemm->rounds, gemm->steps));
}

/// Releases the stage before the one that is `done` steps after `first`.
static void release_previous(specialized_t *gemm, MlirValue first,
                             MlirValue done) {
  tf_builder_t *b = &gemm->kernel->builder;
  tf_scope_t exists =
      tf_begin_if(b, tf_is_less(b, tf_constant(b, b->i32, 0), done));
  tf_ring_release(&gemm->ring, tf_add_by(b, tf_add(b, first, done), -1));
  tf_end_if(b, exists);
}

/// Sums `count` steps from position `first` on. Each step's instructions run
/// while the next one's are issued. The other team may start on the last, if
/// `round` is given.
static tf_registers_t sum_steps(specialized_t *gemm, MlirValue first,
                                MlirValue count, MlirValue round) {
  tf_builder_t *b = &gemm->kernel->builder;
  tf_registers_t acc = tf_mma_zero(&gemm->mma);
  if (gemm->kernel->is_out_of_memory)
    return acc;
  tf_mma_wait(&gemm->mma, &acc, 0);
  tf_scope_t steps = tf_begin_for(b, count, acc.values);
  const MlirValue *buffers =
      tf_ring_wait(&gemm->ring, tf_add(b, first, steps.counter));
  tf_mma_multiply(&gemm->mma, buffers, &acc);
  tf_mma_wait(&gemm->mma, &acc, 1);
  release_previous(gemm, first, steps.counter);
  tf_end_for(b, steps, acc.values);
  if (!mlirValueIsNull(round))
    tf_team_pass(&gemm->crew, round, gemm->rounds);
  tf_mma_wait(&gemm->mma, &acc, 0);
  release_previous(gemm, first, count);
  tf_ptx_end_block(b);
  return acc;
}

/// With promotion, wgmma sums only a few steps, and those sums are added in
/// full precision.
static tf_registers_t sum_round(specialized_t *gemm, MlirValue round) {
  tf_builder_t *b = &gemm->kernel->builder;
  int32_t interval = gemm->kernel->plan->tile.options[TF_CODEGEN_PROMOTE_EVERY];
  MlirValue first = tf_mul(b, round, gemm->steps);
  if (interval <= 0)
    return sum_steps(gemm, first, gemm->steps, round);
  tf_registers_t total = tf_mma_zero(&gemm->mma);
  tf_scope_t sums =
      tf_begin_for(b, tf_ceil_div_by(b, gemm->steps, interval), total.values);
  MlirValue done = tf_mul_by(b, sums.counter, interval);
  MlirValue count =
      tf_binary_by(b, "arith.minui", tf_sub(b, gemm->steps, done), interval);
  tf_registers_t sum =
      sum_steps(gemm, tf_add(b, first, done), count, TF_NO_VALUE);
  for (int64_t i = 0; i < tf_min(total.values.count, sum.values.count); ++i)
    total.values.at[i] =
        tf_binary(b, "arith.addf", total.values.at[i], sum.values.at[i]);
  tf_end_for(b, sums, total.values);
  tf_team_pass(&gemm->crew, round, gemm->rounds);
  return total;
}

/// Each step waits for its instructions, to scale their sums or to decode into
/// their registers again. The other warps' steps keep the matrix cores busy
/// meanwhile.
static tf_registers_t sum_with_terms(specialized_t *gemm, const tf_task_t *task,
                                     MlirValue round) {
  tf_kernel_t *kernel = gemm->kernel;
  tf_builder_t *b = &kernel->builder;
  tf_mma_t mma = gemm->mma;
  tf_registers_t total = zero_sums(&mma);
  tf_terms_t terms = tf_terms_begin(kernel, gemm->decodings, mma.placements,
                                    task, &total.values);
  tf_decoder_t decoders[TF_INPUT_COUNT];
  attach_decoders(&mma, &terms, decoders);
  if (kernel->is_out_of_memory)
    return total;
  tf_terms_load(&terms, b, TF_NO_VALUE);
  tf_mma_wait(&mma, &total, 0);
  MlirValue first = tf_mul(b, round, gemm->steps);
  tf_scope_t steps = tf_begin_for(b, gemm->steps, terms.carried);
  tf_builder_t early = tf_terms_mark(b);
  MlirValue position = tf_add(b, first, steps.counter);
  const MlirValue *buffers = tf_ring_wait(&gemm->ring, position);
  if (tf_env_sums_in_blocks(kernel->env)) {
    tf_registers_t sums = sum_alone(&mma, buffers);
    tf_ring_release(&gemm->ring, position);
    tf_terms_add_scaled(&terms, &sums, 0, &total);
  } else {
    tf_mma_multiply(&mma, buffers, &total);
    tf_mma_wait(&mma, &total, 0);
    tf_ring_release(&gemm->ring, position);
  }
  tf_terms_load(&terms, &early, steps.counter);
  tf_end_for(b, steps, terms.carried);
  tf_team_pass(&gemm->crew, round, gemm->rounds);
  scale_once(&terms, &total);
  return total;
}

static tf_registers_t sum_task(specialized_t *gemm, const tf_task_t *task,
                               MlirValue round) {
  tf_kernel_t *kernel = gemm->kernel;
  if (tf_env_sums_in_blocks(kernel->env) || tf_codegen_decodes_any(kernel->env))
    return sum_with_terms(gemm, task, round);
  tf_registers_t acc = sum_round(gemm, round);
  tf_terms_t terms = tf_terms_begin(kernel, gemm->decodings,
                                    gemm->mma.placements, task, &acc.values);
  if (kernel->is_out_of_memory)
    return acc;
  tf_terms_load(&terms, &kernel->builder, TF_NO_VALUE);
  scale_once(&terms, &acc);
  return acc;
}

static void consume(specialized_t *gemm) {
  tf_kernel_t *kernel = gemm->kernel;
  tf_builder_t *b = &kernel->builder;
  tf_scope_t turns =
      tf_begin_for(b, tf_team_turns(&gemm->crew, gemm->rounds), TF_NO_VALUES);
  MlirValue round = tf_team_round(&gemm->crew, turns.counter);
  tf_task_t task = tf_scheduler_task(kernel, &gemm->loops, round);
  tf_output_t output = tf_output_of(kernel, &gemm->epilogue, &task);
  tf_team_wait(&gemm->crew, round);
  tf_registers_t acc = sum_task(gemm, &task, round);
  if (kernel->is_out_of_memory)
    return;
  tf_scope_t exists = tf_begin_if(b, task.exists);
  if (tf_codegen_staging(kernel->env, kernel->plan).rows)
    tf_output_stage(&output, &acc, &gemm->result, &task, gemm->crew.warp);
  else
    tf_output_store(&output, &acc);
  tf_end_if(b, exists);
  tf_end_for(b, turns, TF_NO_VALUES);
  tf_tma_wait_for_stores(b, 0);
}

static void emit_specialized(tf_kernel_t *kernel, tf_builder_t *host,
                             const tf_matmul_t *matmul,
                             const tf_placement_t *placements) {
  tf_builder_t *b = &kernel->builder;
  specialized_t gemm = {kernel, tf_kernel_capture_loops(kernel, &matmul->loops),
                        .epilogue =
                            tf_epilogue_capture(kernel, &matmul->epilogue)};
  gemm.decodings = matmul->decodings;
  gemm.ring =
      tf_ring_begin(kernel, host, matmul->inputs, &matmul->loops, placements);
  gemm.result =
      tf_staging_tensor(kernel, host, &matmul->epilogue.result, &matmul->loops);
  gemm.mma = tf_mma_begin(kernel, placements);
  gemm.rounds = tf_scheduler_rounds(b, kernel->plan, &gemm.loops);
  gemm.steps = tf_task_steps(b, kernel->plan, &gemm.loops);
  tf_ring_prefetch(&gemm.ring, &gemm.loops);
  tf_kernel_await_previous(kernel);
  gemm.crew = tf_begin_producer(kernel);
  produce(&gemm);
  tf_begin_consumers(&gemm.crew);
  consume(&gemm);
  tf_end_consumers(&gemm.crew);
}

tilefit_status_t tf_gemm_launch(tf_builder_t *host, const tf_matmul_t *matmul,
                                const tf_placement_t *placements,
                                tf_launch_t *out_launch,
                                tilefit_error_t *out_error) {
  *out_launch = tf_plan_launch(host, matmul->env, matmul->plan, &matmul->loops,
                               matmul->units);
  tf_kernel_t kernel =
      tf_kernel_open(host, matmul->env, matmul->plan, out_launch);
  if (tf_plan_copies_by_tma(matmul->plan)) {
    emit_specialized(&kernel, host, matmul, placements);
    return tf_kernel_end(&kernel, out_error);
  }
  tf_iteration_t loops = tf_kernel_capture_loops(&kernel, &matmul->loops);
  tf_array_t inputs[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (input)
    inputs[input] = tf_kernel_capture_array(&kernel, &matmul->inputs[input]);
  tf_epilogue_t epilogue = tf_epilogue_capture(&kernel, &matmul->epilogue);
  emit_uniform(&kernel, placements, &loops, inputs, matmul->decodings,
               &epilogue);
  return tf_kernel_end(&kernel, out_error);
}
