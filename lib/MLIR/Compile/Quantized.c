//===- Quantized.c - Reading an input as it is stored ---------------------===//
//
// Front ends unpack and scale weights through reshapes, so indices come as
// digits of K. Added up with their tensor's strides they rejoin: packed data
// has so many bits for each step along K, and a scale one element for each
// block of it.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Compile/Quantized.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Compile/Constants.h"
#include "MLIR/Match/Inputs.h"

#include <math.h>

int32_t tf_last_sum(const tf_loops_t *loops) {
  for (int32_t loop = loops->count; loop-- > 0;)
    if (loops->roles[loop] == TF_K && loops->extents[loop] != 1)
      return loop;
  return TF_NO_LOOP;
}

typedef struct reader {
  tf_host_t *host;
  const tf_loops_t *loops;
  tilefit_operand_t input;
  /// The last summed loop.
  int32_t sum;
} reader_t;

/// Where an element lies in its tensor, or in the dense memref behind that.
static bool locate(const reader_t *reader, tf_element_t element, int64_t unit,
                   tf_index_sum_t *out_place) {
  MlirType type = mlirValueGetType(element.value);
  if (!tf_element_is_addressable(element) || element.is_padded ||
      tf_check_storage(element.value) ||
      !(mlirTypeIsARankedTensor(type) ||
        (mlirTypeIsAMemRef(type) &&
         mlirTypeEqual(type, tf_dense_memref(type)))))
    return false;
  *out_place = (tf_index_sum_t){0};
  for (intptr_t d = mlirAffineMapGetNumResults(element.map); d-- > 0;) {
    tf_index_sum_t index = tf_index_at(reader->loops, element.map, d);
    if (unit == TF_DYNAMIC)
      return false;
    tf_index_add(reader->loops, out_place, &index, unit);
    unit = tf_size_product(unit, tf_dim_size(type, d));
  }
  return true;
}

/// Takes `stride` for each `block` along K out of `place`. Returns false unless
/// that is all that K adds to it.
static bool take_sums(const reader_t *reader, tf_index_sum_t *place,
                      int64_t *out_stride, int64_t block) {
  const tf_loops_t *loops = reader->loops;
  tf_loop_set_t sums = tf_loops_of_role(loops, TF_K);
  *out_stride = 0;
  for (int32_t i = 0; i < place->count; ++i)
    if (sums & TF_LOOP_BIT(place->terms[i].loop) &&
        (!*out_stride || place->terms[i].stride < *out_stride))
      *out_stride = place->terms[i].stride;
  tf_index_sum_t along = tf_index_of_loops(loops, sums);
  tf_index_divide(loops, &along, block);
  tf_index_add(loops, place, &along, -*out_stride);
  return *out_stride >= 0 && !(tf_index_loops(loops, place) & sums);
}

/// The array of a `place`, with strides of `unit` bits. One loop of M or N may
/// be divided, if it is all that there is.
static bool make_array(const reader_t *reader, MlirValue tensor,
                       MlirType element, const tf_index_sum_t *place,
                       int64_t unit, tf_array_t *out_array,
                       int64_t *out_block) {
  tf_host_t *host = reader->host;
  const tf_loops_t *loops = reader->loops;
  if (place->unknown || place->offset < 0 ||
      place->offset % tf_max(unit, TF_BITS_PER_BYTE))
    return false;
  tf_array_t whole = tf_host_array(host, tf_host_buffer(host, tensor));
  MlirValue offset = tf_host_word(host, place->offset / TF_BITS_PER_BYTE);
  *out_array = (tf_array_t){
      tf_pointer_add(&host->builder, whole.address, offset),
      tf_gcd(whole.alignment, tf_known_factor(offset)), .element = element};
  *out_block = 1;
  int role = tf_outer_dim(reader->input);
  for (int32_t i = 0; i < place->count; ++i) {
    const tf_index_term_t *term = &place->terms[i];
    if (term->modulus || term->stride < 0 || term->stride % unit ||
        (term->divisor > 1 &&
         (place->count > 1 || loops->extents[term->loop] == TF_DYNAMIC ||
          loops->roles[term->loop] != role ||
          loops->extents[term->loop] != tf_loops_size(loops, role))))
      return false;
    *out_block = term->divisor;
    out_array->strides[term->loop] = tf_host_word(host, term->stride / unit);
  }
  return true;
}

