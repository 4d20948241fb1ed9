//===- Terms.c - Scales, zero points and offsets in registers -------------===//

#include "MLIR/Emit/Terms.h"

#include "MLIR/Emit/RegisterOps.h"
#include "Tile/Geometry.h"

#include <math.h>

static const tf_term_set_t *end_of(const tf_terms_t *terms) {
  return terms->sets + TF_COUNT_OF(terms->sets);
}

static bool varies_along_k(const tf_term_set_t *set, int32_t term) {
  return tf_term_varies_along(&set->decoding.terms[term], set->site.task, TF_K);
}

static bool is_tabled(const tf_term_set_t *set, int32_t term) {
  return set->table.blocks && varies_along_k(set, term);
}

/// Where the terms of one of the lane's elements are among their values.
static int64_t slot_of(const tf_term_set_t *set, int64_t element) {
  const tf_digits_t *digits = &set->layout.index[TF_ELEMENT];
  tf_axis_t k = tf_site_k_axis(&set->site);
  int64_t slot = tf_digits_offset(digits, element).at[k] / set->span,
          slots = set->spans;
  TF_FOR_EACH_DIGIT (digit, digits) {
    if (digit->axis == !k) {
      slot += element % digit->extent * slots;
      slots *= digit->extent;
    }
    element /= digit->extent;
  }
  return slot;
}

static int64_t count_slots(const tf_term_set_t *set) {
  return set->decoding.count
             ? slot_of(set, tf_layout_count(&set->layout, TF_ELEMENT) - 1) + 1
             : 0;
}

/// Whether the term can be applied in a 16-bit type.
static bool suits(const tf_decoding_term_t *term, tf_type_t type) {
  enum { EXACT_IN_BF16 = 256 };
  if (term->is_inverted)
    return false;
  bool is_integer = tf_term_is_stored(term)
                        ? tf_type_is_integer(term->type)
                        : term->constant == floor(term->constant);
  if (term->rounded || !is_integer)
    return (term->rounded ? term->rounded : term->type) == type;
  int32_t bits = tf_term_is_stored(term) ? tf_type_bits(term->type) : 0;
  return ldexp(1, bits) - 1 + fabs(term->constant) <= EXACT_IN_BF16;
}

/// A set without terms.
static tf_term_set_t on_input(tf_term_site_t site,
                              const tf_placement_t *placement) {
  const tf_kernel_t *kernel = site.kernel;
  int64_t span = tf_codegen_span(kernel->env, kernel->plan);
  return (tf_term_set_t){site, .layout = placement->layout,
                         kernel->env->computed[site.input], span,
                         .spans = tf_codegen_slice_k(kernel->plan) / span};
}

static tf_term_set_t on_sums(const tf_term_set_t *on_input,
                             const tf_placement_t *sums) {
  tilefit_operand_t input = on_input->site.input;
  tf_axis_t k = tf_axis_of(input, TF_K),
            outer = tf_axis_of(input, tf_outer_dim(input));
  tf_term_set_t set = {on_input->site, .arithmetic = TF_F32, on_input->span,
                       .spans = on_input->spans};
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &sums->layout.index[index])
      tf_layout_add(&set.layout, index, digit->extent,
                    digit->axis == outer ? outer : TF_REPLICATED,
                    digit->stride);
  // Only the input's warps show which slice of K each has.
  if (set.site.kernel->plan->slices > 1)
    set.layout.index[TF_WARP] = on_input->layout.index[TF_WARP];
  tf_layout_add(&set.layout, TF_ELEMENT, set.spans, k, set.span);
  return set;
}

static void add_term(tf_term_set_t *set, tf_decoding_term_t term) {
  term.array = tf_kernel_capture_array(set->site.kernel, &term.array);
  set->decoding.terms[set->decoding.count++] = term;
  if (!suits(&term, set->arithmetic))
    set->arithmetic = TF_F32;
}

/// Gives a set its part of the plan's `room`, if that is enough.
static void take_table(tf_term_set_t *set, tf_scale_table_t *room,
                       int64_t *start) {
  tf_scale_table_t table = *room;
  table.entry_bytes = 0;
  for (int32_t i = 0; i < set->decoding.count; ++i)
    table.entry_bytes +=
        varies_along_k(set, i) * tf_bytes(tf_type_bits(set->arithmetic));
  if (!tf_is_power_of_two(table.entry_bytes) ||
      table.entry_bytes > room->entry_bytes)
    return;
  set->table = table;
  set->table_start = *start;
  *start += tf_scale_table_bytes(&table);
  room->entry_bytes -= table.entry_bytes;
}

