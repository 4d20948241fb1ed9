//===- Inputs.c - The types that a product's inputs really have -----------===//

#include "MLIR/Match/Inputs.h"

/// Bounds on the search, which keep the pass linear.
enum { MAX_STEPS = 48, MAX_VISITS = 64, MAX_PIECES = 16 };

/// Anything shorter is an elementwise factor, and no scale.
enum { SCALE_BLOCK_UNIT = 8 };

/// An input, as far back as it has been followed.
typedef struct trail {
  tf_reading_t reading;
  tf_source_t source;
} trail_t;

typedef struct reader {
  const tf_loops_t *loops;
  int budget;
} reader_t;

static bool is_unsigned(tf_type_t type) {
  return tf_type_is_integer(type) &&
         type == tf_type_integer(tf_type_bits(type), true);
}

static int32_t bits_of(const trail_t *trail) {
  return trail->reading.type ? tf_type_bits(trail->reading.type) : INT32_MAX;
}

/// The type in which the first operand of a cast has the value that its result
/// has as `type`. TF_NO_TYPE if the cast may change the value.
static tf_type_t type_before(tf_opcode_t cast, MlirValue value,
                             tf_type_t type) {
  tf_type_t own = tf_value_type(tf_value_operand(value, 0));
  if (cast == TF_OPCODE_ZERO_EXTEND || cast == TF_OPCODE_UNSIGNED_TO_FLOAT)
    return own ? tf_type_integer(tf_type_bits(own), true) : own;
  return cast == TF_OPCODE_SIGNED_TO_FLOAT ||
                 (cast == TF_OPCODE_EXTEND && !is_unsigned(type))
             ? own
             : TF_NO_TYPE;
}

//===----------------------------------------------------------------------===//
// Scales and zero points
//===----------------------------------------------------------------------===//

/// As tf_scale_block, but of any length, and counting all of K like any other.
static int64_t run_along_k(const tf_loops_t *loops,
                           const tf_variation_t *variation) {
  int64_t block = 1;
  for (int loop = 0; loop < loops->count; ++loop)
    if (loops->roles[loop] == TF_K)
      block =
          tf_size_product(block, variation->runs[loop] ? variation->runs[loop]
                                                       : loops->extents[loop]);
  return block > 0 && block <= TF_MAX_NUMBER ? block : -1;
}

int32_t tf_scale_block(const tf_loops_t *loops, tf_element_t scale) {
  tf_variation_t variation = tf_element_variation(loops, scale);
  if (!(variation.loops & tf_loops_of_role(loops, TF_K)))
    return 0;
  int64_t block = run_along_k(loops, &variation);
  return block % SCALE_BLOCK_UNIT ? -1 : (int32_t)block;
}

/// Steps back over extensions that keep the element's kind and sign.
static tf_element_t narrowest(const tf_loops_t *loops, tf_element_t element) {
  tf_element_t rest = element;
  for (int i = 0;
       i < MAX_PIECES && tf_element_resolve(loops, &rest) == TF_OPCODE_EXTEND;
       ++i)
    element = rest = tf_element_operand(rest, 0);
  return tf_element_source(loops, element);
}

/// Makes `term` the trail's zero point or offset.
static bool add_term(const tf_loops_t *loops, trail_t *trail, tf_element_t term,
                     bool subtracts) {
  tf_source_t *source = &trail->source;
  bool is_offset = source->scale.value.ptr || !subtracts;
  tf_element_t *slot = is_offset ? &source->offset : &source->zero_point;
  int32_t block = tf_scale_block(loops, term);
  double literal;
  if (tf_element_is_literal(loops, term, &literal) && literal == 0)
    return true;
  if (slot->value.ptr || source->offset.value.ptr || block < 0)
    return false;
  *slot = narrowest(loops, term);
  source->subtracts_offset = is_offset && subtracts;
  trail->reading.has_zero_point = true;
  trail->reading.scale_block =
      (int32_t)tf_gcd(trail->reading.scale_block, block);
  return true;
}