/// Where a field of `bits` lies, in bits. It is all of its element, or `shift`
/// bits up in it.
static bool locate_field(const reader_t *reader, tf_element_t element,
                         MlirAffineExpr shift, int64_t bits,
                         tf_index_sum_t *out_place) {
  int64_t word_bits =
      tf_stored_bytes(tf_element_type(mlirValueGetType(element.value))) *
      TF_BITS_PER_BYTE;
  if (!word_bits || (!shift.ptr && word_bits != bits) ||
      !locate(reader, element, word_bits, out_place))
    return false;
  if (shift.ptr) {
    tf_index_sum_t within =
        tf_index_read(reader->loops, shift, (MlirAffineMap){0});
    tf_index_add(reader->loops, out_place, &within, 1);
  }
  return true;
}

/// Takes out of `place` where each `count` neighbours along `dim` lie within
/// their word. Returns false unless they fill it, with fields of `bits`.
static bool take_fields(const reader_t *reader, tf_index_sum_t *place,
                        tf_dim_t dim, int64_t bits, int64_t count,
                        tf_field_order_t *out_order) {
  const tf_loops_t *loops = reader->loops;
  const tf_index_sum_t whole = *place;
  int64_t size = tf_loops_size(loops, dim),
          first = whole.offset % (count * bits), places[TF_MAX_FIELDS] = {0};
  if (size <= count || size % count || first < 0)
    return false;
  tf_index_sum_t along = tf_index_of_loops(loops, tf_loops_of_role(loops, dim));
  for (const tf_index_term_t *term = whole.terms;
       term != whole.terms + whole.count; ++term) {
    int64_t weight = 0;
    for (int32_t i = 0; i < along.count; ++i)
      if (along.terms[i].loop == term->loop)
        weight = along.terms[i].stride * term->divisor;
    if (!weight || count % weight)
      continue;
    tf_index_sum_t words = {.count = 1, .terms = {*term}};
    words.terms->stride = 1;
    tf_index_add(loops, place, &words, -term->stride);
    tf_index_sum_t within = tf_index_divide(loops, &words, count / weight);
    tf_index_add(loops, place, &words, term->stride * count / weight);
    if (within.unknown)
      return false;
    int64_t extent = (int64_t)tf_index_range(loops, &within).most + 1;
    for (int64_t i = 0; i < count; ++i)
      places[i] += i / weight % extent * term->stride;
  }
  place->offset -= first;
  *out_order = 0;
  uint32_t filled = 0;
  for (int64_t i = 0; i < count; ++i) {
    int64_t bit = first + places[i];
    if (bit < 0 || bit >= count * bits || bit % bits)
      return false;
    filled |= 1U << bit / bits;
    *out_order |= (tf_field_order_t)(i ^ bit / bits) << i * TF_NIBBLE_BITS;
  }
  return filled + 1 == 1U << count;
}

/// Has M or N count words of `count` neighbours, if it is one loop, and gives
/// that loop's term.
static tf_index_term_t *count_words(const reader_t *reader,
                                    tf_index_sum_t *place, int64_t count) {
  const tf_loops_t *loops = reader->loops;
  int role = tf_outer_dim(reader->input);
  tf_index_term_t *found = NULL;
  for (tf_index_term_t *term = place->terms;
       term != place->terms + place->count; ++term) {
    if (loops->roles[term->loop] != role)
      continue;
    if (found || term->divisor != count ||
        loops->extents[term->loop] != tf_loops_size(loops, role))
      return NULL;
    found = term;
  }
  if (found)
    found->divisor = 1;
  return found;
}

/// Whether the data lies in such units. If so, `place` counts those, and K is
/// taken out of it: `out_stride` bits for each.
static bool take_units(const reader_t *reader, tf_index_sum_t *place,
                       tf_storage_unit_t unit, int64_t *out_stride,
                       tf_field_order_t *out_order) {
  tf_index_sum_t rest = *place;
  int64_t bits = unit.bytes * TF_BITS_PER_BYTE;
  if ((unit.count > 1 &&
       !(take_fields(reader, &rest, unit.dim, bits / unit.count, unit.count,
                     out_order) &&
         (unit.dim == TF_K || count_words(reader, &rest, unit.count)))) ||
      !take_sums(reader, &rest, out_stride,
                 unit.dim == TF_K ? unit.count : 1) ||
      !*out_stride || *out_stride % bits)
    return false;
  for (int32_t i = 0; i < rest.count; ++i)
    if (rest.terms[i].modulus)
      return false;
  *place = rest;
  return true;
}