static void capture(tf_terms_t *terms, tf_term_site_t site,
                    const tf_decoding_t *decoding,
                    const tf_placement_t *placements, int64_t *table_start) {
  const tf_kernel_t *kernel = terms->kernel;
  tf_term_set_t *own = &terms->on_inputs[site.input],
                *sums = &terms->on_sums[site.input];
  *own = on_input(site, &placements[site.input]);
  *sums = on_sums(own, &placements[TILEFIT_OPERAND_ACC]);
  own->decoding.order = decoding->order;
  bool scales_sums = tf_codegen_scales_sums(kernel->env, kernel->plan);
  for (int32_t i = 0; i < decoding->count; ++i)
    add_term(scales_sums && tf_term_is(&decoding->terms[i], "arith.mulf") ? sums
                                                                          : own,
             decoding->terms[i]);
  tf_scale_table_t room =
      tf_codegen_scale_table(kernel->env, kernel->plan, site.input);
  take_table(sums, &room, table_start);
  take_table(own, &room, table_start);
}

tf_terms_t tf_terms_begin(tf_kernel_t *kernel, const tf_decoding_t *decodings,
                          const tf_placement_t *placements,
                          const tf_task_t *task, tf_values_t *sums) {
  tf_terms_t terms = {kernel, .factor = 1};
  int64_t count = sums->count, table_start = 0;
  TF_FOR_EACH_INPUT (input)
    if (decodings &&
        (decodings[input].count || tf_codegen_decodes(kernel->env, input)))
      capture(&terms, (tf_term_site_t){kernel, task, input}, &decodings[input],
              placements, &table_start);
  for (const tf_term_set_t *set = terms.sets; set != end_of(&terms); ++set)
    count += set->decoding.count * count_slots(set);
  MlirValue *all = tf_kernel_allocate(kernel, count).at;
  if (kernel->is_out_of_memory)
    return terms;
  sums->at = memcpy(all, sums->at, (size_t)sums->count * sizeof *all);
  terms.carried = *sums;
  for (tf_term_set_t *set = terms.sets; set != end_of(&terms); ++set)
    for (int32_t i = 0; i < set->decoding.count; ++i) {
      int64_t slots = count_slots(set);
      if (varies_along_k(set, i) && !set->table.blocks) {
        set->values[i] = (tf_values_t){all + terms.carried.count, slots};
        terms.carried.count += slots;
      } else {
        set->values[i] = (tf_values_t){all + (count -= slots), slots};
      }
    }
  return terms;
}

/// Where the lane's first element that takes the values of `slot` is.
static tf_coordinate_t place_of(const tf_term_set_t *set, tf_builder_t *b,
                                int64_t slot) {
  const tf_kernel_t *kernel = set->site.kernel;
  const tf_digits_t *digits = set->layout.index;
  int64_t element = 0;
  while (slot_of(set, element) != slot)
    ++element;
  tf_coordinate_t first =
      tf_coordinate_move(b, tf_coordinate_of(b, &digits[TF_WARP], kernel->warp),
                         &digits[TF_LANE], kernel->lane);
  return tf_coordinate_add(b, first,
                           tf_digits_offset(&digits[TF_ELEMENT], element));
}

