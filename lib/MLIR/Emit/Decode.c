//===- Decode.c - From quantized bits to a fragment's floats --------------===//
//
// Conversions from integers are slow on every GPU. So an integer's bits stay
// where they are, in the fraction of a float, the carrier. One multiply-add
// then gives the integer exactly. A signed one is first made unsigned by a
// bias.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Emit/Decode.h"

#include "MLIR/Emit/RegisterOps.h"

#include <math.h>

enum { WORD_BYTES = 4, HALF_BITS = 16 };

tf_iteration_t tf_loops_in_units(tf_builder_t *b, const tf_env_t *env,
                                 tilefit_operand_t input,
                                 const tf_iteration_t *loops) {
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  tf_iteration_t units = *loops;
  if (unit.count > 1) {
    MlirValue *size = &units.sizes[loops->tiled[unit.dim]];
    *size = tf_constant(b, b->i64, tf_known_value(*size) / unit.count);
  }
  return units;
}

tf_task_t tf_task_in_units(tf_kernel_t *kernel, tilefit_operand_t input,
                           const tf_task_t *task) {
  tf_builder_t *b = &kernel->builder;
  tf_storage_unit_t unit = tf_codegen_unit(kernel->env, input);
  tf_task_t units = *task;
  if (unit.count == 1)
    return units;
  MlirValue *counts[] = {&units.starts[task->loops->tiled[unit.dim]],
                         &units.sizes[unit.dim], &units.limits[unit.dim]};
  for (size_t i = 0; i < TF_COUNT_OF(counts); ++i) {
    if (mlirValueIsNull(*counts[i]))
      continue;
    int64_t known = tf_known_value(*counts[i]);
    *counts[i] =
        known == TF_DYNAMIC
            ? tf_div_by(b, *counts[i], unit.count)
            : tf_constant(b, mlirValueGetType(*counts[i]), known / unit.count);
  }
  return units;
}

tf_view_t tf_view_stored(tf_kernel_t *kernel, const tf_array_t *array,
                         const tf_task_t *task, tilefit_operand_t input,
                         tf_dim_t major) {
  tf_builder_t *b = &kernel->builder;
  tf_iteration_t loops = tf_loops_in_units(b, kernel->env, input, task->loops);
  int32_t block[TF_DIM_COUNT];
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    block[dim] = (int32_t)tf_codegen_stored_extent(
        kernel->env, &kernel->plan->tile, input, dim);
  tf_task_t units = tf_task_in_units(kernel, input, task);
  units.loops = &loops;
  units.block = block;
  return tf_view_strided(b, array, &units, input, major);
}

static tf_field_order_t order_of(const tf_decoder_t *decoder) {
  return decoder->terms->decoding.order;
}

/// Finds what each lane has to shift a unit by, if several share it.
static void share_units(tf_decoder_t *decoder) {
  tf_kernel_t *kernel = decoder->terms->site.kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_digits_t *lanes = &decoder->map.index[TF_LANE];
  int64_t count = decoder->unit.count;
  tf_field_order_t order = order_of(decoder);
  for (int64_t lane = 0; lane < tf_layout_count(&decoder->map, TF_LANE); ++lane)
    decoder->by_lane |=
        tf_field_of(order, 0) ^
        tf_field_of(order,
                    tf_digits_offset(lanes, lane).at[decoder->axis] % count);
  if (!decoder->by_lane)
    return;
  MlirValue field = tf_field_at(
      b, order,
      tf_rem_by(b, tf_coordinate_of(b, lanes, kernel->lane).at[decoder->axis],
                count));
  decoder->shift =
      tf_mul_by(b, tf_binary_by(b, "arith.andi", field, decoder->by_lane),
                decoder->unit.bytes * TF_BITS_PER_BYTE / count);
}

int64_t tf_decoder_locate(const tf_decoder_t *decoder, int64_t element) {
  const tf_storage_unit_t *unit = &decoder->unit;
  tf_offset_t offset =
      tf_digits_offset(&decoder->map.index[TF_ELEMENT], element);
  int64_t field =
      tf_field_of(order_of(decoder), offset.at[decoder->axis] % unit->count) &
      ~decoder->by_lane;
  offset.at[decoder->axis] /= unit->count;
  tilefit_slot_t slot = tf_layout_first_slot(
      &decoder->stored,
      (tilefit_position_t){offset.at[TF_ROW], offset.at[TF_COLUMN], 0});
  return (slot.element * unit->count + field) *
         (unit->bytes * TF_BITS_PER_BYTE / unit->count);
}