/// Tries the narrowest units first, and tells `operand` of those that it finds.
static bool read_data(const reader_t *reader, const tf_source_t *source,
                      tf_operand_t *operand, tf_array_t *out_array,
                      tf_field_order_t *out_order) {
  enum { WIDEST_WORD = 4 };
  tf_host_t *host = reader->host;
  MlirType element = tf_element_type(mlirValueGetType(source->data.value));
  bool is_integer = tf_type_is_integer(operand->type);
  int64_t bits = tf_type_bits(operand->type), stride, block;
  tf_index_sum_t place;
  if (!locate_field(reader, source->data, source->shift, bits, &place))
    return false;
  for (int64_t bytes = 1; bytes <= (is_integer ? WIDEST_WORD : 1); bytes *= 2)
    for (int packs_k = 1; packs_k >= 0; --packs_k) {
      int64_t word = bytes * TF_BITS_PER_BYTE;
      tf_storage_unit_t unit = {packs_k ? TF_K : tf_outer_dim(reader->input),
                                word / bits, bytes};
      if (word % bits || unit.count > TF_MAX_FIELDS ||
          !take_units(reader, &place, unit, &stride, out_order))
        continue;
      if (!make_array(reader, source->data.value,
                      is_integer ? tf_integer_of(&host->builder, bytes)
                                 : element,
                      &place, word, out_array, &block))
        return false;
      out_array->strides[reader->sum] = tf_host_word(host, stride / word);
      operand->word_bytes = unit.count > 1 ? (uint8_t)bytes : 0;
      operand->packs_k = unit.count > 1 && packs_k;
      return block == 1;
    }
  return false;
}

/// Nibbles in another order along M or N are located as if they had the natural
/// one.
static void take_order(const reader_t *reader, tf_index_sum_t *place,
                       tf_field_order_t *out_order) {
  tf_index_sum_t rest = *place;
  tf_field_order_t order;
  if (!take_fields(reader, &rest, tf_outer_dim(reader->input), TF_NIBBLE_BITS,
                   TF_MAX_FIELDS, &order))
    return;
  tf_index_term_t *words = count_words(reader, &rest, TF_MAX_FIELDS);
  if (!words || words->stride != (int64_t)TF_MAX_FIELDS * TF_NIBBLE_BITS)
    return;
  words->stride = TF_NIBBLE_BITS;
  *place = rest;
  *out_order = order;
}

static bool read_stored_term(const reader_t *reader, tf_term_source_t source,
                             tf_decoding_term_t *term) {
  int64_t bits = tf_type_bits(source.type), stride;
  bool is_integer = tf_type_is_integer(source.type);
  if (is_integer ? bits != TF_NIBBLE_BITS && bits % TF_BITS_PER_BYTE
                 : source.type != TF_F16 && source.type != TF_BF16 &&
                       source.type != TF_F32)
    return false;
  tf_builder_t *b = &reader->host->builder;
  MlirType element = is_integer ? tf_integer_of(b, tf_bytes(bits))
                                : tf_register_type(b, source.type);
  tf_index_sum_t place;
  if (!locate_field(reader, source.data, source.shift, bits, &place))
    return false;
  term->order = 0;
  if (bits == TF_NIBBLE_BITS)
    take_order(reader, &place, &term->order);
  if (!take_sums(reader, &place, &stride, term->k_block) || stride % bits ||
      !make_array(reader, source.data.value, element, &place, bits,
                  &term->array, &term->outer_block))
    return false;
  term->type = source.type;
  term->rounded = source.rounded;
  term->constant = source.addend;
  if (stride)
    term->array.strides[reader->sum] =
        tf_host_word(reader->host, stride / bits);
  return true;
}

