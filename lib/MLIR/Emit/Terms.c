//===- Terms.c - Scales, zero points and offsets in registers -------------===//

#include "MLIR/Emit/Terms.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/RegisterOps.h"
#include "Tile/Geometry.h"

#include <math.h>

enum { SECTOR_BYTES = 32 };

MlirValue tf_field_at(tf_builder_t *b, tf_field_order_t order,
                      MlirValue index) {
  if (!order)
    return index;
  MlirValue flips = tf_binary(
      b, "arith.shrui", tf_constant(b, mlirValueGetType(index), order),
      tf_mul_by(b, tf_rem_by(b, index, TF_MAX_FIELDS), TF_NIBBLE_BITS));
  return tf_binary(b, "arith.xori", index, tf_rem_by(b, flips, TF_MAX_FIELDS));
}

static bool is_stored(const tf_decoding_term_t *term) {
  return !mlirValueIsNull(term->array.address);
}

static bool varies_along(const tf_terms_t *terms,
                         const tf_decoding_term_t *term, tf_dim_t dim) {
  return is_stored(term) &&
         tf_array_has_loop(&term->array, terms->task->loops->tiled[dim]);
}

/// Where the terms of one of the lane's elements are among their values.
static int64_t slot_of(const tf_terms_t *terms, tilefit_operand_t input,
                       int64_t element) {
  const tf_input_terms_t *own = &terms->inputs[input];
  const tf_digits_t *digits = &own->layout.index[TF_ELEMENT];
  tf_axis_t k = tf_axis_of(input, TF_K);
  int64_t slot = tf_digits_offset(digits, element).at[k] / own->span,
          slots = own->spans;
  TF_FOR_EACH_DIGIT (digit, digits) {
    if (digit->axis == tf_axis_of(input, tf_outer_dim(input))) {
      slot += element % digit->extent * slots;
      slots *= digit->extent;
    }
    element /= digit->extent;
  }
  return slot;
}

static int64_t count_slots(const tf_terms_t *terms, tilefit_operand_t input) {
  const tf_layout_t *layout = &terms->inputs[input].layout;
  return slot_of(terms, input, tf_layout_count(layout, TF_ELEMENT) - 1) + 1;
}

/// Whether the term can be applied in a 16-bit type.
static bool suits(const tf_decoding_term_t *term, tf_type_t type) {
  enum { EXACT_IN_BF16 = 256 };
  if (term->rounded || !tf_type_is_integer(term->type))
    return (term->rounded ? term->rounded : term->type) == type;
  int32_t bits = is_stored(term) ? tf_type_bits(term->type) : 0;
  return ldexp(1, bits) - 1 + fabs(term->constant) <= EXACT_IN_BF16;
}

static tf_input_terms_t on_input(const tf_kernel_t *kernel,
                                 tilefit_operand_t input,
                                 const tf_placement_t *placement) {
  const tf_env_t *env = kernel->env;
  int64_t slice = tf_codegen_slice_k(kernel->plan),
          granule = tf_plan_k_granule(env, kernel->plan);
  int64_t span = tf_gcd(slice, env->problem.scale_block);
  // Then the lanes' runs lie under different scales.
  if (span % granule)
    span = granule;
  return (tf_input_terms_t){.layout = placement->layout,
                            env->computed[input],
                            span,
                            .spans = slice / span};
}

/// A step's sums have one scale along K.
static tf_input_terms_t on_sums(tilefit_operand_t input,
                                const tf_placement_t *sums) {
  tf_input_terms_t own = {.arithmetic = TF_F32, .span = 1, .spans = 1};
  tf_axis_t outer = tf_axis_of(input, tf_outer_dim(input));
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &sums->layout.index[index])
      tf_layout_add(&own.layout, index, digit->extent,
                    digit->axis == outer ? outer : TF_REPLICATED,
                    digit->stride);
  return own;
}

static tf_input_terms_t capture(tf_kernel_t *kernel, tilefit_operand_t input,
                                const tf_decoding_t *decoding,
                                const tf_placement_t *placements) {
  tf_input_terms_t own = tf_codegen_decodes(kernel->env, input)
                             ? on_input(kernel, input, &placements[input])
                             : on_sums(input, &placements[TILEFIT_OPERAND_ACC]);
  own.decoding = *decoding;
  for (int32_t i = 0; i < decoding->count; ++i) {
    tf_decoding_term_t *term = &own.decoding.terms[i];
    term->array = tf_kernel_capture_array(kernel, &term->array);
    if (!suits(term, own.arithmetic))
      own.arithmetic = TF_F32;
  }
  return own;
}