tf_field_t tf_decoder_field(const tf_decoder_t *decoder, MlirValue word,
                            int64_t bit) {
  tf_builder_t *b = &decoder->terms->site.kernel->builder;
  word = tf_resize(b, word, b->i32);
  if (decoder->by_lane)
    word = tf_binary(b, "arith.shrui", word, decoder->shift);
  return (tf_field_t){word, (int32_t)bit};
}

//===----------------------------------------------------------------------===//
// Stored values
//===----------------------------------------------------------------------===//

/// A float with no fraction. Each 1 in its last place adds `unit` to it, once
/// it has been multiplied by `factor`.
typedef struct carrier {
  uint32_t bits;
  double value, factor, unit;
} carrier_t;

static const carrier_t half = {0x6400, 0x1p10, 1, 1},
                       single = {0x4B000000, 0x1p23, 1, 1};

/// Subnormals add nothing of their own, so any zero point can be the addend.
/// But no factor quite brings them to 1, and a scale has to make up for that.
/// One of f16 would overflow, unless all nibbles are first moved up.
static const carrier_t tiny_half = {0, 0, 0x1p15, 0x1p-9},
                       raised_half = {0, 0, 0x1p19, 0x1p-5},
                       tiny_brain = {0, 0, 0x1p127, 0x1p-6};

/// A pair on its way. It is worth (values * factors - bases) / unit.
typedef struct pair {
  tf_kernel_t *kernel;
  tf_builder_t *b;
  MlirType type;
  MlirValue values;
  double factors[TF_PAIR], bases[TF_PAIR], unit;
} pair_t;

/// A word of four bytes, chosen from those of `low` and then of `high`.
static MlirValue pick_bytes(tf_kernel_t *kernel, MlirValue low, MlirValue high,
                            const int picks[WORD_BYTES]) {
  tf_builder_t *b = &kernel->builder;
  // LLVM would take a shuffle apart, and put it together in more steps.
  if (kernel->env->target->arch->vendor == TF_NVIDIA) {
    int selector = 0;
    for (int i = 0; i < WORD_BYTES; ++i)
      selector |= picks[i] << i * TF_NIBBLE_BITS;
    return tf_build_with(b, "llvm.inline_asm", b->i32, TF_VALUES(low, high),
                         "asm_string = \"prmt.b32 $0, $1, $2, %d;\", "
                         "constraints = \"=r,r,r\"",
                         selector);
  }
  MlirType bytes = tf_vector_of(WORD_BYTES, tf_integer_of(b, 1));
  low = tf_bitcast(b, low, bytes);
  high = tf_bitcast(b, high, bytes);
  return tf_bitcast(b,
                    tf_build_with(b, "llvm.shufflevector", bytes,
                                  TF_VALUES(low, high),
                                  "mask = array<i32: %d, %d, %d, %d>", picks[0],
                                  picks[1], picks[2], picks[3]),
                    b->i32);
}

MlirValue tf_pick_halves(tf_kernel_t *kernel, const MlirValue words[TF_PAIR],
                         bool are_high) {
  int first = are_high ? WORD_BYTES / 2 : 0;
  return pick_bytes(
      kernel, words[0], words[1],
      (int[]){first, first + 1, WORD_BYTES + first, WORD_BYTES + first + 1});
}

/// (word & mask) ^ flips. With two constants ptxas would take two instructions.
static MlirValue mask_and_flip(const pair_t *pair, MlirValue word,
                               uint32_t mask, uint32_t flips) {
  enum { AND_THEN_XOR = 0x6A };
  tf_builder_t *b = pair->b;
  if (pair->kernel->env->target->arch->vendor == TF_NVIDIA)
    return tf_build_with(b, "llvm.inline_asm", b->i32, TF_VALUES(word),
                         "asm_string = \"lop3.b32 $0, $1, %u, %u, %d;\", "
                         "constraints = \"=r,r\"",
                         mask, flips, AND_THEN_XOR);
  word = tf_binary_by(b, "arith.andi", word, (int32_t)mask);
  return tf_binary_by(b, "arith.xori", word, (int32_t)flips);
}