static bool add_scale(const tf_loops_t *loops, trail_t *trail,
                      tf_element_t scale, bool divides) {
  tf_source_t *source = &trail->source;
  int32_t block = tf_scale_block(loops, scale);
  if (block < 0 || source->offset.value.ptr || source->outer_scale.value.ptr ||
      tf_type_is_integer(tf_value_type(scale.value)))
    return false;
  scale = narrowest(loops, scale);
  if (source->scale.value.ptr) {
    source->outer_scale = scale;
    source->divides_by_outer_scale = divides;
    return block == 0;
  }
  source->scale = scale;
  source->divides_by_scale = divides;
  trail->reading.scale_type = tf_value_type(scale.value);
  trail->reading.scale_block =
      (int32_t)tf_gcd(trail->reading.scale_block, block);
  return true;
}

/// The scale of an arith.scaling_extf, which is meant for an instruction.
static bool add_block_scale(const tf_loops_t *loops, trail_t *trail,
                            tf_element_t scale) {
  tf_variation_t variation = tf_element_variation(loops, scale);
  int64_t block = run_along_k(loops, &variation);
  if (block < 2 || trail->source.scale.value.ptr ||
      trail->reading.has_zero_point)
    return false;
  tf_type_t type = tf_value_type(scale.value);
  trail->source.scale = tf_element_source(loops, scale);
  // It takes only the exponent of a wider scale.
  trail->reading.scale_type =
      tf_type_bits(type) > TF_BITS_PER_BYTE ? TF_F8E8M0FNU : type;
  trail->reading.scale_block = (int32_t)block;
  return true;
}

//===----------------------------------------------------------------------===//
// Packed integers
//===----------------------------------------------------------------------===//

/// The operand of a shift by a constant, or -1.
static int64_t distance_of(const tf_loops_t *loops, tf_element_t shift) {
  tf_index_sum_t index = tf_element_index(loops, tf_element_operand(shift, 1));
  return tf_index_is_constant(&index) && index.offset < INT8_MAX ? index.offset
                                                                 : -1;
}

/// The width of a mask of low bits, or 0.
static int32_t mask_bits(const tf_loops_t *loops, tf_element_t mask) {
  double value;
  return tf_element_is_literal(loops, mask, &value) && value > 0 &&
                 value <= UINT8_MAX && tf_is_power_of_two((int64_t)value + 1)
             ? __builtin_ctz((unsigned)value + 1)
             : 0;
}

static void take_bits(const tf_loops_t *loops, trail_t *trail, tf_type_t type,
                      tf_element_t word, const tf_index_sum_t *shift) {
  // The bits are the same in the word that a wider one was extended from.
  tf_element_t narrow = word;
  tf_opcode_t opcode = tf_element_resolve(loops, &narrow);
  if (opcode == TF_OPCODE_EXTEND || opcode == TF_OPCODE_ZERO_EXTEND) {
    narrow = tf_element_operand(narrow, 0);
    if (type && tf_index_range(loops, shift).most + tf_type_bits(type) <=
                    tf_type_bits(tf_value_type(narrow.value)))
      word = narrow;
  }
  trail->reading.type = type;
  if (shift->unknown)
    return;
  trail->source.data = tf_element_source(loops, word);
  trail->source.shift =
      tf_index_expr(mlirTypeGetContext(mlirValueGetType(word.value)), shift);
}

/// The low bits of `word`, which may have been shifted down first.
static void take_low_bits(const tf_loops_t *loops, trail_t *trail,
                          tf_type_t type, tf_element_t word) {
  tf_element_t shifted = word;
  tf_opcode_t opcode = tf_element_resolve(loops, &shifted);
  // A word that has been cut short still has its low bits.
  if (opcode == TF_OPCODE_TRUNCATE) {
    word = shifted = tf_element_operand(shifted, 0);
    opcode = tf_element_resolve(loops, &shifted);
  }
  tf_index_sum_t shift = {0};
  if (opcode == TF_OPCODE_SHIFT_RIGHT ||
      opcode == TF_OPCODE_SHIFT_RIGHT_SIGNED) {
    shift = tf_element_index(loops, tf_element_operand(shifted, 1));
    word = tf_element_operand(shifted, 0);
  }
  take_bits(loops, trail, type, word, &shift);
}

