//===- Work.h - Recognising matrix work ---------------------------*- C -*-===//
//
// A linalg op is judged by its indexing maps and the dataflow of its body,
// never by its name, so that a named op reads like its generalization, and like
// what elementwise fusion makes of that.
//
// Every operand is an element (Element.h) over the work's loops, taken as early
// in the program as it can be addressed. The ops in between are pure if they
// are on tensors. A buffer may have been written since.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_MATCH_WORK_H
#define TILEFIT_MLIR_MATCH_WORK_H

#include "MLIR/Match/Element.h"

enum { TF_MAX_READINGS = 4, TF_MAX_MASKS = 3, TF_MAX_COVERED = 48 };

/// One way to get an input. A front end that extends f16 to f32 offers two, and
/// the hardware wants the first.
typedef struct tf_reading {
  /// As it is stored.
  tf_type_t type;
  /// The narrowest float that a quantized input is decoded to, if any.
  tf_type_t decoded;
  /// As in tf_problem_t.
  tf_type_t scale_type;
  int32_t scale_block;
  bool has_zero_point;
  /// The op's own operand, or one that only extensions and views lead from.
  bool is_plain;
} tf_reading_t;

/// Where a reading's values are. The input is
/// (data - zero_point) * scale * outer_scale + offset, less any that is null.
typedef struct tf_source {
  tf_element_t data, zero_point, scale, outer_scale, offset;
  /// If `data` is wider than the reading's type and packs several values: the
  /// lowest bit of this one, over the loops.
  MlirAffineExpr shift;
  /// The offset is subtracted instead, or a scale divides.
  bool subtracts_offset, divides_by_scale, divides_by_outer_scale;
  /// Where `data` is padded, the whole input is zero, rather than the data.
  bool pads_decoded;
} tf_source_t;

/// All of the work that decides its tile and layout, as the key of a memo.
typedef struct tf_signature {
  /// `op` is the kind of work. The types are those of the first readings, and
  /// the layouts those of the op's own operands. tf_env_adopt suits the types
  /// to a target.
  tf_problem_t problem;
  /// The op's own loops.
  tf_loops_t loops;
  /// Of A and B, or Q and K, from the narrowest.
  tf_reading_t readings[TF_INPUT_COUNT][TF_MAX_READINGS];
  int32_t reading_counts[TF_INPUT_COUNT];
  /// The type that the body multiplies in.
  tf_type_t multiplied;
  /// The neighbours along K that the work's `product_scales` serve, or 0.
  int32_t product_scale_block;
  /// 1 or 2 if the op is that product of a decomposed attention, otherwise 0.
  int32_t product;
  /// A contraction in the sense of `strict`, tilefit-lower and tilefit-codegen:
  /// one sum of products of two operands, which may be cast or block-scaled,
  /// under maps that only select and permute loops.
  bool is_plain;
  bool is_vector;
} tf_signature_t;

typedef enum tf_mask_kind {
  /// It is multiplied by `scale`, and added to the score.
  TF_MASK_ADDS,
  /// The score is replaced by `fill` where the mask is false, or true.
  TF_MASK_KEEPS,
  TF_MASK_DROPS,
} tf_mask_kind_t;

typedef struct tf_mask {
  tf_element_t element;
  tf_mask_kind_t kind;
  double scale, fill;
  /// The element has 16 bits, and is added in f32.
  bool is_extended;
} tf_mask_t;

/// softmax(masks(cap(scale * Q x K'))) x V. Q and K are the work's inputs.
typedef struct tf_attention {
  tf_element_t value;
  /// The scores are multiplied by both. The second may be null.
  double scale;
  tf_element_t runtime_scale;
  /// They are divided by the second instead.
  bool divides;
  /// If it is not 0, a score x then becomes soft_cap * tanh(x).
  double soft_cap;
  /// In the order that they apply. A mask that does nothing, or that the
  /// problem's `is_causal` says all about, is left out.
  tf_mask_t masks[TF_MAX_MASKS];
  int32_t mask_count;
  /// A row whose scores are all -inf gives zeros, rather than NaNs.
  bool zeroes_masked_rows;
  /// The op's region changes the scores in some further way.
  bool has_score_region;
} tf_attention_t;

typedef struct tf_work {
  MlirOperation op;
  /// NULL, or why it can have no layout on any target. Then all that follows
  /// `is_attention_apart` may be missing, but for the signature's `is_plain`.
  const char *reason;
  /// False for a depthwise convolution, a dot product and the like.
  bool suits_matrix_cores;
  /// Of this op alone, or TF_DYNAMIC. A causal mask does not lessen them.
  int64_t multiply_adds;
  /// It is the first product of an attention that was not asked to be fused.
  bool is_attention_apart;

  tf_signature_t signature;
  /// What the elements' maps start from: the op's own loops, unless it is part
  /// of a decomposed attention. At most one loop counts attention's queries.
  tf_loops_t loops;
  /// For each of the signature's readings.
  tf_source_t sources[TF_INPUT_COUNT][TF_MAX_READINGS];
  /// What the sum starts from, and where it ends up. They are one buffer if the
  /// op is on memrefs. Attention starts from nothing.
  tf_element_t init, result;
  /// What each product is further multiplied by, in the body. May be null.
  tf_element_t product_scales[2];
  /// The products are subtracted from the sum.
  bool subtracts;
  /// The op has results beyond `result`, which are not described.
  bool has_other_results;
  tf_attention_t attention;
  /// The ops that a kernel replaces: `op`, or for a decomposed attention its
  /// first product, all that lies between, and last its second product.
  MlirOperation covered[TF_MAX_COVERED];
  int32_t covered_count;
} tf_work_t;

/// Returns false if `op` does not multiply and add over a reduction, and then
/// sets only the reason. With `fuses_attention`, both products of a decomposed
/// attention give that attention.
bool tf_work_match(MlirOperation op, bool fuses_attention, tf_work_t *out_work);

/// The place of the reading that is stored as `type`, or else of the widest.
int32_t tf_signature_find_reading(const tf_signature_t *signature,
                                  tilefit_operand_t input, tf_type_t type);

/// The source of an input as `problem`, which was adopted from `work`, has it.
const tf_source_t *tf_work_source(const tf_work_t *work,
                                  const tf_problem_t *problem,
                                  tilefit_operand_t input);

#endif // TILEFIT_MLIR_MATCH_WORK_H
