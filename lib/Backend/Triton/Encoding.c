//===- Encoding.c - Triton's names for register layouts -------------------===//
//
// These are the compiler's layouts, which go beyond the hardware's fragments:
// they overhang tiny tiles, and order K as suits the loads.
//
//===----------------------------------------------------------------------===//

#include "Backend/Triton/Encoding.h"

#include "Backend/Triton/Compiler.h"
#include "Support/Math.h"

enum {
  /// mma.sync and wgmma: 8 groups of 4 lanes, and 16 rows a warp.
  GROUPS = 8,
  GROUP_LANES = 4,
  WARP_ROWS = 16,
  WMMA_SIDE = 16,
  WIDEST_LOAD_BITS = 128,
};

tf_dot_kind_t tf_dot_kind(const tf_env_t *env, const tf_form_t *form) {
  if (!form)
    return TF_DOT_FMA;
  const tf_family_t *family = form->family;
  if (family->accumulator == TF_IN_TENSOR_MEMORY)
    return TF_DOT_TCGEN05;
  if (family->inputs == TF_IN_SHARED_MEMORY)
    return TF_DOT_WGMMA;
  if (family->inputs != TF_IN_REGISTERS)
    return TF_DOT_FOREIGN;
  if (tf_triton_is_nvidia(env))
    return form->blocks ? TF_DOT_FOREIGN : TF_DOT_MMA;
  if (!(env->catalog.isa & (TF_ISA_CDNA1 | TF_ISA_CDNA3)))
    return TF_DOT_WMMA;
  return !form->blocks || form->blocks == TF_NARROW_MFMA_BLOCKS
             ? TF_DOT_MFMA
             : TF_DOT_FOREIGN;
}

int32_t tf_triton_k_width(const tf_env_t *env,
                          const tf_instruction_t *instruction,
                          tilefit_operand_t operand) {
  const tf_form_t *form = instruction->form;
  int32_t bits = tf_instruction_bits(instruction, operand);
  switch (tf_dot_kind(env, form)) {
  case TF_DOT_MFMA:
    return form->blocks
               ? form->k
               : (int32_t)tf_min(form->k * form->m / TF_NARROW_MFMA_SPAN,
                                 WIDEST_LOAD_BITS / bits);
  case TF_DOT_WMMA:
    if (form->scale_block)
      return WIDEST_LOAD_BITS / bits;
    // On RDNA3 every lane holds all of K; later, each half of the warp has
    // half.
    return env->catalog.isa & TF_ISA_RDNA3
               ? form->k
               : (int32_t)tf_min(form->k, WMMA_SIDE) / 2;
  default:
    return (int32_t)tf_max(1, TF_REGISTER_BITS / bits);
  }
}

int32_t tf_fma_side(const int32_t block[2], int32_t threads) {
  int64_t each = (int64_t)block[TF_M] * block[TF_N] / threads;
  return each >= 16 ? 4 : each >= 4 ? 2 : 1;
}

void tf_fma_extents(const tf_encoding_t *encoding, int32_t out_extents[2]) {
  out_extents[TF_M] = out_extents[TF_N] = 0;
  if (encoding->kind != TF_DOT_FMA)
    return;
  const int32_t *block = encoding->block, *shape = encoding->shape;
  int32_t threads =
      encoding->warps[TF_M] * encoding->warps[TF_N] * encoding->warp_size;
  int32_t across = (int32_t)tf_min(block[TF_N] / shape[TF_N], threads);
  out_extents[TF_M] =
      (int32_t)tf_max(block[TF_M] / (threads / across), shape[TF_M]);
  out_extents[TF_N] = block[TF_N] / across;
}