/// Whether a resolved element is a mask that clears no bit from `first` up.
static bool keeps_high_bits(const tf_loops_t *loops, tf_element_t masked,
                            int64_t first) {
  enum { MOST_BITS = 32 };
  int32_t bits = tf_type_bits(tf_value_type(masked.value));
  double mask;
  if (tf_value_opcode(masked.value) != TF_OPCODE_AND || bits > MOST_BITS ||
      first >= bits ||
      !tf_element_is_literal(loops, tf_element_operand(masked, 1), &mask))
    return false;
  uint64_t wanted = (UINT64_C(1) << bits) - (UINT64_C(1) << first);
  return ((uint64_t)(int64_t)mask & wanted) == wanted;
}

/// The high bits of a word, which may have been shifted up or masked first.
static void take_high_bits(const tf_loops_t *loops, trail_t *trail,
                           tf_element_t shifted, bool is_signed) {
  int64_t down = distance_of(loops, shifted), up = 0;
  tf_element_t word = tf_element_operand(shifted, 0), raised = word;
  if (tf_element_resolve(loops, &raised) == TF_OPCODE_SHIFT_LEFT) {
    up = distance_of(loops, raised);
    word = tf_element_operand(raised, 0);
  } else if (down > 0 && keeps_high_bits(loops, raised, down)) {
    word = tf_element_operand(raised, 0);
  }
  if (up >= 0 && down > 0 && down >= up &&
      !(is_signed && is_unsigned(trail->reading.type)))
    take_bits(loops, trail,
              tf_type_integer(bits_of(trail) - (int32_t)down, !is_signed), word,
              &(tf_index_sum_t){.offset = down - up});
}

static void unpack(const tf_loops_t *loops, tf_opcode_t opcode,
                   tf_element_t element, trail_t *trail) {
  if (opcode == TF_OPCODE_TRUNCATE) {
    take_low_bits(loops, trail, trail->reading.type,
                  tf_element_operand(element, 0));
    return;
  }
  if (opcode != TF_OPCODE_AND) {
    take_high_bits(loops, trail, element,
                   opcode == TF_OPCODE_SHIFT_RIGHT_SIGNED);
    return;
  }
  for (int side = 0; side < 2; ++side) {
    int32_t bits = mask_bits(loops, tf_element_operand(element, !side));
    if (bits > 1 && bits < bits_of(trail))
      take_low_bits(loops, trail, tf_type_integer(bits, true),
                    tf_element_operand(element, side));
  }
}

//===----------------------------------------------------------------------===//
// Following an input back
//===----------------------------------------------------------------------===//

static trail_t decode(reader_t *reader, tf_element_t element, tf_type_t type);

static tf_index_sum_t shift_of(const tf_loops_t *loops, const trail_t *trail) {
  return trail->source.shift.ptr
             ? tf_index_read(loops, trail->source.shift, (MlirAffineMap){0})
             : tf_index_unknown(loops, 0);
}

/// The tensors that a whole is made of, along `dim`.
typedef struct pieces {
  int64_t count, dim;
  MlirValue at[MAX_PIECES];
  /// They take turns, rather than follow each other.
  bool alternate;
} pieces_t;

static bool list_concatenated(MlirOperation op, pieces_t *out_pieces) {
  *out_pieces = (pieces_t){.count = mlirOperationGetNumOperands(op)};
  for (intptr_t i = 0; i < tf_min(out_pieces->count, MAX_PIECES); ++i)
    out_pieces->at[i] = mlirOperationGetOperand(op, i);
  return out_pieces->count <= MAX_PIECES &&
         tf_attribute_numbers(tf_op_attribute(op, "dim"), &out_pieces->dim,
                              1) == 1;
}