/// Each half gets the byte that holds its field.
static MlirValue carry_in_halves(const pair_t *pair, const tf_field_t *fields,
                                 int32_t bits, uint32_t bias, uint32_t empty) {
  enum { EACH_BYTE = 0x01010101, HIGH = WORD_BYTES };
  int low = fields[0].bit / TF_BITS_PER_BYTE,
      high = fields[1].bit / TF_BITS_PER_BYTE;
  if (bits == TF_BITS_PER_BYTE &&
      mlirValueEqual(fields[0].word, fields[1].word))
    return pick_bytes(pair->kernel,
                      tf_binary_by(pair->b, "arith.xori", fields[0].word,
                                   (int32_t)(bias * EACH_BYTE)),
                      tf_constant(pair->b, pair->b->i32, empty),
                      (int[]){low, HIGH + 1, high, HIGH + 1});
  uint32_t places = 1U << fields[0].bit % TF_BITS_PER_BYTE |
                    1U << (HALF_BITS + fields[1].bit % TF_BITS_PER_BYTE);
  bool is_spread = mlirValueEqual(fields[0].word, fields[1].word) &&
                   high == low + WORD_BYTES / 2;
  MlirValue bytes =
      is_spread ? tf_binary_by(pair->b, "arith.shrui", fields[0].word,
                               low * (int64_t)TF_BITS_PER_BYTE)
                : pick_bytes(pair->kernel, fields[0].word, fields[1].word,
                             (int[]){low, low, HIGH + high, HIGH + high});
  return mask_and_flip(pair, bytes, places * ((1U << bits) - 1),
                       places * bias | empty << HALF_BITS | empty);
}

static MlirValue carry_in_words(const pair_t *pair, const tf_field_t *fields,
                                int32_t bits, uint32_t bias, uint32_t empty) {
  MlirValue words[TF_PAIR];
  for (int i = 0; i < TF_PAIR; ++i) {
    int place = fields[i].bit % HALF_BITS;
    words[i] =
        mask_and_flip(pair,
                      tf_binary_by(pair->b, "arith.shrui", fields[i].word,
                                   fields[i].bit - place),
                      ((1U << bits) - 1) << place, bias << place | empty);
  }
  return tf_vector_from(pair->b, (tf_values_t){words, TF_PAIR});
}

static uint32_t bias_of(tf_type_t stored) {
  int32_t bits = tf_type_bits(stored);
  return stored == tf_type_integer(bits, true) ? 0 : 1U << (bits - 1);
}

static void carry(pair_t *pair, const tf_field_t *given, tf_type_t stored,
                  const carrier_t *carrier) {
  int32_t bits = tf_type_bits(stored);
  uint32_t bias = bias_of(stored);
  bool is_wide = carrier == &single;
  tf_field_t fields[] = {given[0], given[1]};
  for (int i = 0; i < TF_PAIR; ++i)
    if (carrier == &raised_half && fields[i].bit % TF_BITS_PER_BYTE == 0)
      fields[i] = (tf_field_t){
          tf_binary_by(pair->b, "arith.shli", fields[i].word, TF_NIBBLE_BITS),
          fields[i].bit + TF_NIBBLE_BITS};
  pair->values = tf_bitcast(pair->b,
                            (is_wide ? carry_in_words : carry_in_halves)(
                                pair, fields, bits, bias, carrier->bits),
                            tf_vector_of(TF_PAIR, pair->type));
  pair->unit = carrier->unit;
  for (int i = 0; i < TF_PAIR; ++i) {
    int place = fields[i].bit % (is_wide ? HALF_BITS : TF_BITS_PER_BYTE);
    pair->factors[i] = ldexp(carrier->factor, -place);
    pair->bases[i] = carrier->value * pair->factors[i] + bias * carrier->unit;
  }
}

static MlirValue constants_of(const pair_t *pair, double x, double y) {
  tf_builder_t *b = pair->b;
  return tf_vector_from(
      b, TF_VALUES(tf_constant_of(
                       b, mlirFloatAttrDoubleGet(b->context, pair->type, x)),
                   tf_constant_of(
                       b, mlirFloatAttrDoubleGet(b->context, pair->type, y))));
}

static MlirValue times(const pair_t *pair, MlirValue values, double factor) {
  return factor == 1 ? values
                     : tf_binary(pair->b, "arith.mulf", values,
                                 constants_of(pair, factor, factor));
}

