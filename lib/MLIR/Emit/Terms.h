//===- Terms.h - Scales, zero points and offsets in registers -----*- C -*-===//
//
// Terms apply to an input as it is decoded, or else to the sums. Those that
// change along K are loaded a step before they are needed. For a decoded input
// the block's threads share that work, and leave the terms in the plan's table.
// Otherwise each lane loads its own, and the main loop carries them.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_TERMS_H
#define TILEFIT_MLIR_EMIT_TERMS_H

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/Registers.h"
#include "MLIR/Emit/View.h"

enum { TF_MAX_DECODING_TERMS = 4 };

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

/// What is done to an input's stored values, in order.
typedef struct tf_decoding {
  /// Within a storage unit.
  tf_field_order_t order;
  int32_t count;
  tf_decoding_term_t terms[TF_MAX_DECODING_TERMS];
} tf_decoding_t;

/// The terms of one input.
typedef struct tf_input_terms {
  /// With the kernel's own values.
  tf_decoding_t decoding;
  /// Of the elements that they apply to: the input's, or the sums.
  tf_layout_t layout;
  /// What they are applied in.
  tf_type_t arithmetic;
  /// A lane's part of a step has `spans` parts, `span` apart along K, in which
  /// no term changes.
  int64_t span, spans;
  /// It has no blocks if the terms do not go through it.
  tf_scale_table_t table;
  /// Of each term at this step, for each of the lane's rows and each span.
  tf_values_t values[TF_MAX_DECODING_TERMS];
} tf_input_terms_t;

typedef struct tf_terms {
  tf_kernel_t *kernel;
  const tf_task_t *task;
  tf_input_terms_t inputs[TF_INPUT_COUNT];
  /// The sums, and then the values that change along K and are in no table.
  tf_values_t carried;
} tf_terms_t;

/// `decodings` are the host's, or NULL. Moves `sums` into `carried`.
tf_terms_t tf_terms_begin(tf_kernel_t *kernel, const tf_decoding_t *decodings,
                          const tf_placement_t *placements,
                          const tf_task_t *task, tf_values_t *sums);

/// Brings all of the task's terms into L2.
void tf_terms_prefetch(const tf_terms_t *terms);

/// A builder for the place where `b` is now.
tf_builder_t tf_terms_mark(tf_builder_t *b);

/// Gets the terms of the step after `step`, or if that is null of the first.
/// `early` issues the loads, and the kernel waits for them where it is now.
void tf_terms_load(const tf_terms_t *terms, tf_builder_t *early,
                   MlirValue step);

/// Reads the tables of `step`. A barrier must lie between their load and here.
void tf_terms_read(const tf_terms_t *terms, MlirValue step);

/// Term number `term` of one of the lane's elements, in the input's arithmetic.
MlirValue tf_terms_at(const tf_terms_t *terms, tilefit_operand_t input,
                      int32_t term, int64_t element);

/// Zeros of f32, as many as `sums` has elements.
tf_registers_t tf_scaled_zero(tf_kernel_t *kernel, const tf_registers_t *sums);

/// Adds `sums` times the terms of both inputs to such a `total`.
void tf_terms_add_scaled(const tf_terms_t *terms, const tf_registers_t *sums,
                         tf_registers_t *total);

#endif // TILEFIT_MLIR_EMIT_TERMS_H