static void set_shape(const tf_env_t *env, const tf_plan_t *plan,
                      tf_encoding_t *encoding) {
  const tf_instruction_t *instruction = &plan->instruction;
  int32_t *shape = encoding->shape;
  shape[TF_M] = instruction->m;
  shape[TF_N] = instruction->n;
  shape[TF_K] = instruction->k;
  if (encoding->kind == TF_DOT_FMA) {
    int32_t side =
        tf_fma_side(encoding->block, (int32_t)tf_plan_threads(env, plan));
    shape[TF_M] = (int32_t)tf_min(side, encoding->block[TF_M]);
    shape[TF_N] = (int32_t)tf_min(side, encoding->block[TF_N]);
  } else if (encoding->kind == TF_DOT_TCGEN05) {
    shape[TF_M] /= tf_form_ctas(instruction->form);
  } else if (encoding->kind == TF_DOT_WGMMA ||
             (encoding->kind == TF_DOT_MMA &&
              !tf_triton_is_from(env, TF_TRITON_3_8))) {
    // Before 3.8, the f64 m8n8k4 is issued in pairs to make 16 rows.
    shape[TF_M] = WARP_ROWS;
  } else if (instruction->form->blocks) {
    shape[encoding->is_transposed ? TF_M : TF_N] = TF_NARROW_MFMA_SPAN;
    shape[TF_K] = tf_narrow_mfma_k(instruction);
  }
}

tf_encoding_t tf_encoding_of(const tf_env_t *env, const tf_plan_t *plan) {
  const tf_tile_t *tile = &plan->tile;
  const tf_form_t *form = plan->instruction.form;
  tf_encoding_t encoding = {
      .kind = tf_dot_kind(env, form),
      .block = {tile->block[TF_M], tile->block[TF_N], tile->block[TF_K]},
      .warps = {tile->warps[TF_M], tile->warps[TF_N]},
      .tiles_per_warp = {(int32_t)tf_or_one(tile->tiles_per_warp[TF_M]),
                         (int32_t)tf_or_one(tile->tiles_per_warp[TF_N])},
      .warp_size = (int32_t)env->target->limits.warp_size,
      .k_width = {tile->k_width, tile->k_width},
      .is_transposed = tile->transposed == TF_TRUE};
  set_shape(env, plan, &encoding);
  if (!form)
    return encoding;
  encoding.version = form->family->version ? form->family->version
                                           : env->target->arch->matrix_version;
  encoding.acc_bits = tf_type_bits(form->acc);
  encoding.is_paired = tf_form_ctas(form) > 1;
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
    encoding.has_tiles_first[operand] =
        encoding.kind == TF_DOT_WMMA &&
        tf_triton_is_from(env, operand == TILEFIT_OPERAND_ACC ? TF_TRITON_3_7
                                                              : TF_TRITON_3_8);
  TF_FOR_EACH_INPUT (operand)
    if (!tile->k_width)
      encoding.k_width[operand] =
          tf_triton_k_width(env, &plan->instruction, operand);
  return encoding;
}

/// How many of a warp's lanes, and then of the warps, lie along an axis that
/// has room for `runs` threads.
typedef struct spread {
  int32_t lanes, warps;
} spread_t;

static spread_t spread_over(int32_t runs, int32_t warps, int32_t warp_size) {
  int32_t lanes = (int32_t)tf_max(1, tf_min(runs, warp_size));
  return (spread_t){lanes, (int32_t)tf_max(1, tf_min(runs / lanes, warps))};
}

static void add_threads(tf_bases_t *bases, spread_t spread, tf_axis_t first,
                        tf_axis_t second, int32_t warps, int32_t warp_size) {
  tf_bases_repeat(bases, TF_LANE, spread.lanes, first);
  tf_bases_repeat(bases, TF_LANE, warp_size / spread.lanes, second);
  tf_bases_repeat(bases, TF_WARP, spread.warps, first);
  tf_bases_repeat(bases, TF_WARP, warps / spread.warps, second);
}

void tf_coalesced_bases(tf_bases_t *bases, tf_axis_t axis, int32_t run,
                        int32_t warps, int32_t warp_size) {
  int32_t extent = axis == TF_ROW ? bases->rows : bases->columns;
  tf_bases_repeat(bases, TF_ELEMENT, run, axis);
  add_threads(bases, spread_over(extent / run, warps, warp_size), axis,
              tf_other_axis(axis), warps, warp_size);
  tf_bases_fill(bases, axis);
  tf_bases_fill(bases, tf_other_axis(axis));
}

/// The axes along which M and N run in one operand.
typedef struct axes {
  tf_axis_t m, n;
} axes_t;

