//===- Operand.c - How a dot's operands come and go -----------------------===//
//
// An input whose load is pipelined has a ring of buffers. Any other passes
// through shared memory at each step, to get from the layout of its load to
// that of the dot. The result may pass through to get to the layout of its
// store.
//
//===----------------------------------------------------------------------===//

#include "Backend/Triton/Operand.h"

#include "Backend/Triton/Convert.h"
#include "Backend/Triton/Padding.h"
#include "Backend/Triton/Style.h"
#include "Support/Math.h"
#include "Tile/Placement.h"

static void coalesce(const tf_compiled_dot_t *compiled,
                     const tf_global_access_t *access, tf_bases_t *out_bases) {
  tf_bases_begin(out_bases, access->extent[TF_ROW], access->extent[TF_COLUMN]);
  tf_coalesced_bases(out_bases, access->axis, access->run, compiled->dot.warps,
                     compiled->encoding.warp_size);
}

int32_t tf_dot_bits(const tf_compiled_dot_t *compiled,
                    tilefit_operand_t input) {
  const tf_dot_t *dot = &compiled->dot;
  const tf_instruction_t *instruction = &compiled->plan->instruction;
  if (instruction->form)
    return tf_instruction_bits(instruction, input);
  int32_t bits = tf_type_bits(dot->a);
  bool is_packed =
      dot->a == TF_BF16
          ? tf_triton_has(compiled->env, TF_TRITON_PACKED_BF16)
          : (dot->a == TF_F16 || dot->a == TF_I8) &&
                tf_triton_has(compiled->env, TF_TRITON_PACKED_F16_I8);
  return is_packed && dot->block[TF_K] * bits >= TF_REGISTER_BITS
             ? bits
             : tf_type_bits(dot->acc);
}

bool tf_can_pipeline(const tf_env_t *env, const tf_plan_t *plan,
                     const tf_global_access_t *load) {
  if (!tf_triton_has(env, TF_TRITON_PIPELINES))
    return false;
  // cp.async fills a buffer in the other order one element at a time. wgmma
  // wants 8-bit operands K-major.
  const tf_instruction_t *instruction = &plan->instruction;
  bool is_transposed =
      tf_triton_is_nvidia(env) &&
      (tf_load_buffered(*load).axis != load->axis ||
       (!tf_load_is_k_major(load) &&
        tf_dot_kind(env, instruction->form) == TF_DOT_WGMMA &&
        tf_instruction_bits(instruction, load->operand) == TF_BITS_PER_BYTE));
  return (is_transposed ? 1 : load->run) * load->bits >=
             TF_LEAST_ASYNC_COPY_BITS ||
         tf_triton_has(env, TF_TRITON_PIPELINES_NARROW_LOADS);
}

tf_allocation_t tf_swizzled_buffer(const char *name,
                                   const tf_global_access_t *access,
                                   int32_t bits) {
  // A swizzle repeats after 8 rows.
  enum { ROWS = 8, LEAST_ALIGNMENT = 128 };
  int32_t swizzle =
      tf_swizzle_for((int64_t)access->extent[access->axis] * bits);
  return (tf_allocation_t){
      name, tf_bytes(tf_global_access_elements(access) * bits),
      .alignment = (int32_t)tf_max(ROWS * swizzle, LEAST_ALIGNMENT)};
}

/// The operand in shared memory, with elements of `bits`.
static tf_allocation_t buffer_of(const tf_compiled_dot_t *compiled,
                                 const char *name,
                                 const tf_global_access_t *load, int32_t bits,
                                 bool is_read_in_place) {
  tf_allocation_t buffer = {.name = name};
  if (is_read_in_place)
    buffer = tf_swizzled_buffer(name, load, bits);
  buffer.bytes = tf_global_access_elements(load) * bits / TF_BITS_PER_BYTE;
  if (load->operand == TILEFIT_OPERAND_B && compiled->encoding.is_paired)
    buffer.bytes /= 2;
  return buffer;
}

/// What takes an operand that has no ring from its load to the dot's registers,
/// or to tensor memory.
static tf_allocation_t convert_input(const tf_compiled_dot_t *compiled,
                                     const char *name,
                                     const tf_global_access_t *load,
                                     int32_t bits) {
  tf_bases_t loaded, wanted;
  coalesce(compiled, load, &loaded);
  tf_encoding_bases(&compiled->encoding, load->operand, &wanted);
  // A conversion straight to a dot operand gets a whole buffer. Any other goes
  // in rounds.
  if (load->is_transposed) {
    loaded = tf_bases_transposed(&loaded);
    wanted = tf_bases_transposed(&wanted);
  }
  if (load->is_transposed || compiled->encoding.kind == TF_DOT_TCGEN05)
    return tf_scratch(
        name, tf_convert_scratch_bytes(compiled->env, &loaded, &wanted, bits));
  return tf_convert_needs_shared_memory(&loaded, &wanted)
             ? buffer_of(compiled, name, load, bits, false)
             : (tf_allocation_t){0};
}

