//===- GEMM.c - A GEMM that loads through pointers ------------------------===//

#include "Backend/Triton/Convert.h"
#include "Backend/Triton/Kernels.h"
#include "Backend/Triton/Style.h"
#include "Support/Math.h"

static const char *const names[TF_INPUT_COUNT] = {"A", "B"};

/// Whether one step's instruction is still running when the next is prepared.
static bool overlaps_steps(const tf_compiled_dot_t *compiled) {
  return compiled->encoding.kind == TF_DOT_TCGEN05 &&
         compiled->plan->tile.stages > 1 && !compiled->dot.is_scaled;
}

/// Whether an input is converted in registers on its way to the dot.
static bool is_converted(const tf_compiled_dot_t *compiled,
                         const tf_global_access_t *load) {
  return tf_dot_bits(compiled, load->operand) > load->bits ||
         tf_dot_casts(compiled->env, &compiled->dot, load->operand);
}

/// Doubles the scratch of an input that has no ring, if two are live at once.
static void double_scratch(const tf_compiled_dot_t *compiled,
                           const tf_global_access_t loads[TF_INPUT_COUNT],
                           tf_route_t routes[TF_INPUT_COUNT]) {
  tf_dot_kind_t kind = compiled->encoding.kind;
  // AMD peels the last steps off a pipeline, and in those it widens first.
  bool peels = kind == TF_DOT_MFMA || kind == TF_DOT_WMMA;
  TF_FOR_EACH_INPUT (i) {
    bool is_doubled =
        is_converted(compiled, &loads[i])
            ? peels && routes[!i].ring.bytes && !tf_load_is_tiny(&loads[i])
            : overlaps_steps(compiled) && tf_reads_in_place(compiled, i);
    if (is_doubled && !routes[i].ring.bytes)
      routes[i].scratch.bytes *= 2;
  }
}

/// Whether A is read back before B is written, so that one place serves both.
static bool takes_turns(const tf_compiled_dot_t *compiled,
                        const tf_global_access_t loads[TF_INPUT_COUNT]) {
  const tf_global_access_t *a = &loads[TILEFIT_OPERAND_A],
                           *b = &loads[TILEFIT_OPERAND_B];
  if (!tf_triton_is_nvidia(compiled->env))
    return true;
  return is_converted(compiled, a) &&
         !(tf_load_is_tiny(a) &&
           (compiled->encoding.kind != TF_DOT_FMA || tf_load_is_tiny(b)));
}

/// tl.dot_scaled's scales take a byte each, and have as many buffers as their
/// input unless they are too few for the threads to load.
static tf_allocation_t ring_of_scales(const tf_env_t *env,
                                      const tf_global_access_t *load,
                                      int64_t buffers) {
  enum { USUAL_BLOCK = 32 };
  int64_t bytes =
      tf_global_access_elements(load) /
      (env->problem.scale_block ? env->problem.scale_block : USUAL_BLOCK);
  int64_t least = tf_triton_has(env, TF_TRITON_PIPELINES_NARROW_LOADS)
                      ? 1
                      : TF_LEAST_ASYNC_COPY_BITS / TF_BITS_PER_BYTE;
  return (tf_allocation_t){
      .name = "scales",
      .bytes = bytes >= least * load->threads ? buffers * bytes : 0};
}

/// The kernel loads a word and a scale for each element of B, however many
/// elements share them, and decodes B into a buffer of its own. NVIDIA's
/// compiler gives each of those loads a ring if it is wide enough.
static tf_route_t decode_weights(const tf_compiled_dot_t *compiled,
                                 const tf_global_access_t *b,
                                 tf_arena_t *arena) {
  const tf_env_t *env = compiled->env;
  const tf_tile_t *tile = &compiled->plan->tile;
  tf_global_access_t words, scales;
  tf_packed_accesses(env, tile, &words, &scales);
  const struct {
    const char *name;
    const tf_global_access_t *load;
    bool is_loaded;
  } loads[] = {
      {"packed B", &words, true},
      {"zero points", &words,
       env->problem.b.has_zero_point && words.axis == scales.axis},
      {"scales", &scales, env->problem.scale_block != 0},
  };
  for (size_t i = 0; i < TF_COUNT_OF(loads); ++i) {
    const tf_global_access_t *load = loads[i].load;
    if (loads[i].is_loaded && tile->stages > 1 && tf_triton_is_nvidia(env) &&
        tf_triton_has(env, TF_TRITON_PIPELINES) &&
        load->run * load->bits >= TF_LEAST_ASYNC_COPY_BITS)
      tf_arena_open(arena,
                    (tf_allocation_t){
                        loads[i].name,
                        tf_bytes(tf_global_access_elements(load) * load->bits),
                        .copies = tile->stages - 1});
  }
  tf_route_t route = {
      .scratch = tf_swizzled_buffer("decoded B", b,
                                    tf_dot_bits(compiled, TILEFIT_OPERAND_B))};
  if (!tf_reads_in_place(compiled, TILEFIT_OPERAND_B))
    route.scratch.alignment = TF_BUFFER_ALIGNMENT;
  return route;
}

