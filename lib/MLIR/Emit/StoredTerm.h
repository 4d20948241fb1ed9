//===- StoredTerm.h - Reading a scale, zero point or offset -------*- C -*-===//

#ifndef TILEFIT_MLIR_EMIT_STOREDTERM_H
#define TILEFIT_MLIR_EMIT_STOREDTERM_H

#include "MLIR/Emit/Kernel.h"
#include "MLIR/Emit/View.h"

/// Which field of a word, counted from the low bits, holds each of its up to 8
/// neighbours. Nibble i is i XOR that number, so 0 is the natural order.
typedef uint32_t tf_field_order_t;
enum { TF_NIBBLE_BITS = 4, TF_MAX_FIELDS = 8 };

static inline int64_t tf_field_of(tf_field_order_t order, int64_t neighbour) {
  return neighbour ^ (order >> neighbour * TF_NIBBLE_BITS) % TF_MAX_FIELDS;
}

/// The same in a kernel. Higher bits of `index` count words, and are kept.
MlirValue tf_field_at(tf_builder_t *b, tf_field_order_t order, MlirValue index);

/// A zero point, a scale or an offset.
typedef struct tf_decoding_term {
  /// Such as "arith.mulf".
  const char *op;
  /// The op takes the term's reciprocal.
  bool is_inverted;
  /// As it is stored, and the float that it is then rounded to, if any. The
  /// strides of a 4-bit array count nibbles.
  tf_type_t type, rounded;
  /// It is `constant` plus its element of the array, if that has an address.
  tf_array_t array;
  double constant;
  /// How many neighbours along M or N, and along K, share one element.
  int64_t outer_block, k_block;
  /// Of each TF_MAX_FIELDS nibbles along M or N.
  tf_field_order_t order;
} tf_decoding_term_t;

static inline bool tf_term_is(const tf_decoding_term_t *term, const char *op) {
  return strcmp(term->op, op) == 0;
}

static inline bool tf_term_is_stored(const tf_decoding_term_t *term) {
  return !mlirValueIsNull(term->array.address);
}

static inline bool tf_term_varies_along(const tf_decoding_term_t *term,
                                        const tf_task_t *task, tf_dim_t dim) {
  return tf_term_is_stored(term) &&
         tf_array_has_loop(&term->array, task->loops->tiled[dim]);
}

/// Whether its neighbours along `dim` are neighbours in memory.
bool tf_term_lies_along(const tf_decoding_term_t *term, const tf_task_t *task,
                        tf_dim_t dim);

/// The part of an input that a task reads.
typedef struct tf_term_site {
  tf_kernel_t *kernel;
  const tf_task_t *task;
  tilefit_operand_t input;
} tf_term_site_t;

/// The input's axis along K. The other one is along M or N.
static inline tf_axis_t tf_site_k_axis(const tf_term_site_t *site) {
  return site->input == TILEFIT_OPERAND_A ? TF_COLUMN : TF_ROW;
}

/// The term of the element `within` that part, as a float of `type`. `early`
/// issues the load, and the kernel waits for it where it is now.
MlirValue tf_term_fetch(const tf_term_site_t *site, tf_builder_t *early,
                        const tf_decoding_term_t *term, tf_coordinate_t within,
                        tf_type_t type);

/// The block's threads bring all of that part's terms into L2.
void tf_term_prefetch(const tf_term_site_t *site,
                      const tf_decoding_term_t *term);

MlirValue tf_float_constant(tf_builder_t *b, tf_type_t type, double value);

#endif // TILEFIT_MLIR_EMIT_STOREDTERM_H