static MlirValue decode_floats(const pair_t *pair, const tf_field_t *fields,
                               tf_type_t stored) {
  tf_builder_t *b = pair->b;
  if ((pair->kernel->env->catalog.isa & TF_ISA_SM90) &&
      (stored == TF_F8E4M3FN || stored == TF_F8E5M2)) {
    int low = fields[0].bit / TF_BITS_PER_BYTE,
        high = WORD_BYTES + fields[1].bit / TF_BITS_PER_BYTE;
    MlirValue bytes = pick_bytes(pair->kernel, fields[0].word, fields[1].word,
                                 (int[]){low, high, low, high});
    MlirValue halves = tf_call_intrinsic(
        b,
        stored == TF_F8E5M2 ? "llvm.nvvm.e5m2x2.to.f16x2.rn"
                            : "llvm.nvvm.e4m3x2.to.f16x2.rn",
        tf_vector_of(TF_PAIR, tf_register_type(b, TF_F16)),
        TF_VALUES(tf_resize(b, bytes, tf_integer_of(b, TF_PAIR))));
    return tf_convert(b, halves, pair->type);
  }
  MlirValue floats[TF_PAIR];
  for (int i = 0; i < TF_PAIR; ++i) {
    MlirValue byte = tf_resize(
        b, tf_binary_by(b, "arith.shrui", fields[i].word, fields[i].bit),
        tf_integer_of(b, 1));
    MlirValue narrow = tf_build(b, "arith.bitcast", tf_register_type(b, stored),
                                TF_VALUES(byte));
    floats[i] = tf_build(b, "arith.extf", tf_register_type(b, TF_F32),
                         TF_VALUES(narrow));
  }
  return tf_convert(b, tf_vector_from(b, (tf_values_t){floats, TF_PAIR}),
                    pair->type);
}

//===----------------------------------------------------------------------===//
// Terms
//===----------------------------------------------------------------------===//

/// Whether the term is an integer that can be added to any base exactly.
static bool is_small_integer(const tf_decoding_term_t *term, tf_type_t type) {
  enum { MOST_IN_BF16 = 128, MOST_IN_F16 = 512 };
  bool is_stored = tf_term_is_stored(term);
  double most = fabs(term->constant);
  if (is_stored)
    most += ldexp(1, tf_type_bits(term->type) - (term->type == TF_I8));
  return (!is_stored || tf_type_is_integer(term->type)) &&
         most == floor(most) &&
         most <= (type == TF_BF16 ? MOST_IN_BF16 : MOST_IN_F16);
}

/// The zero point, or NULL.
static const tf_decoding_term_t *zero_point_of(const tf_term_set_t *set) {
  const tf_decoding_term_t *first = set->decoding.terms;
  return set->decoding.count && tf_term_is(first, "arith.subf") ? first : NULL;
}

static tf_type_t stored_type(const tf_term_set_t *set) {
  return set->site.kernel->env->problem.operands[set->site.input].type;
}

static const carrier_t *carrier_for(const tf_term_set_t *set) {
  const tf_decoding_term_t *zero = zero_point_of(set);
  if (set->arithmetic != TF_F16)
    return set->arithmetic == TF_BF16 ? &tiny_brain : &single;
  if (!zero || is_small_integer(zero, TF_F16) || stored_type(set) != TF_UI4)
    return &half;
  const tf_kernel_t *kernel = set->site.kernel;
  return tf_codegen_scales_sums(kernel->env, kernel->plan) ? &tiny_half
                                                           : &raised_half;
}

tf_decoder_t tf_decoder_of(tf_terms_t *terms, tilefit_operand_t input,
                           const tf_placement_t *placement) {
  const tf_env_t *env = terms->kernel->env;
  const tf_term_set_t *set = &terms->on_inputs[input];
  tf_storage_unit_t unit = tf_codegen_unit(env, input);
  tf_decoder_t decoder = {set, unit, tf_codegen_axis(placement, unit.dim),
                          tf_codegen_map(placement, input),
                          .stored =
                              tf_codegen_stored_map(env, placement, input)};
  share_units(&decoder);
  decoder.keeps_unit = tf_codegen_scales_sums(env, terms->kernel->plan);
  if (decoder.keeps_unit && tf_type_is_integer(stored_type(set)))
    terms->factor /= carrier_for(set)->unit;
  return decoder;
}