static void add_fma(const tf_encoding_t *encoding, axes_t axes,
                    tf_bases_t *bases) {
  int32_t warps = encoding->warps[TF_M] * encoding->warps[TF_N];
  int32_t runs = encoding->block[TF_N] / encoding->shape[TF_N];
  if (axes.n != TF_REPLICATED)
    tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_N], axes.n);
  if (axes.m != TF_REPLICATED)
    tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_M], axes.m);
  add_threads(bases, spread_over(runs, warps, encoding->warp_size), axes.n,
              axes.m, warps, encoding->warp_size);
  tf_bases_fill(bases, TF_COLUMN);
  tf_bases_fill(bases, TF_ROW);
}

/// Each warp reads a quarter of the rows. If that is only 16, the upper lanes
/// take the next columns. A second group of warps takes the last repeat.
static void add_tensor_memory(const tf_encoding_t *encoding, bool is_input,
                              tf_bases_t *bases) {
  enum { QUARTERS = 4, LANES = 32 };
  int32_t groups = encoding->warps[TF_M] * encoding->warps[TF_N] / QUARTERS;
  int32_t lanes = encoding->shape[TF_M] / QUARTERS;
  int32_t columns = is_input ? bases->columns : encoding->shape[TF_N];
  int32_t row_repeats = bases->rows / encoding->shape[TF_M];
  bool is_one_wide = columns == bases->columns;
  tf_bases_repeat(bases, TF_LANE, lanes, TF_ROW);
  tf_bases_repeat(bases, TF_WARP, QUARTERS, TF_ROW);
  if (lanes < LANES && is_one_wide) {
    tf_bases_repeat(bases, TF_ELEMENT, columns / (2 * groups), TF_COLUMN);
    tf_bases_repeat(bases, TF_LANE, 2, TF_COLUMN);
    tf_bases_repeat(bases, TF_WARP, groups, TF_COLUMN);
  } else if (lanes < LANES || (is_one_wide && row_repeats == 1)) {
    tf_bases_repeat(bases, TF_ELEMENT, columns / groups, TF_COLUMN);
    tf_bases_repeat(bases, TF_WARP, groups, TF_COLUMN);
    tf_bases_repeat(bases, TF_LANE, LANES / lanes, TF_COLUMN);
  } else {
    tf_bases_repeat(bases, TF_ELEMENT, columns, TF_COLUMN);
    tf_bases_repeat(bases, TF_ELEMENT, row_repeats / (is_one_wide ? groups : 1),
                    TF_ROW);
    tf_bases_repeat(bases, TF_WARP, groups, is_one_wide ? TF_ROW : TF_COLUMN);
  }
  tf_bases_fill(bases, TF_COLUMN);
}

static void add_amd_accumulator(const tf_encoding_t *encoding,
                                tf_bases_t *bases) {
  enum { MFMA_RUN = 4, WMMA_RUN = 8, F64_BITS = 64 };
  // Neighbouring lanes lie across, and a lane's own elements along.
  tf_axis_t across = encoding->is_transposed ? TF_ROW : TF_COLUMN;
  tf_axis_t along = tf_other_axis(across);
  int32_t width = encoding->shape[encoding->is_transposed ? TF_M : TF_N];
  int32_t elements =
      encoding->shape[TF_M] * encoding->shape[TF_N] / encoding->warp_size;
  int32_t run = encoding->kind == TF_DOT_MFMA
                    ? (encoding->acc_bits == F64_BITS ? 1 : MFMA_RUN)
                    : (encoding->version == 1 ? 1 : WMMA_RUN);
  tf_bases_repeat(bases, TF_ELEMENT, run, along);
  tf_bases_repeat(bases, TF_LANE, width, across);
  tf_bases_repeat(bases, TF_LANE, encoding->warp_size / width, along);
  tf_bases_repeat(bases, TF_ELEMENT, elements / run, along);
}

static void add_accumulator(const tf_encoding_t *encoding, tf_bases_t *bases) {
  if (encoding->kind == TF_DOT_MFMA || encoding->kind == TF_DOT_WMMA) {
    add_amd_accumulator(encoding, bases);
    return;
  }
  tf_bases_repeat(bases, TF_ELEMENT, 2, TF_COLUMN);
  tf_bases_repeat(bases, TF_LANE, GROUP_LANES, TF_COLUMN);
  tf_bases_repeat(bases, TF_LANE, GROUPS, TF_ROW);
  tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_M] / GROUPS, TF_ROW);
  tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_N] / (2 * GROUP_LANES),
                  TF_COLUMN);
}

