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
#include "MLIR/Emit/StoredTerm.h"

enum { TF_MAX_DECODING_TERMS = 4 };

/// What is done to an input's stored values, in order.
typedef struct tf_decoding {
  /// Within a storage unit.
  tf_field_order_t order;
  int32_t count;
  tf_decoding_term_t terms[TF_MAX_DECODING_TERMS];
} tf_decoding_t;

/// The terms of one input that apply to it, or those that apply to the sums.
typedef struct tf_term_set {
  tf_term_site_t site;
  /// With the kernel's own values.
  tf_decoding_t decoding;
  /// Of the elements that they apply to. The sums are there once for each span.
  tf_layout_t layout;
  /// What they are applied in.
  tf_type_t arithmetic;
  /// A lane's part of a step has `spans` parts, `span` apart along K, in which
  /// no term changes.
  int64_t span, spans;
  /// It has no blocks if the terms do not go through it. It starts so many
  /// bytes into a stage of the plan's buffer.
  tf_scale_table_t table;
  int64_t table_start;
  /// Of each term at this step, for each of the lane's rows and each span.
  tf_values_t values[TF_MAX_DECODING_TERMS];
} tf_term_set_t;

typedef struct tf_terms {
  tf_kernel_t *kernel;
  union {
    struct {
      tf_term_set_t on_inputs[TF_INPUT_COUNT], on_sums[TF_INPUT_COUNT];
    };
    tf_term_set_t sets[2 * TF_INPUT_COUNT];
  };
  /// One more scale of the sums, which undoes what decoding leaves in them.
  double factor;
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

/// Term number `term` of one of the lane's elements, in the set's arithmetic.
MlirValue tf_terms_at(const tf_term_set_t *set, int32_t term, int64_t element);

/// Zeros of f32, as many as `sums` has elements.
tf_registers_t tf_scaled_zero(tf_kernel_t *kernel, const tf_registers_t *sums);

/// Adds the `sums` of a span, times their terms, to such a `total`.
void tf_terms_add_scaled(const tf_terms_t *terms, const tf_registers_t *sums,
                         int64_t span, tf_registers_t *total);

#endif // TILEFIT_MLIR_EMIT_TERMS_H