/// Adds the piece of an insertion into every `count`th place along one
/// dimension, such as whole[:, 1::2].
static bool list_inserted(MlirOperation op, pieces_t *pieces) {
  MlirValue piece = mlirOperationGetOperand(op, 0);
  MlirType type = mlirValueGetType(piece),
           whole = mlirValueGetType(mlirOperationGetOperand(op, 1));
  int64_t offsets[TF_MAX_LOOPS], strides[TF_MAX_LOOPS],
      rank = mlirShapedTypeGetRank(whole);
  if (rank > TF_MAX_LOOPS || rank != mlirShapedTypeGetRank(type) ||
      !mlirShapedTypeHasStaticShape(whole) ||
      tf_attribute_numbers(tf_op_attribute(op, "static_offsets"), offsets,
                           TF_MAX_LOOPS) != rank ||
      tf_attribute_numbers(tf_op_attribute(op, "static_strides"), strides,
                           TF_MAX_LOOPS) != rank)
    return false;
  for (int64_t d = 0; d < rank && !pieces->count; ++d)
    if (strides[d] > 1 && strides[d] <= MAX_PIECES)
      *pieces = (pieces_t){strides[d], d, .alternate = true};
  for (int64_t d = 0; d < rank; ++d)
    if (strides[d] != (d == pieces->dim ? pieces->count : 1) ||
        offsets[d] < 0 || offsets[d] >= strides[d] ||
        tf_dim_size(type, d) * strides[d] != tf_dim_size(whole, d))
      return false;
  if (!pieces->count || pieces->at[offsets[pieces->dim]].ptr)
    return false;
  pieces->at[offsets[pieces->dim]] = piece;
  return true;
}

static bool list_pieces(MlirValue whole, pieces_t *out_pieces) {
  if (tf_value_opcode(whole) == TF_OPCODE_CONCATENATE)
    return list_concatenated(tf_defining_op(whole), out_pieces);
  *out_pieces = (pieces_t){0};
  for (int64_t i = 0; i < tf_max(out_pieces->count, 1);
       ++i, whole = tf_value_operand(whole, 1))
    if (tf_value_opcode(whole) != TF_OPCODE_INSERT_SLICE ||
        !list_inserted(tf_defining_op(whole), out_pieces))
      return false;
  return true;
}

/// Pieces of one narrow type make up a tensor of that type. If they are fields
/// of one word, it is packed.
static void decode_pieces(reader_t *reader, tf_element_t whole,
                          trail_t *trail) {
  const tf_loops_t *loops = reader->loops;
  pieces_t pieces;
  if (whole.is_padded || !list_pieces(whole.value, &pieces))
    return;
  int64_t dim = pieces.dim;
  MlirType type = mlirValueGetType(pieces.at[0]);
  tf_index_sum_t high = tf_index_at(loops, whole.map, dim);
  tf_index_sum_t low = tf_index_divide(
      loops, &high, pieces.alternate ? pieces.count : tf_dim_size(type, dim));
  tf_index_sum_t piece = pieces.alternate ? low : high,
                 within = pieces.alternate ? high : low;
  trail_t first = *trail;
  int64_t start = 0, step = 0;
  bool is_packed = !piece.unknown;
  for (intptr_t i = 0; i < pieces.count; ++i) {
    MlirValue value = pieces.at[i];
    trail_t own =
        decode(reader, tf_element_with_index(loops, whole, value, dim, &within),
               trail->reading.type);
    tf_index_sum_t shift = shift_of(loops, &own);
    first = i ? first : own;
    start = i ? start : shift.offset;
    step = i == 1 ? shift.offset - start : step;
    if (own.reading.type != first.reading.type || own.reading.scale_type ||
        own.reading.has_zero_point || tf_check_storage(value))
      return;
    is_packed &=
        mlirTypeEqual(mlirValueGetType(value), type) &&
        tf_index_is_constant(&shift) && shift.offset == start + i * step &&
        mlirValueEqual(own.source.data.value, first.source.data.value) &&
        own.source.data.map.ptr == first.source.data.map.ptr;
  }
  trail->reading.type = first.reading.type;
  tf_index_sum_t shift = {.offset = start};
  tf_index_add(loops, &shift, &piece, step);
  if (is_packed) {
    trail->source.data = first.source.data;
    trail->source.shift = tf_index_expr(mlirTypeGetContext(type), &shift);
  }
}

/// Whether arithmetic that led from `narrow` to `wide` is a dequantization.
static bool is_quantized(const trail_t *narrow, const trail_t *wide) {
  return bits_of(narrow) > 1 && bits_of(narrow) <= TF_BITS_PER_BYTE &&
         bits_of(narrow) < bits_of(wide);
}