/// One warp's share of one instruction's A or B.
static void add_input(const tf_encoding_t *encoding, tilefit_operand_t input,
                      tf_bases_t *bases) {
  tf_axis_t k = tf_axis_of(input, TF_K), axis = tf_other_axis(k);
  int32_t extent = encoding->shape[tf_outer_dim(input)];
  bool is_nvidia =
      encoding->kind == TF_DOT_MMA || encoding->kind == TF_DOT_WGMMA;
  int32_t groups = is_nvidia ? GROUP_LANES : encoding->warp_size / extent;
  bool is_copied = encoding->kind == TF_DOT_WMMA && encoding->version == 1;
  int32_t k_width = encoding->k_width[input];
  tf_bases_repeat(bases, TF_ELEMENT, k_width, k);
  if (is_nvidia) {
    tf_bases_repeat(bases, TF_LANE, groups, k);
    tf_bases_repeat(bases, TF_LANE, GROUPS, axis);
    tf_bases_repeat(bases, TF_ELEMENT, extent / GROUPS, axis);
    tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_M] / GROUPS, k);
  } else {
    tf_bases_repeat(bases, TF_LANE, extent, axis);
    tf_bases_repeat(bases, TF_LANE, groups, is_copied ? TF_REPLICATED : k);
    int32_t covered = k_width * groups;
    if (extent == TF_NARROW_MFMA_SPAN)
      tf_bases_repeat(bases, TF_ELEMENT, TF_NARROW_MFMA_BLOCKS, k);
    else if (encoding->kind == TF_DOT_WMMA)
      tf_bases_repeat(bases, TF_ELEMENT, encoding->shape[TF_K] / covered, k);
  }
}

static void add_own_tiles(const tf_encoding_t *encoding, tf_dim_t dim,
                          tf_axis_t axis, tf_bases_t *bases) {
  if (axis != TF_REPLICATED)
    tf_bases_repeat(bases, TF_ELEMENT, encoding->tiles_per_warp[dim], axis);
}

/// Repeats a warp's share over its own tiles, the warps, and the rest.
static void add_repeats(const tf_encoding_t *encoding,
                        tilefit_operand_t operand, tf_dim_t dim,
                        tf_bases_t *bases) {
  tf_axis_t axis = tf_axis_of(operand, dim);
  if (!encoding->has_tiles_first[operand])
    add_own_tiles(encoding, dim, axis, bases);
  tf_bases_repeat(bases, TF_WARP, encoding->warps[dim], axis);
  if (axis != TF_REPLICATED)
    tf_bases_fill(bases, axis);
}

void tf_encoding_bases(const tf_encoding_t *encoding, tilefit_operand_t operand,
                       tf_bases_t *out_bases) {
  bool is_input = operand != TILEFIT_OPERAND_ACC;
  axes_t axes = {tf_axis_of(operand, TF_M), tf_axis_of(operand, TF_N)};
  tf_bases_begin(out_bases, encoding->block[tf_dim_of(operand, TF_ROW)],
                 encoding->block[tf_dim_of(operand, TF_COLUMN)]);
  if (encoding->kind == TF_DOT_FMA) {
    add_fma(encoding, axes, out_bases);
    return;
  }
  if (encoding->kind == TF_DOT_TCGEN05) {
    add_tensor_memory(encoding, is_input, out_bases);
    return;
  }
  if (is_input)
    add_input(encoding, operand, out_bases);
  else
    add_accumulator(encoding, out_bases);
  if (encoding->has_tiles_first[operand]) {
    add_own_tiles(encoding, TF_N, axes.n, out_bases);
    add_own_tiles(encoding, TF_M, axes.m, out_bases);
  }
  if (is_input)
    tf_bases_fill(out_bases, tf_axis_of(operand, TF_K));
  // The warps of a wgmma count along M first, and all others along N.
  bool is_m_first = encoding->kind == TF_DOT_WGMMA;
  if (is_m_first)
    tf_bases_repeat(out_bases, TF_WARP, encoding->warps[TF_M], axes.m);
  add_repeats(encoding, operand, TF_N, out_bases);
  if (is_m_first)
    tf_bases_fill(out_bases, TF_ROW);
  else
    add_repeats(encoding, operand, TF_M, out_bases);
}