/// A term of the element `within` the block, at `step`.
static MlirValue fetch(const tf_term_set_t *set, tf_builder_t *early,
                       int32_t term, tf_coordinate_t within, MlirValue step) {
  MlirValue *k = &within.at[tf_site_k_axis(&set->site)];
  *k = tf_add(early, *k, tf_mul_by(early, step, set->site.task->block[TF_K]));
  return tf_term_fetch(&set->site, early, &set->decoding.terms[term], within,
                       set->arithmetic);
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

/// The entry for the element `within` the block, at `step`.
static MlirValue entry_address(const tf_term_set_t *set, tf_coordinate_t within,
                               MlirValue step) {
  tf_kernel_t *kernel = set->site.kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_scale_table_t *table = &set->table;
  int64_t stage = kernel->plan->buffers[TF_SCALES_INDEX].size;
  tf_axis_t k = tf_site_k_axis(&set->site);
  MlirValue entry = tf_add(
      b, within.at[!k],
      tf_mul_by(b, tf_div_by(b, within.at[k], table->span), table->pitch));
  MlirValue first = tf_pointer_add_by(
      b, tf_kernel_buffer(kernel, TF_SCALES_INDEX), set->table_start);
  first = tf_pointer_add(
      b, first, tf_mul_by(b, tf_rem_by(b, step, TF_SCALE_STAGES), stage));
  return tf_pointer_add(b, first, tf_mul_by(b, entry, table->entry_bytes));
}

/// Which entry is number `index`. Neighbours are those in global memory.
static tf_coordinate_t entry_at(const tf_term_set_t *set, tf_builder_t *b,
                                MlirValue index) {
  const tf_term_site_t *site = &set->site;
  tf_dim_t dim = tf_outer_dim(site->input);
  bool is_k_major = false;
  for (int32_t i = 0; i < set->decoding.count; ++i)
    is_k_major |= tf_term_lies_along(&set->decoding.terms[i], site->task, TF_K);
  const tf_digit_t digits[] = {
      {tf_axis_of(site->input, dim), site->task->block[dim], 1},
      {tf_axis_of(site->input, TF_K), (int32_t)set->table.blocks,
       (int32_t)set->table.span}};
  return tf_coordinate_of(
      b, &(tf_digits_t){2, {digits[is_k_major], digits[!is_k_major]}}, index);
}

/// Threads past the last entry start again from the first.
static void fill_table(const tf_term_set_t *set, tf_builder_t *early,
                       MlirValue step) {
  tf_kernel_t *kernel = set->site.kernel;
  tf_builder_t *b = &kernel->builder;
  int64_t count = set->table.blocks *
                  set->site.task->block[tf_outer_dim(set->site.input)],
          threads = tf_plan_threads(kernel->env, kernel->plan);
  for (int64_t first = 0; first < count; first += threads) {
    MlirValue index = tf_add_by(early, kernel->thread, first);
    tf_coordinate_t within = entry_at(set, early, index);
    MlirValue storage[TF_MAX_DECODING_TERMS];
    tf_values_t entry = {storage, 0};
    for (int32_t i = 0; i < set->decoding.count; ++i)
      if (is_tabled(set, i))
        entry.at[entry.count++] = fetch(set, early, i, within, step);
    tf_scope_t exists = tf_begin_if(
        b, first + threads <= count
               ? TF_NO_VALUE
               : tf_is_less(b, index, tf_constant(b, b->i32, count)));
    tf_store(b, tf_vector_from(b, entry), entry_address(set, within, step),
             set->table.entry_bytes);
    tf_end_if(b, exists);
  }
}

static void read_table(const tf_term_set_t *set, MlirValue step) {
  tf_builder_t *b = &set->site.kernel->builder;
  int64_t count = 0;
  for (int32_t i = 0; i < set->decoding.count; ++i)
    count += is_tabled(set, i);
  for (int64_t slot = 0; slot < count_slots(set); ++slot) {
    MlirValue entry =
        tf_load(b, tf_vector_of(count, tf_register_type(b, set->arithmetic)),
                entry_address(set, place_of(set, b, slot), step),
                set->table.entry_bytes);
    for (int32_t i = 0, field = 0; i < set->decoding.count; ++i)
      if (is_tabled(set, i))
        set->values[i].at[slot] = tf_extract(b, entry, field++);
  }
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

void tf_terms_prefetch(const tf_terms_t *terms) {
  for (const tf_term_set_t *set = terms->sets; set != end_of(terms); ++set)
    for (int32_t i = 0; i < set->decoding.count; ++i)
      if (tf_term_is_stored(&set->decoding.terms[i]))
        tf_term_prefetch(&set->site, &set->decoding.terms[i]);
}

tf_builder_t tf_terms_mark(tf_builder_t *b) {
  return tf_builder_before(tf_defining_op(tf_constant(b, b->i32, 0)));
}

void tf_terms_load(const tf_terms_t *terms, tf_builder_t *early,
                   MlirValue step) {
  bool is_first = mlirValueIsNull(step);
  step =
      is_first ? tf_constant(early, early->i32, 0) : tf_add_by(early, step, 1);
  for (const tf_term_set_t *set = terms->sets; set != end_of(terms); ++set) {
    if (set->table.blocks)
      fill_table(set, early, step);
    for (int32_t i = 0; i < set->decoding.count; ++i) {
      if (is_tabled(set, i) || !(is_first || varies_along_k(set, i)))
        continue;
      for (int64_t slot = 0; slot < set->values[i].count; ++slot)
        set->values[i].at[slot] =
            fetch(set, early, i, place_of(set, early, slot), step);
    }
  }
}

void tf_terms_read(const tf_terms_t *terms, MlirValue step) {
  for (const tf_term_set_t *set = terms->sets; set != end_of(terms); ++set)
    if (set->table.blocks)
      read_table(set, step);
}

MlirValue tf_terms_at(const tf_term_set_t *set, int32_t term, int64_t element) {
  return set->values[term].at[slot_of(set, element)];
}

tf_registers_t tf_scaled_zero(tf_kernel_t *kernel, const tf_registers_t *sums) {
  MlirValue zero = tf_float_constant(&kernel->builder, TF_F32, 0);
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
                         int64_t span, tf_registers_t *total) {
  tf_kernel_t *kernel = terms->kernel;
  tf_builder_t *b = &kernel->builder;
  int64_t count = total->values.count;
  for (int64_t i = 0; i < count && !kernel->is_out_of_memory; ++i) {
    MlirValue scale = tf_float_constant(b, TF_F32, terms->factor);
    TF_FOR_EACH_INPUT (input)
      for (int32_t j = 0; j < terms->on_sums[input].decoding.count; ++j)
        scale =
            tf_binary(b, "arith.mulf", scale,
                      tf_terms_at(&terms->on_sums[input], j, span * count + i));
    MlirValue sum = tf_registers_element(b, sums, i);
    if (sums->type != TF_F32)
      sum = tf_build(
          b, tf_type_is_integer(sums->type) ? "arith.sitofp" : "arith.extf",
          total->packing.type, TF_VALUES(sum));
    total->values.at[i] =
        tf_fma(kernel, (MlirValue[]){sum, scale, total->values.at[i]});
  }
}