/// Gives the integers, less their zero point if that takes no further step.
/// Returns how many terms it has applied.
static int32_t decode_integers(pair_t *pair, const tf_field_t *fields,
                               const tf_term_set_t *set,
                               const MlirValue *terms) {
  const tf_decoding_term_t *zero = zero_point_of(set);
  carry(pair, fields, stored_type(set), carrier_for(set));
  bool joins =
      zero && (is_small_integer(zero, set->arithmetic) || pair->bases[0] == 0);
  MlirValue addends = constants_of(pair, -pair->bases[0], -pair->bases[1]);
  if (joins)
    addends = tf_binary(pair->b, "arith.addf", addends,
                        times(pair, terms[0], -pair->unit));
  MlirValue factors = constants_of(pair, pair->factors[0], pair->factors[1]);
  pair->values =
      tf_fma(pair->kernel, (MlirValue[]){pair->values, factors, addends});
  return joins;
}

MlirValue tf_decode_pair(const tf_decoder_t *decoder,
                         const tf_field_t fields[TF_PAIR], int64_t element) {
  const tf_term_set_t *set = decoder->terms;
  const tf_decoding_t *decoding = &set->decoding;
  tf_kernel_t *kernel = set->site.kernel;
  tf_builder_t *b = &kernel->builder;
  MlirValue terms[TF_MAX_DECODING_TERMS];
  for (int32_t i = 0; i < decoding->count; ++i)
    terms[i] = tf_broadcast(b, tf_terms_at(set, i, element), TF_PAIR);
  pair_t pair = {kernel, b, tf_register_type(b, set->arithmetic), .unit = 1};
  int32_t next = 0;
  if (tf_type_is_integer(stored_type(set)))
    next = decode_integers(&pair, fields, set, terms);
  else
    pair.values = decode_floats(&pair, fields, stored_type(set));
  // The first scale takes the unit away.
  for (; next < decoding->count; ++next) {
    const tf_decoding_term_t *term = &decoding->terms[next];
    bool scales = tf_term_is(term, "arith.mulf");
    MlirValue operand =
        times(&pair, terms[next], scales ? 1 / pair.unit : pair.unit);
    pair.unit = scales ? 1 : pair.unit;
    if (scales && next + 2 == decoding->count &&
        !tf_term_is(term + 1, "arith.mulf") &&
        tf_codegen_may_round_less(kernel->env)) {
      MlirValue offset = times(&pair, terms[++next],
                               tf_term_is(term + 1, "arith.subf") ? -1 : 1);
      pair.values = tf_fma(kernel, (MlirValue[]){pair.values, operand, offset});
    } else {
      pair.values = tf_binary(b, term->op, pair.values, operand);
    }
  }
  if (!decoder->keeps_unit)
    pair.values = times(&pair, pair.values, 1 / pair.unit);
  MlirType computed =
      tf_register_type(b, kernel->env->computed[set->site.input]);
  return tf_bitcast(b, tf_convert(b, pair.values, computed), b->i32);
}

void tf_prefetch_stored(tf_kernel_t *kernel, const tf_view_t *view,
                        const tf_placement_t *placement) {
  tf_builder_t *b = &kernel->builder;
  tf_axis_t k = tf_codegen_axis(placement, TF_K);
  int64_t extents[] = {placement->shared.rows, placement->shared.columns};
  extents[k] *= tf_max(kernel->plan->pipeline.depth - 1, 1);
  tf_view_t first = *view;
  first.limits[k] =
      tf_clamp_extent(b, extents[k], tf_constant(b, b->i64, 0), view->sizes[k]);
  int64_t line = TF_LINE_BYTES / view->element_bytes,
          each = tf_ceil_div(extents[TF_COLUMN], line);
  tf_deal_t deal =
      tf_begin_deal(kernel, tf_constant(b, b->i32, each * extents[TF_ROW]));
  tf_coordinate_t at = {{tf_div_by(b, deal.item, each),
                         tf_mul_by(b, tf_rem_by(b, deal.item, each), line)}};
  tf_scope_t exists =
      tf_begin_if(b, tf_view_contains(b, &first, at, (tf_offset_t){0}));
  tf_ptx(b, TF_VALUES(tf_view_address(b, view, at, (tf_offset_t){0})),
         "prefetch.global.L2 [$0];");
  tf_end_if(b, exists);
  tf_end_deal(kernel, deal);
}