/// A vector of scales, one for each row or column of the accumulator, goes from
/// the layout of its load to theirs. One with fewer elements than there are
/// threads is loaded that way to begin with.
static void apply_scales(const tf_compiled_dot_t *compiled, tf_arena_t *arena) {
  const tf_encoding_t *encoding = &compiled->encoding;
  int32_t warps = compiled->dot.warps;
  int32_t bits = tf_type_bits(compiled->env->problem.scale_type);
  tf_bases_t accumulator, loaded;
  tf_encoding_bases(encoding, TILEFIT_OPERAND_ACC, &accumulator);
  for (tf_dim_t dim = TF_M; dim <= TF_N; ++dim) {
    int32_t count = encoding->block[dim];
    // With tcgen05, B's scales are fetched a step ahead until 3.9.
    if (dim == TF_N && overlaps_steps(compiled) &&
        !tf_triton_is_from(compiled->env, TF_TRITON_3_9)) {
      tf_arena_open(
          arena, (tf_allocation_t){.name = "scales",
                                   .bytes = tf_bytes((int64_t)count * bits)});
    } else if (count >= warps * encoding->warp_size) {
      tf_bases_t wanted =
          tf_bases_slice(&accumulator, tf_axis_of(TILEFIT_OPERAND_ACC, dim));
      tf_bases_begin(&loaded, count, 1);
      tf_coalesced_bases(&loaded, TF_ROW, 1, warps, encoding->warp_size);
      tf_arena_use(arena, tf_scratch("scales", tf_convert_scratch_bytes(
                                                   compiled->env, &loaded,
                                                   &wanted, bits)));
    }
  }
}

/// Takes both inputs through their scratch, and multiplies them.
static void multiply(const tf_compiled_dot_t *compiled,
                     const tf_route_t routes[TF_INPUT_COUNT], bool in_turns,
                     tf_arena_t *arena) {
  int32_t a = tf_arena_open(arena, routes[TILEFIT_OPERAND_A].scratch);
  if (in_turns)
    tf_arena_close(arena, a);
  int32_t b = tf_arena_open(arena, routes[TILEFIT_OPERAND_B].scratch);
  if (compiled->encoding.kind == TF_DOT_TCGEN05 && !overlaps_steps(compiled))
    tf_arena_use(arena, tf_barriers(1));
  if (overlaps_steps(compiled))
    return;
  tf_arena_close(arena, b);
  if (!in_turns)
    tf_arena_close(arena, a);
}

bool tf_describe_gemm(const tf_compiled_dot_t *compiled, tf_arena_t *arena) {
  const tf_env_t *env = compiled->env;
  const tf_tile_t *tile = &compiled->plan->tile;
  bool decodes = tf_triton_decodes_weights(env);
  // Warps that only load keep one stage in their registers.
  int32_t stages = compiled->plan->producer_warps && tile->stages > 2
                       ? tile->stages - 1
                       : tile->stages;
  tf_global_access_t loads[TF_INPUT_COUNT];
  tf_route_t routes[TF_INPUT_COUNT];
  TF_FOR_EACH_INPUT (i) {
    loads[i] = tf_global_access_of(env, tile, i);
    routes[i] = decodes && i == TILEFIT_OPERAND_B
                    ? decode_weights(compiled, &loads[i], arena)
                    : tf_route_of(compiled, names[i], &loads[i], stages);
    tf_arena_open(arena, routes[i].ring);
  }
  if (!decodes)
    double_scratch(compiled, loads, routes);
  TF_FOR_EACH_INPUT (i)
    if (compiled->dot.is_scaled)
      tf_arena_open(arena,
                    ring_of_scales(env, &loads[i], routes[i].ring.copies));
  if (overlaps_steps(compiled))
    tf_arena_open(arena, tf_barriers(2));

  tf_arena_enter_loop(arena);
  multiply(compiled, routes, takes_turns(compiled, loads), arena);
  if (tf_env_sums_in_blocks(env))
    apply_scales(compiled, arena);
  // A flattened loop stores one tile while it loads for the next.
  if (tf_style_has(tile, TF_TRITON_FLATTEN)) {
    tf_arena_use(arena, tf_store_scratch(compiled, "C", 0));
    tf_arena_leave_loop(arena);
  } else {
    int64_t held = tf_arena_leave_loop(arena);
    tf_arena_use(arena, tf_store_scratch(compiled, "C", held));
  }
  return routes[TILEFIT_OPERAND_A].ring.bytes &&
         routes[TILEFIT_OPERAND_B].ring.bytes;
}