static void decode_arithmetic(reader_t *reader, tf_opcode_t opcode,
                              tf_element_t element, trail_t *trail) {
  const tf_loops_t *loops = reader->loops;
  bool commutes = opcode == TF_OPCODE_ADD || opcode == TF_OPCODE_MULTIPLY;
  for (int side = 0; side <= commutes; ++side) {
    tf_element_t data = tf_element_operand(element, side),
                 other = tf_element_operand(element, !side);
    other.is_padded = false;
    trail_t narrow =
        decode(reader, data,
               opcode == TF_OPCODE_SCALING_EXTEND ? tf_value_type(data.value)
                                                  : trail->reading.type);
    if (is_quantized(&narrow, trail) &&
        (opcode == TF_OPCODE_SCALING_EXTEND
             ? add_block_scale(loops, &narrow, other)
         : opcode == TF_OPCODE_MULTIPLY || opcode == TF_OPCODE_DIVIDE
             ? add_scale(loops, &narrow, other, opcode == TF_OPCODE_DIVIDE)
             : add_term(loops, &narrow, other, opcode == TF_OPCODE_SUBTRACT))) {
      *trail = narrow;
      trail->source.pads_decoded |= element.is_padded;
      return;
    }
  }
}

static void decode_cast(reader_t *reader, tf_opcode_t opcode,
                        tf_element_t element, trail_t *trail) {
  tf_element_t operand = tf_element_operand(element, 0);
  tf_type_t type =
      opcode == TF_OPCODE_TRUNCATE
          ? tf_value_type(operand.value)
          : type_before(opcode, element.value, trail->reading.type);
  if (!type)
    return;
  trail_t narrow = decode(reader, operand, type);
  // A difference from a zero point may not fit a narrower integer.
  bool may_wrap =
      tf_type_is_integer(trail->reading.type) && narrow.reading.has_zero_point;
  if (opcode == TF_OPCODE_EXTEND || opcode == TF_OPCODE_ZERO_EXTEND ||
      (is_quantized(&narrow, trail) && !may_wrap))
    *trail = narrow;
}

/// The narrowest reading of an element whose value is of `type`.
static trail_t decode(reader_t *reader, tf_element_t element, tf_type_t type) {
  const tf_loops_t *loops = reader->loops;
  trail_t trail = {.reading.type = type,
                   .source.data = tf_element_source(loops, element)};
  tf_opcode_t opcode = --reader->budget < 0
                           ? TF_OPCODE_UNKNOWN
                           : tf_element_resolve(loops, &element);
  trail_t next = trail;
  if (opcode == TF_OPCODE_CONCATENATE || opcode == TF_OPCODE_INSERT_SLICE)
    decode_pieces(reader, element, &next);
  else if (opcode == TF_OPCODE_ADD || opcode == TF_OPCODE_SUBTRACT ||
           opcode == TF_OPCODE_MULTIPLY || opcode == TF_OPCODE_DIVIDE ||
           opcode == TF_OPCODE_SCALING_EXTEND)
    decode_arithmetic(reader, opcode, element, &next);
  else if (opcode == TF_OPCODE_AND || opcode == TF_OPCODE_SHIFT_RIGHT ||
           opcode == TF_OPCODE_SHIFT_RIGHT_SIGNED ||
           (opcode == TF_OPCODE_TRUNCATE && tf_type_is_integer(type) &&
            tf_type_bits(type) < TF_BITS_PER_BYTE))
    unpack(loops, opcode, element, &next);
  else if (tf_opcode_is_cast(opcode))
    decode_cast(reader, opcode, element, &next);
  return next.reading.type ? next : trail;
}

static void add_narrower(tf_work_t *work, tilefit_operand_t input,
                         const trail_t *trail) {
  tf_reading_t *readings = work->signature.readings[input];
  tf_source_t *sources = work->sources[input];
  int32_t *count = &work->signature.reading_counts[input];
  *count -= *count == TF_MAX_READINGS;
  memmove(&readings[1], readings, (size_t)*count * sizeof *readings);
  memmove(&sources[1], sources, (size_t)(*count)++ * sizeof *sources);
  memcpy(readings, &trail->reading, sizeof *readings);
  sources[0] = trail->source;
}