/// The plan has room for a scale and a zero point of the scale's width.
static tf_scale_table_t table_for(const tf_terms_t *terms,
                                  tilefit_operand_t input) {
  const tf_input_terms_t *own = &terms->inputs[input];
  tf_scale_table_t table =
      tf_codegen_scale_table(terms->kernel->env, terms->kernel->plan, input);
  int64_t bits = 0;
  for (int32_t i = 0; i < own->decoding.count; ++i)
    if (varies_along(terms, &own->decoding.terms[i], TF_K))
      bits += tf_type_bits(own->arithmetic);
  return bits && tf_bytes(bits) <= table.entry_bytes ? table
                                                     : (tf_scale_table_t){0};
}

/// Whether its neighbours along `dim` are neighbours in memory.
static bool lies_along(const tf_terms_t *terms, const tf_decoding_term_t *term,
                       tf_dim_t dim) {
  return varies_along(terms, term, dim) &&
         tf_known_value(term->array.strides[terms->task->loops->tiled[dim]]) ==
             1;
}

static bool is_tabled(const tf_terms_t *terms, tilefit_operand_t input,
                      int32_t term) {
  const tf_input_terms_t *own = &terms->inputs[input];
  return own->table.blocks &&
         varies_along(terms, &own->decoding.terms[term], TF_K);
}