/// Reads it from as early in the program as a kernel can.
static bool read_term(const reader_t *reader, tf_element_t element,
                      int64_t scale_block, tf_decoding_term_t *term) {
  const tf_loops_t *loops = reader->loops;
  term->type = tf_value_type(element.value);
  tf_term_source_t source = tf_term_read(loops, element);
  // An export gives a scale as an f64, and rounds it.
  if (tf_element_is_literal(loops, element, &term->constant) ||
      (source.rounded &&
       tf_element_is_literal(loops, source.data, &term->constant)))
    return true;
  int64_t block = tf_scale_block(loops, element);
  term->k_block = block ? block : tf_loops_size(loops, TF_K);
  return term->type && block >= 0 &&
         (!block || (scale_block && block % scale_block == 0)) &&
         (read_stored_term(reader, source, term) ||
          read_stored_term(
              reader, (tf_term_source_t){element, .type = term->type}, term));
}

/// A factor of the products counts as a scale of B if it changes along N, and
/// otherwise as one of A.
static tf_element_t product_scale_of(const reader_t *reader,
                                     tf_element_t scale) {
  if (!scale.value.ptr)
    return scale;
  bool is_of_b = (tf_element_variation(reader->loops, scale).loops &
                  tf_loops_of_role(reader->loops, TF_N)) != 0;
  return is_of_b == (reader->input == TILEFIT_OPERAND_B) ? scale
                                                         : (tf_element_t){0};
}

static bool read_terms(const reader_t *reader, const tf_work_t *work,
                       const tf_source_t *source, int64_t scale_block,
                       tf_decoding_t *decoding) {
  const struct {
    tf_element_t element;
    const char *op;
    bool is_inverted;
  } all[] = {
      {source->zero_point, .op = "arith.subf"},
      {source->scale, "arith.mulf", source->divides_by_scale},
      {source->outer_scale, "arith.mulf", source->divides_by_outer_scale},
      {source->offset,
       .op = source->subtracts_offset ? "arith.subf" : "arith.addf"},
      {product_scale_of(reader, work->product_scales[0]), .op = "arith.mulf"},
      {product_scale_of(reader, work->product_scales[1]), .op = "arith.mulf"}};
  tf_loop_set_t others = tf_loops_of_role(
      reader->loops, tf_outer_dim(tf_operand_swapped(reader->input)));
  for (size_t i = 0; i < TF_COUNT_OF(all); ++i) {
    if (!all[i].element.value.ptr)
      continue;
    if (decoding->count == TF_MAX_DECODING_TERMS ||
        (tf_element_variation(reader->loops, all[i].element).loops & others))
      return false;
    tf_decoding_term_t *term = &decoding->terms[decoding->count++];
    *term = (tf_decoding_term_t){all[i].op, .is_inverted = all[i].is_inverted};
    if (!read_term(reader, all[i].element, scale_block, term))
      return false;
  }
  return true;
}

tilefit_status_t tf_host_read_quantized(tf_host_t *host, const tf_work_t *work,
                                        tf_env_t *env, tilefit_operand_t input,
                                        tf_array_t *out_array,
                                        tf_decoding_t *out_decoding,
                                        tilefit_error_t *out_error) {
  const reader_t reader = {host, &work->loops, input,
                           tf_last_sum(&work->loops)};
  const tf_source_t *source = tf_work_source(work, &env->problem, input);
  tf_operand_t *operand = &env->problem.operands[input];
  bool decodes = tf_codegen_decodes(env, input);
  int64_t k = tf_loops_size(&work->loops, TF_K);
  *out_decoding = (tf_decoding_t){0};
  if ((!decodes && env->scaling != TF_SCALED_ON_SUM) ||
      reader.sum == TF_NO_LOOP || k <= TF_PAIR || k % TF_PAIR ||
      source->pads_decoded ||
      !read_data(&reader, source, operand, out_array, &out_decoding->order) ||
      (!decodes && operand->word_bytes))
    return TF_UNSUPPORTED(out_error, "no kernel decodes %c from %s as it lies",
                          "AB"[input], tf_type_name(operand->type));
  if (!read_terms(&reader, work, source, env->problem.scale_block,
                  out_decoding))
    return TF_UNSUPPORTED(
        out_error, "no kernel reads the scales of %c as they lie", "AB"[input]);
  return TILEFIT_OK;
}

static void substitute(const tf_loops_t *loops, MlirAffineMap order,
                       tf_element_t *element) {
  if (element->value.ptr && element->map.ptr &&
      !mlirAffineMapGetNumSymbols(element->map))
    element->map = tf_index_compose(loops, element->map, order);
}

