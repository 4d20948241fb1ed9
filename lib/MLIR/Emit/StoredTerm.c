//===- StoredTerm.c - Reading a scale, zero point or offset ---------------===//

#include "MLIR/Emit/StoredTerm.h"

#include "MLIR/Emit/RegisterOps.h"

MlirValue tf_field_at(tf_builder_t *b, tf_field_order_t order,
                      MlirValue index) {
  if (!order)
    return index;
  MlirValue flips = tf_binary(
      b, "arith.shrui", tf_constant(b, mlirValueGetType(index), order),
      tf_mul_by(b, tf_rem_by(b, index, TF_MAX_FIELDS), TF_NIBBLE_BITS));
  return tf_binary(b, "arith.xori", index, tf_rem_by(b, flips, TF_MAX_FIELDS));
}

bool tf_term_lies_along(const tf_decoding_term_t *term, const tf_task_t *task,
                        tf_dim_t dim) {
  return tf_term_varies_along(term, task, dim) &&
         tf_known_value(term->array.strides[task->loops->tiled[dim]]) == 1;
}

/// A term's element in memory. `shift` is null unless it is a nibble.
typedef struct location {
  MlirValue address, shift;
} location_t;

/// Past an edge it takes the last row's or the last block's, which only ever
/// meet zeros, or go into sums that are not stored.
static location_t locate(tf_builder_t *b, const tf_term_site_t *site,
                         const tf_decoding_term_t *term,
                         tf_coordinate_t within) {
  const tf_task_t *task = site->task;
  const tf_iteration_t *loops = task->loops;
  MlirValue indices[TF_MAX_LOOPS];
  memcpy(indices, task->starts, sizeof indices);
  TF_FOR_EACH_AXIS (axis) {
    tf_dim_t dim = tf_dim_of(site->input, axis);
    int32_t loop = loops->tiled[dim];
    if (!tf_term_varies_along(term, task, dim))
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

MlirValue tf_float_constant(tf_builder_t *b, tf_type_t type, double value) {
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
                        tf_float_constant(b, TF_F32, term->constant));
  }
  value = tf_broadcast(b, value, 1);
  if (term->rounded)
    value = tf_convert(b, value, tf_register_type(b, term->rounded));
  return tf_extract(b, tf_convert(b, value, tf_register_type(b, type)), 0);
}

MlirValue tf_term_fetch(const tf_term_site_t *site, tf_builder_t *early,
                        const tf_decoding_term_t *term, tf_coordinate_t within,
                        tf_type_t type) {
  tf_builder_t *b = &site->kernel->builder;
  if (!tf_term_is_stored(term))
    return tf_float_constant(
        b, type, term->is_inverted ? 1 / term->constant : term->constant);
  location_t at = locate(early, site, term, within);
  MlirValue loaded = tf_load(early, term->array.element, at.address,
                             tf_bytes_of_scalar(term->array.element));
  MlirValue value = convert(b, term, loaded, at.shift, type);
  return term->is_inverted
             ? tf_binary(b, "arith.divf", tf_float_constant(b, type, 1), value)
             : value;
}

void tf_term_prefetch(const tf_term_site_t *site,
                      const tf_decoding_term_t *term) {
  enum { SECTOR_BYTES = 32 };
  tf_kernel_t *kernel = site->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_task_t *task = site->task;
  const tf_dim_t dims[] = {tf_outer_dim(site->input), TF_K};
  int64_t spacings[] = {term->outer_block, term->k_block};
  for (size_t i = 0; i < TF_COUNT_OF(dims); ++i)
    if (tf_term_lies_along(term, task, dims[i]))
      spacings[i] *= SECTOR_BYTES * TF_BITS_PER_BYTE / tf_type_bits(term->type);
  int64_t rows = tf_ceil_div(task->block[dims[0]], spacings[0]);
  MlirValue count =
      tf_mul_by(b, tf_ceil_div_by(b, task->sizes[TF_K], spacings[1]), rows);
  tf_deal_t deal = tf_begin_deal(kernel, tf_resize(b, count, b->i32));
  tf_coordinate_t within;
  within.at[!tf_site_k_axis(site)] =
      tf_mul_by(b, tf_rem_by(b, deal.item, rows), spacings[0]);
  within.at[tf_site_k_axis(site)] =
      tf_mul_by(b, tf_div_by(b, deal.item, rows), spacings[1]);
  tf_ptx(b, TF_VALUES(locate(b, site, term, within).address),
         "prefetch.global.L2 [$0];");
  tf_end_deal(kernel, deal);
}
