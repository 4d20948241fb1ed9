//===- Shared.c - How Triton lays an input out in shared memory -----------===//
//
// Source: the encodings that Triton 3.6 to 3.9 give their buffers.
// test/Peers/Triton/shared.test compares them element by element.
//
//===----------------------------------------------------------------------===//

#include "Backend/Triton/Shared.h"

#include "Backend/Triton/Operand.h"
#include "Backend/Triton/Padding.h"
#include "Backend/Triton/Place.h"
#include "Backend/Triton/Style.h"

/// The parameters of #ttg.swizzled_shared.
typedef struct phases {
  int64_t vector, per_phase, count;
} phases_t;

static const phases_t unswizzled = {1, 1, 1};

/// ldmatrix reads 8 rows of four lanes' elements, or their transpose.
static phases_t phases_for_mma(const tf_shared_input_t *input,
                               int64_t k_width) {
  enum { ROW_LANES = 4 };
  const tf_shared_layout_t *shared = &input->placement.shared;
  bool is_k_major = input->placement.major == TF_K;
  int64_t vector = is_k_major ? ROW_LANES * k_width : TF_MATRIX_ROWS,
          rows = is_k_major ? TF_MATRIX_ROWS : ROW_LANES * k_width;
  int64_t per_phase = tf_max(TF_LINE_BYTES / shared->pitch, 1);
  int64_t count = tf_min(rows, TF_LINE_BYTES / tf_shared_bytes(shared, vector));
  return (phases_t){vector, per_phase, tf_max(count / per_phase, 1)};
}

/// Sixteen rows are read together, a vector from each.
static phases_t phases_for_amd(const tf_shared_layout_t *shared, int64_t vector,
                               int64_t line_bytes) {
  enum { ROWS = 16 };
  int64_t per_phase = tf_max(line_bytes / shared->pitch, 1);
  return (phases_t){
      vector, per_phase,
      tf_max(tf_min(ROWS / per_phase, shared->columns / vector), 1)};
}

static phases_t phases_of(const tf_env_t *env, const tf_encoding_t *encoding,
                          const tf_shared_input_t *input) {
  enum { NARROW_MFMA_PHASES = 4 };
  const tf_shared_layout_t *shared = &input->placement.shared;
  int64_t k_width = encoding->k_width[input->input];
  if (encoding->kind == TF_DOT_MMA)
    return phases_for_mma(input, k_width);
  if (input->placement.major != TF_K &&
      !(input->has_transposing_loads && shared->element_bytes <= 2))
    return unswizzled;
  if (encoding->kind == TF_DOT_WMMA)
    return phases_for_amd(
        shared, tf_min(k_width, tf_shared_elements(shared, TF_VECTOR_BYTES)),
        TF_LINE_BYTES);
  phases_t phases =
      phases_for_amd(shared, k_width, tf_target_line_bytes(env->target));
  if (encoding->shape[TF_M] == TF_NARROW_MFMA)
    phases.count = NARROW_MFMA_PHASES;
  return phases;
}

static bool transposes_in_threads(const tf_env_t *env) {
  tf_isa_t isa = env->catalog.isa;
  return ((isa & TF_ISA_CDNA3) && !(isa & TF_ISA_CDNA4)) ||
         ((isa & (TF_ISA_RDNA3 | TF_ISA_RDNA4)) &&
          tf_triton_is_from(env, TF_TRITON_3_8));
}

/// The neighbours along K that a thread collects from as many loads, to store
/// them as one. 1 if the buffer keeps the order of global memory.
static int32_t transposed_run(const tf_env_t *env,
                              const tf_global_access_t *load) {
  enum { STORE_BITS = 64 };
  if (!transposes_in_threads(env) || tf_load_is_k_major(load))
    return 1;
  int64_t loads = tf_global_access_elements(load) / load->threads / load->run;
  return (int32_t)tf_max(
      tf_min(tf_min(loads, load->extent[tf_other_axis(load->axis)]),
             STORE_BITS / load->bits),
      1);
}