void tf_pair_nibbles(tf_work_t *work, const tf_env_t *env) {
  const tf_loops_t *loops = &work->loops;
  tilefit_operand_t input = tf_codegen_decoded_input(env);
  MlirAffineExpr shift = tf_work_source(work, &env->problem, input)->shift;
  if (!shift.ptr || !tf_codegen_decodes(env, input) ||
      tf_env_decodes(env, tf_operand_swapped(input)))
    return;
  tf_index_sum_t field = tf_index_read(loops, shift, (MlirAffineMap){0});
  int32_t sum = tf_last_sum(loops);
  int64_t distance = field.terms->divisor, k = tf_loops_size(loops, TF_K);
  if (sum == TF_NO_LOOP || field.count != 1 || field.unknown ||
      field.terms->loop != sum || distance == 1 || loops->extents[sum] != k ||
      k % (TF_PAIR * distance) ||
      env->problem.scale_block % (TF_PAIR * distance))
    return;
  tf_index_sum_t indices[TF_MAX_LOOPS];
  for (int32_t loop = 0; loop < loops->count; ++loop)
    indices[loop] = tf_index_of_loops(loops, TF_LOOP_BIT(loop));
  tf_index_sum_t block = indices[sum],
                 half = tf_index_divide(loops, &block, TF_PAIR);
  indices[sum] = tf_index_divide(loops, &block, distance);
  tf_index_add(loops, &indices[sum], &half, distance);
  tf_index_add(loops, &indices[sum], &block, TF_PAIR * distance);
  MlirContext context = mlirAffineExprGetContext(shift);
  MlirAffineMap order = tf_index_map(context, loops, indices, loops->count);
  // No term changes within a block, so only the data are affected.
  TF_FOR_EACH_INPUT (each)
    for (int32_t i = 0; i < work->signature.reading_counts[each]; ++i) {
      tf_source_t *source = &work->sources[each][i];
      substitute(loops, order, &source->data);
      if (!source->shift.ptr)
        continue;
      field = tf_index_read(loops, source->shift, order);
      source->shift = tf_index_expr(context, &field);
    }
}

/// Whether f16 holds the integers of an input, less their zero point.
static bool is_exact_in_f16(const tf_work_t *work, const tf_operand_t *operand,
                            const tf_source_t *source) {
  double literal;
  tf_element_t zero = source->zero_point;
  if (!tf_type_is_integer(operand->type) || operand->has_offset)
    return false;
  if (!zero.value.ptr)
    return true;
  return tf_element_is_literal(&work->loops, zero, &literal)
             ? literal == floor(literal) && fabs(literal) <= UINT8_MAX
             : tf_type_is_integer(tf_term_read(&work->loops, zero).type);
}

bool tf_suit_quantized(const tf_work_t *work, tf_env_t *env) {
  tf_problem_t *problem = &env->problem;
  bool scales_products = work->product_scales[0].value.ptr != NULL,
       is_exact = true;
  if (scales_products && !problem->scale_type)
    problem->scale_type = TF_F32;
  TF_FOR_EACH_INPUT (input) {
    const tf_source_t *source = tf_work_source(work, problem, input);
    problem->operands[input].has_offset = source->offset.value.ptr != NULL;
    is_exact &= is_exact_in_f16(work, &problem->operands[input], source);
  }
  tf_env_prepare(env);
  bool has_zero_point = problem->a.has_zero_point || problem->b.has_zero_point;
  if (env->scaling == TF_SCALED_ON_SUM && !has_zero_point)
    return true;
  // No instruction takes a zero point, so both inputs are decoded.
  if (env->scaling == TF_SCALED_ON_SUM && is_exact) {
    problem->a.computed = problem->b.computed = TF_F16;
    problem->acc = TF_F32;
    tf_env_prepare(env);
    return true;
  }
  // Two decoded inputs are scaled on their sums, so no offset can follow.
  bool decodes_both = tf_env_decodes(env, TILEFIT_OPERAND_A) &&
                      tf_env_decodes(env, TILEFIT_OPERAND_B);
  return env->scaling == TF_SCALED_ON_DECODE && !scales_products &&
         !(decodes_both && (problem->a.has_offset || problem->b.has_offset));
}