/// AMD's pipeline loads a transposed operand straight into the dot's layout, if
/// no two warps want the same element.
static bool bypasses_shared_memory(const tf_compiled_dot_t *compiled,
                                   const tf_global_access_t *load) {
  if (!load->is_transposed || tf_triton_is_nvidia(compiled->env))
    return false;
  tf_bases_t wanted;
  tf_encoding_bases(&compiled->encoding, load->operand, &wanted);
  return __builtin_popcount(wanted.set[TF_WARP]) == wanted.count[TF_WARP];
}

tf_route_t tf_route_of(const tf_compiled_dot_t *compiled, const char *name,
                       const tf_global_access_t *load, int32_t stages) {
  const tf_env_t *env = compiled->env;
  bool is_cast = tf_dot_casts(env, &compiled->dot, load->operand);
  bool is_tiny = tf_load_is_tiny(load);
  bool in_place = tf_reads_in_place(compiled, load->operand);
  int32_t bits = load->bits, widened = tf_dot_bits(compiled, load->operand);
  // Of a tiny load, only the kernel's own cast may come before the change of
  // layout.
  if (compiled->encoding.kind == TF_DOT_FMA && is_tiny && is_cast)
    widened = tf_type_bits(compiled->dot.b);
  // Without a matrix instruction, nothing lifts the change of layout above a
  // widening, so the load no longer feeds it and is not buffered.
  bool widens_first = compiled->encoding.kind == TF_DOT_FMA && widened > bits &&
                      (!is_tiny || is_cast);
  // Nor does NVIDIA's pipeline lift it if each thread loads one whole row.
  widens_first |= tf_triton_is_nvidia(env) && stages > 1 && widened > bits &&
                  !is_tiny && tf_load_buffered(*load).axis != load->axis;
  // fp4 beside fp8 is loaded straight into a byte of its own.
  if (in_place && compiled->plan->instruction.form->scale_block)
    bits = widened;
  tf_route_t route = {0};
  if (widens_first || stages == 1 ||
      !tf_can_pipeline(env, compiled->plan, load)) {
    route.scratch =
        in_place ? buffer_of(compiled, name, load, widened, true)
                 : convert_input(compiled, name, load,
                                 widens_first || compiled->encoding.kind ==
                                                     TF_DOT_TCGEN05
                                     ? widened
                                     : bits);
    return route;
  }
  if (bypasses_shared_memory(compiled, load))
    return route;
  bool reads_ring = in_place && widened == bits && !is_cast;
  route.ring = buffer_of(compiled, name, load, bits, reads_ring);
  // The stage in use is in registers, unless the instruction reads the ring or
  // no stage ever gets there.
  route.ring.copies =
      stages - !((reads_ring && !compiled->dot.is_scaled) ||
                 tf_triton_has(env, TF_TRITON_LOADS_DIRECT_TO_LDS));
  route.ring.padding = tf_padding_bytes(env, &compiled->encoding, load,
                                        route.ring.copies * route.ring.bytes);
  if (in_place && !reads_ring)
    route.scratch = buffer_of(compiled, name, load, widened, true);
  return route;
}

tf_allocation_t tf_store_scratch(const tf_compiled_dot_t *compiled,
                                 const char *name, int64_t at_least) {
  const tf_env_t *env = compiled->env;
  const tf_tile_t *tile = &compiled->plan->tile;
  tf_dot_kind_t kind = compiled->encoding.kind;
  // AMD stores straight from the accumulator's layout, but for atomic adds.
  if ((kind == TF_DOT_MFMA || kind == TF_DOT_WMMA) && tile->split_k <= 1)
    return (tf_allocation_t){0};
  tf_global_access_t store =
      tf_global_access_of(env, tile, TILEFIT_OPERAND_ACC);
  int32_t bits = (int32_t)tf_min(store.bits, tf_type_bits(compiled->dot.acc));
  // Before 3.8, each block makes room for those of the whole cluster.
  int64_t copies =
      tf_triton_is_from(env, TF_TRITON_3_8) ? 1 : tf_tile_cluster_size(tile);
  if (copies * tf_global_access_elements(&store) * bits / TF_BITS_PER_BYTE <=
      at_least)
    return (tf_allocation_t){0};
  tf_bases_t computed, stored;
  tf_encoding_bases(&compiled->encoding, TILEFIT_OPERAND_ACC, &computed);
  coalesce(compiled, &store, &stored);
  return tf_scratch(
      name, copies * tf_convert_scratch_bytes(env, &computed, &stored, bits));
}