static void set_load(const tf_compiled_dot_t *compiled,
                     const tf_global_access_t *load, int32_t k_run,
                     tf_shared_input_t *input) {
  tf_bases_t bases;
  tf_bases_begin(&bases, load->extent[TF_ROW], load->extent[TF_COLUMN]);
  tf_bases_repeat(&bases, TF_ELEMENT, k_run, tf_other_axis(load->axis));
  tf_coalesced_bases(&bases, load->axis, load->run, compiled->dot.warps,
                     compiled->encoding.warp_size);
  input->loaded = tf_layout_of_bases(&bases);
  if (tf_shared_input_is_transposed(input))
    tf_layout_transpose(&input->loaded);
  input->load_bytes = tf_bytes((int64_t)load->run * load->bits);
  input->is_load_assumed = false;
}

static void lay_out_for_threads(const tf_compiled_dot_t *compiled,
                                const tf_global_access_t *load, bool has_ring,
                                int32_t k_run, tf_shared_input_t *input) {
  const tf_env_t *env = compiled->env;
  tf_shared_layout_t *shared = &input->placement.shared;
  tf_shared_input_use_rows(
      env, compiled->plan,
      k_run > 1 ? TF_K : tf_dim_of(load->operand, tf_load_buffered(*load).axis),
      input);
  input->absence = NULL;
  if (has_ring && tf_triton_pad(env, &compiled->encoding, load, shared))
    return;
  phases_t phases = phases_of(env, &compiled->encoding, input);
  tf_shared_layout_add_phases(shared, phases.vector, phases.per_phase,
                              phases.count);
  // #ttg.amd_rotating_shared moves each round of phases on by one more.
  if (k_run > 1)
    tf_shared_layout_add_phases(shared, phases.vector,
                                phases.per_phase * phases.count, phases.count);
}

static bool is_modelled(const tf_env_t *env, const tf_tile_t *tile) {
  return env->problem.op == TF_GEMM && !tf_triton_is_intel(env) &&
         !tf_triton_decodes_weights(env) && !tf_triton_calls_dot_scaled(env) &&
         tf_style_has(tile, TF_TRITON_TMA) == tf_style_uses_tma(env, tile);
}

void tf_triton_share(const tf_env_t *env, const tf_plan_t *plan,
                     tf_shared_input_t *input) {
  const tf_tile_t *tile = &plan->tile;
  tf_shared_layout_t *shared = &input->placement.shared;
  if (!is_modelled(env, tile))
    return;
  if (input->copy == TF_COPY_TMA) {
    if (input->absence)
      tf_use_widest_mode(shared);
    input->absence = NULL;
    return;
  }
  tf_compiled_dot_t compiled = {
      env, plan,
      (tf_dot_t){env->problem.a.type, env->problem.b.type,
                 .warps = (int32_t)tf_tile_warp_count(tile)},
      tf_encoding_of(env, plan)};
  tf_global_access_t load = tf_global_access_of(env, tile, input->input);
  tf_route_t route = tf_route_of(&compiled, "", &load, tile->stages);
  if (!route.ring.bytes && !route.scratch.bytes) {
    input->absence = "it is loaded straight into the registers that need it";
    shared->rows = 0;
    return;
  }
  // Beside a pipeline, Triton may widen such an input before it stores it.
  if (!route.ring.bytes && tile->stages > 1 &&
      tf_shared_input_is_widened(plan, input))
    return;
  if (!route.ring.bytes ||
      (int64_t)load.run * load.bits < TF_LEAST_ASYNC_COPY_BITS)
    input->copy = TF_COPY_THROUGH_REGISTERS;
  input->has_transposing_loads = (env->catalog.isa & TF_ISA_CDNA4) != 0;
  int32_t k_run = transposed_run(env, &load);
  if (tf_shared_input_is_loaded(input))
    lay_out_for_threads(&compiled, &load, route.ring.bytes, k_run, input);
  if (load.bits == tf_shared_element_bits(shared))
    set_load(&compiled, &load, k_run, input);
}