/// Adds each type that a tensor holds the input in, and last the narrowest that
/// it was extended from. Leaves `element` at what computes that.
static tf_opcode_t read_extensions(tf_work_t *work, tilefit_operand_t input,
                                   tf_element_t *element) {
  trail_t trail;
  memset(&trail, 0, sizeof trail);
  trail.reading.type = tf_value_type(element->value);
  trail.source.data = *element;
  bool is_stored = false, is_direct = true;
  for (int steps = 0;; ++steps) {
    is_stored |= mlirTypeIsAShaped(mlirValueGetType(element->value));
    if (tf_element_is_addressable(*element))
      trail.source.data = *element;
    tf_opcode_t opcode = tf_value_opcode(element->value);
    bool extends =
        opcode == TF_OPCODE_EXTEND || opcode == TF_OPCODE_ZERO_EXTEND;
    tf_type_t narrow =
        extends && steps < MAX_STEPS
            ? type_before(opcode, element->value, trail.reading.type)
            : TF_NO_TYPE;
    if (!narrow && steps < MAX_STEPS && !tf_opcode_is_elementwise(opcode) &&
        tf_element_step(&work->loops, element))
      continue;
    trail.reading.is_plain =
        !work->signature.reading_counts[input] || (is_stored && is_direct);
    if (trail.reading.type && (is_stored || !narrow))
      add_narrower(work, input, &trail);
    if (!narrow)
      return opcode;
    is_direct &= !element->is_padded;
    trail.source.data = *element = tf_element_operand(*element, 0);
    trail.reading.type = narrow;
    is_stored = false;
  }
}

const char *tf_input_read(tf_work_t *work, tilefit_operand_t input,
                          tf_element_t factor) {
  tf_opcode_t opcode = read_extensions(work, input, &factor);
  int32_t *count = &work->signature.reading_counts[input];
  if (!*count)
    return "no GPU has a type like its inputs'";
  if (!opcode)
    return NULL;
  tf_type_t wide = work->signature.readings[input][0].type;
  trail_t trail = decode(&(reader_t){&work->loops, MAX_VISITS}, factor, wide);
  bool is_narrower = bits_of(&trail) < tf_type_bits(wide);
  // Block scales are part of a plain contraction, which then has no other type.
  trail.reading.is_plain = opcode == TF_OPCODE_SCALING_EXTEND;
  if (trail.reading.is_plain && work->signature.is_plain &&
      mlirOperationEqual(
          mlirOperationGetParentOperation(tf_defining_op(factor.value)),
          work->op)) {
    if (!is_narrower)
      return "its scales do not each serve a fixed block of K";
    *count = 0;
  }
  if (!tf_type_is_integer(wide) && bits_of(&trail) <= TF_BITS_PER_BYTE)
    trail.reading.decoded = wide;
  if (is_narrower)
    add_narrower(work, input, &trail);
  else if (trail.source.shift.ptr)
    work->sources[input][0] = trail.source;
  return NULL;
}

/// A term that is only converted, to a float that may not hold it.
static tf_term_source_t read_rounded(const tf_loops_t *loops,
                                     tf_element_t term) {
  tf_term_source_t source = {term, .type = tf_value_type(term.value)};
  tf_opcode_t opcode = tf_element_resolve(loops, &term);
  if (tf_type_is_integer(source.type) ||
      (opcode != TF_OPCODE_TRUNCATE && opcode != TF_OPCODE_SIGNED_TO_FLOAT))
    return source;
  source.rounded = source.type;
  source.data = tf_element_source(loops, tf_element_operand(term, 0));
  source.type = tf_value_type(source.data.value);
  return source;
}

tf_term_source_t tf_term_read(const tf_loops_t *loops, tf_element_t term) {
  trail_t trail =
      decode(&(reader_t){loops, MAX_VISITS}, term, tf_value_type(term.value));
  const tf_source_t *source = &trail.source;
  tf_term_source_t stored = {source->data, source->shift,
                             .type = trail.reading.type};
  if (!tf_type_is_integer(stored.type) || source->zero_point.value.ptr ||
      source->scale.value.ptr ||
      (source->offset.value.ptr &&
       !tf_element_is_literal(loops, source->offset, &stored.addend)))
    return read_rounded(loops, term);
  return stored;
}