tf_terms_t tf_terms_begin(tf_kernel_t *kernel, const tf_decoding_t *decodings,
                          const tf_placement_t *placements,
                          const tf_task_t *task, tf_values_t *sums) {
  tf_terms_t terms = {kernel, .task = task};
  int64_t count = sums->count;
  TF_FOR_EACH_INPUT (input)
    if (decodings &&
        (decodings[input].count || tf_codegen_decodes(kernel->env, input))) {
      terms.inputs[input] =
          capture(kernel, input, &decodings[input], placements);
      terms.inputs[input].table = table_for(&terms, input);
      count += decodings[input].count * count_slots(&terms, input);
    }
  MlirValue *all = tf_kernel_allocate(kernel, count).at;
  if (kernel->is_out_of_memory)
    return terms;
  sums->at = memcpy(all, sums->at, (size_t)sums->count * sizeof *all);
  terms.carried = *sums;
  TF_FOR_EACH_INPUT (input) {
    tf_input_terms_t *own = &terms.inputs[input];
    for (int32_t i = 0; i < own->decoding.count; ++i) {
      int64_t slots = count_slots(&terms, input);
      if (varies_along(&terms, &own->decoding.terms[i], TF_K) &&
          !own->table.blocks) {
        own->values[i] = (tf_values_t){all + terms.carried.count, slots};
        terms.carried.count += slots;
      } else {
        own->values[i] = (tf_values_t){all + (count -= slots), slots};
      }
    }
  }
  return terms;
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

/// A term's element in memory. `shift` is null unless it is a nibble.
typedef struct location {
  MlirValue address, shift;
} location_t;

/// Past an edge it takes the last row's or the last block's, which only ever
/// meet zeros, or go into sums that are not stored.
static location_t locate(tf_builder_t *b, const tf_terms_t *terms,
                         tilefit_operand_t input,
                         const tf_decoding_term_t *term,
                         tf_coordinate_t within) {
  const tf_task_t *task = terms->task;
  const tf_iteration_t *loops = task->loops;
  MlirValue indices[TF_MAX_LOOPS];
  memcpy(indices, task->starts, sizeof indices);
  TF_FOR_EACH_AXIS (axis) {
    tf_dim_t dim = tf_dim_of(input, axis);
    int32_t loop = loops->tiled[dim];
    if (!varies_along(terms, term, dim))
      continue;
    int64_t block = dim == TF_K ? term->k_block : term->outer_block;
    MlirValue index = indices[loop];
    // If one element serves the whole tile, its loads are all the same.
    if (dim == TF_K || block % task->block[dim] ||
        (loops->overlaps[dim] &&
         !tf_is_known_multiple(loops->sizes[loop], task->block[dim])))
      index = tf_add(b, index, tf_resize(b, within.at[axis], b->i64));
    if (dim == TF_K || !mlirValueIsNull(task->limits[dim]))
      index = tf_binary(b, "arith.minui", index,
                        tf_add_by(b, loops->sizes[loop], -1));
    indices[loop] = tf_field_at(b, dim == TF_K ? 0 : term->order,
                                tf_div_by(b, index, block));
  }
  MlirValue address = tf_array_address(b, &term->array, loops, indices);
  if (tf_type_bits(term->type) != TF_NIBBLE_BITS)
    return (location_t){address, TF_NO_VALUE};
  MlirValue first = term->array.address;
  MlirValue nibble =
      tf_sub(b, tf_build(b, "llvm.ptrtoint", b->i64, TF_VALUES(address)),
             tf_build(b, "llvm.ptrtoint", b->i64, TF_VALUES(first)));
  MlirValue shift = tf_mul_by(b, tf_rem_by(b, nibble, 2), TF_NIBBLE_BITS);
  return (location_t){tf_pointer_add(b, first, tf_div_by(b, nibble, 2)),
                      tf_resize(b, shift, term->array.element)};
}

static MlirValue constant_of(tf_builder_t *b, tf_type_t type, double value) {
  return tf_constant_of(
      b, mlirFloatAttrDoubleGet(b->context, tf_register_type(b, type), value));
}

static MlirValue convert(tf_builder_t *b, const tf_decoding_term_t *term,
                         MlirValue value, MlirValue shift, tf_type_t type) {
  if (tf_type_is_integer(term->type)) {
    int32_t bits = tf_type_bits(term->type);
    bool is_unsigned = term->type == tf_type_integer(bits, true);
    if (!mlirValueIsNull(shift)) {
      value = tf_binary(b, "arith.shrui", value, shift);
      value = tf_binary_by(b, is_unsigned ? "arith.shrui" : "arith.shrsi",
                           tf_binary_by(b, "arith.shli", value, bits), bits);
    }
    value = tf_build(b, is_unsigned ? "arith.uitofp" : "arith.sitofp",
                     tf_register_type(b, TF_F32), TF_VALUES(value));
    if (term->constant != 0)
      value = tf_binary(b, "arith.addf", value,
                        constant_of(b, TF_F32, term->constant));
  }
  value = tf_broadcast(b, value, 1);
  if (term->rounded)
    value = tf_convert(b, value, tf_register_type(b, term->rounded));
  return tf_extract(b, tf_convert(b, value, tf_register_type(b, type)), 0);
}

/// `early` issues the load.
static MlirValue fetch(const tf_terms_t *terms, tf_builder_t *early,
                       tilefit_operand_t input, int32_t i,
                       tf_coordinate_t within) {
  tf_builder_t *b = &terms->kernel->builder;
  const tf_input_terms_t *own = &terms->inputs[input];
  const tf_decoding_term_t *term = &own->decoding.terms[i];
  if (!is_stored(term))
    return constant_of(b, own->arithmetic, term->constant);
  location_t at = locate(early, terms, input, term, within);
  MlirValue loaded = tf_load(early, term->array.element, at.address,
                             tf_bytes_of_scalar(term->array.element));
  return convert(b, term, loaded, at.shift, own->arithmetic);
}

/// Where the lane's first element that takes the values of `slot` is.
static tf_coordinate_t place_of(const tf_terms_t *terms, tf_builder_t *b,
                                tilefit_operand_t input, int64_t slot) {
  const tf_digits_t *digits = terms->inputs[input].layout.index;
  int64_t element = 0;
  while (slot_of(terms, input, element) != slot)
    ++element;
  tf_coordinate_t first = tf_coordinate_move(
      b, tf_coordinate_of(b, &digits[TF_WARP], terms->kernel->warp),
      &digits[TF_LANE], terms->kernel->lane);
  return tf_coordinate_add(b, first,
                           tf_digits_offset(&digits[TF_ELEMENT], element));
}

static tf_coordinate_t at_step(const tf_terms_t *terms, tf_builder_t *b,
                               tilefit_operand_t input, tf_coordinate_t within,
                               MlirValue step) {
  MlirValue *k = &within.at[tf_axis_of(input, TF_K)];
  *k = tf_add(b, *k, tf_mul_by(b, step, terms->task->block[TF_K]));
  return within;
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

/// The entry for the element `within` the block, at `step`.
static MlirValue entry_address(const tf_terms_t *terms, tilefit_operand_t input,
                               tf_coordinate_t within, MlirValue step) {
  tf_kernel_t *kernel = terms->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_scale_table_t *table = &terms->inputs[input].table;
  int64_t stage = kernel->plan->buffers[TF_SCALES_INDEX].size;
  tf_axis_t k = tf_axis_of(input, TF_K);
  MlirValue entry = tf_add(
      b, within.at[!k],
      tf_mul_by(b, tf_div_by(b, within.at[k], table->span), table->pitch));
  MlirValue first = tf_pointer_add_by(
      b, tf_kernel_buffer(kernel, TF_SCALES_INDEX),
      input == TILEFIT_OPERAND_A ? 0 : stage - tf_scale_table_bytes(table));
  first = tf_pointer_add(
      b, first, tf_mul_by(b, tf_rem_by(b, step, TF_SCALE_STAGES), stage));
  return tf_pointer_add(b, first, tf_mul_by(b, entry, table->entry_bytes));
}

/// Which entry is number `index`. Neighbours are those in global memory.
static tf_coordinate_t entry_at(const tf_terms_t *terms, tf_builder_t *b,
                                tilefit_operand_t input, MlirValue index) {
  const tf_input_terms_t *own = &terms->inputs[input];
  tf_dim_t dim = tf_outer_dim(input);
  bool is_k_major = false;
  for (int32_t i = 0; i < own->decoding.count; ++i)
    is_k_major |= lies_along(terms, &own->decoding.terms[i], TF_K);
  const tf_digit_t digits[] = {
      {tf_axis_of(input, dim), terms->task->block[dim], 1},
      {tf_axis_of(input, TF_K), (int32_t)own->table.blocks,
       (int32_t)own->table.span}};
  return tf_coordinate_of(
      b, &(tf_digits_t){2, {digits[is_k_major], digits[!is_k_major]}}, index);
}

/// Threads past the last entry start again from the first.
static void fill_table(const tf_terms_t *terms, tf_builder_t *early,
                       tilefit_operand_t input, MlirValue step) {
  tf_kernel_t *kernel = terms->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_input_terms_t *own = &terms->inputs[input];
  int64_t count = own->table.blocks * terms->task->block[tf_outer_dim(input)],
          threads = tf_plan_threads(kernel->env, kernel->plan);
  for (int64_t first = 0; first < count; first += threads) {
    MlirValue index = tf_add_by(early, kernel->thread, first);
    tf_coordinate_t within = entry_at(terms, early, input, index);
    MlirValue storage[TF_MAX_DECODING_TERMS];
    tf_values_t entry = {storage, 0};
    for (int32_t i = 0; i < own->decoding.count; ++i)
      if (is_tabled(terms, input, i))
        entry.at[entry.count++] = fetch(
            terms, early, input, i, at_step(terms, early, input, within, step));
    tf_scope_t exists = tf_begin_if(
        b, first + threads <= count
               ? TF_NO_VALUE
               : tf_is_less(b, index, tf_constant(b, b->i32, count)));
    tf_store(b, tf_vector_from(b, entry),
             entry_address(terms, input, within, step), own->table.entry_bytes);
    tf_end_if(b, exists);
  }
}

static void read_table(const tf_terms_t *terms, tilefit_operand_t input,
                       MlirValue step) {
  tf_builder_t *b = &terms->kernel->builder;
  const tf_input_terms_t *own = &terms->inputs[input];
  int64_t count = 0;
  for (int32_t i = 0; i < own->decoding.count; ++i)
    count += is_tabled(terms, input, i);
  for (int64_t slot = 0; count && slot < count_slots(terms, input); ++slot) {
    MlirValue entry = tf_load(
        b, tf_vector_of(count, tf_register_type(b, own->arithmetic)),
        entry_address(terms, input, place_of(terms, b, input, slot), step),
        own->table.entry_bytes);
    for (int32_t i = 0, field = 0; i < own->decoding.count; ++i)
      if (is_tabled(terms, input, i))
        own->values[i].at[slot] = tf_extract(b, entry, field++);
  }
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

tf_builder_t tf_terms_mark(tf_builder_t *b) {
  return tf_builder_before(tf_defining_op(tf_constant(b, b->i32, 0)));
}

void tf_terms_load(const tf_terms_t *terms, tf_builder_t *early,
                   MlirValue step) {
  bool is_first = mlirValueIsNull(step);
  step =
      is_first ? tf_constant(early, early->i32, 0) : tf_add_by(early, step, 1);
  TF_FOR_EACH_INPUT (input) {
    const tf_input_terms_t *own = &terms->inputs[input];
    fill_table(terms, early, input, step);
    for (int32_t i = 0; i < own->decoding.count; ++i) {
      if (is_tabled(terms, input, i) ||
          !(is_first || varies_along(terms, &own->decoding.terms[i], TF_K)))
        continue;
      for (int64_t slot = 0; slot < own->values[i].count; ++slot)
        own->values[i].at[slot] =
            fetch(terms, early, input, i,
                  at_step(terms, early, input,
                          place_of(terms, early, input, slot), step));
    }
  }
}

void tf_terms_read(const tf_terms_t *terms, MlirValue step) {
  TF_FOR_EACH_INPUT (input)
    read_table(terms, input, step);
}

MlirValue tf_terms_at(const tf_terms_t *terms, tilefit_operand_t input,
                      int32_t term, int64_t element) {
  return terms->inputs[input].values[term].at[slot_of(terms, input, element)];
}

tf_registers_t tf_scaled_zero(tf_kernel_t *kernel, const tf_registers_t *sums) {
  MlirValue zero = constant_of(&kernel->builder, TF_F32, 0);
  tf_registers_t total = {
      TF_F32,
      sums->layout,
      {mlirValueGetType(zero), 1, 1},
      tf_kernel_allocate(kernel, tf_layout_count(&sums->layout, TF_ELEMENT))};
  for (int64_t i = 0; i < total.values.count; ++i)
    total.values.at[i] = zero;
  return total;
}

void tf_terms_add_scaled(const tf_terms_t *terms, const tf_registers_t *sums,
                         tf_registers_t *total) {
  tf_kernel_t *kernel = terms->kernel;
  tf_builder_t *b = &kernel->builder;
  for (int64_t i = 0; i < total->values.count && !kernel->is_out_of_memory;
       ++i) {
    MlirValue scale = constant_of(b, TF_F32, 1);
    TF_FOR_EACH_INPUT (input)
      for (int32_t j = 0; j < terms->inputs[input].decoding.count; ++j)
        scale =
            tf_binary(b, "arith.mulf", scale, tf_terms_at(terms, input, j, i));
    MlirValue sum =
        convert(b, &(tf_decoding_term_t){.type = sums->type},
                tf_registers_element(b, sums, i), TF_NO_VALUE, TF_F32);
    total->values.at[i] =
        tf_fma(kernel, (MlirValue[]){sum, scale, total->values.at[i]});
  }
}

/// The block's threads take its sectors in turn.
static void prefetch_term(const tf_terms_t *terms, tilefit_operand_t input,
                          const tf_decoding_term_t *term) {
  tf_kernel_t *kernel = terms->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_task_t *task = terms->task;
  const tf_dim_t dims[] = {tf_outer_dim(input), TF_K};
  int64_t spacings[] = {term->outer_block, term->k_block};
  for (size_t i = 0; i < TF_COUNT_OF(dims); ++i)
    if (lies_along(terms, term, dims[i]))
      spacings[i] *= SECTOR_BYTES * TF_BITS_PER_BYTE / tf_type_bits(term->type);
  int64_t rows = tf_ceil_div(task->block[dims[0]], spacings[0]),
          threads = tf_plan_threads(kernel->env, kernel->plan);
  MlirValue count = tf_resize(
      b, tf_mul_by(b, tf_ceil_div_by(b, task->sizes[TF_K], spacings[1]), rows),
      b->i32);
  tf_scope_t rounds =
      tf_begin_for(b, tf_ceil_div_by(b, count, threads), TF_NO_VALUES);
  MlirValue index =
      tf_add(b, kernel->thread, tf_mul_by(b, rounds.counter, threads));
  tf_scope_t exists = tf_begin_if(b, tf_is_less(b, index, count));
  tf_coordinate_t within;
  within.at[tf_axis_of(input, dims[0])] =
      tf_mul_by(b, tf_rem_by(b, index, rows), spacings[0]);
  within.at[tf_axis_of(input, TF_K)] =
      tf_mul_by(b, tf_div_by(b, index, rows), spacings[1]);
  tf_ptx(b, TF_VALUES(locate(b, terms, input, term, within).address),
         "prefetch.global.L2 [$0];");
  tf_end_if(b, exists);
  tf_end_for(b, rounds, TF_NO_VALUES);
}

void tf_terms_prefetch(const tf_terms_t *terms) {
  if (terms->kernel->env->target->arch->vendor != TF_NVIDIA)
    return;
  TF_FOR_EACH_INPUT (input) {
    const tf_decoding_t *decoding = &terms->inputs[input].decoding;
    for (int32_t i = 0; i < decoding->count; ++i)
      if (is_stored(&decoding->terms[i]))
        prefetch_term(terms, input, &decoding->terms[i]);
  }
}
