//===- Problem.h - What is computed -------------------------------*- C -*-===//
//
// A problem is one product, A x B, with A of M x K and B of K x N, repeated
// `batch` times. It says nothing of a GPU, or of how a kernel goes about it.
//
// A convolution is such a product over a view of its image. For attention it is
// the first of two, the scores Q x K': M counts queries, N keys, and K is the
// head dimension. Their softmax, P, is then multiplied by V.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_PROBLEM_PROBLEM_H
#define TILEFIT_PROBLEM_PROBLEM_H

#include "Instruction/Type.h"
#include "Layout/Layout.h"
#include "Problem/Convolution.h"

typedef enum tf_dim { TF_M, TF_N, TF_K, TF_DIM_COUNT } tf_dim_t;

static inline char tf_dim_letter(tf_dim_t dim) { return "MNK"[dim]; }

enum { TF_INPUT_COUNT = 2 };

#define TF_FOR_EACH_INPUT(input)                                               \
  for (tilefit_operand_t input = TILEFIT_OPERAND_A;                            \
       (input) <= TILEFIT_OPERAND_B; ++(input))

/// The dimension that runs along an operand's TF_ROW or TF_COLUMN axis.
static inline tf_dim_t tf_dim_of(tilefit_operand_t operand, tf_axis_t axis) {
  static const tf_dim_t dims[TF_OPERAND_COUNT][2] = {
      {TF_M, TF_K}, {TF_K, TF_N}, {TF_M, TF_N}};
  return dims[operand][axis];
}

/// The inverse: TF_REPLICATED for the dimension that the operand lacks.
static inline tf_axis_t tf_axis_of(tilefit_operand_t operand, tf_dim_t dim) {
  if (dim == tf_dim_of(operand, TF_ROW))
    return TF_ROW;
  return dim == tf_dim_of(operand, TF_COLUMN) ? TF_COLUMN : TF_REPLICATED;
}

/// The dimension of A or B that is not K.
static inline tf_dim_t tf_outer_dim(tilefit_operand_t input) {
  return input == TILEFIT_OPERAND_A ? TF_M : TF_N;
}

/// The operand that takes this one's place in B' x A' = C'.
static inline tilefit_operand_t tf_operand_swapped(tilefit_operand_t operand) {
  if (operand == TILEFIT_OPERAND_ACC)
    return operand;
  return operand == TILEFIT_OPERAND_A ? TILEFIT_OPERAND_B : TILEFIT_OPERAND_A;
}

typedef enum tf_op { TF_GEMM, TF_ATTENTION, TF_CONV, TF_OP_COUNT } tf_op_t;

/// As --op spells it.
const char *tf_op_spelling(tf_op_t op);

/// A matrix in global memory.
typedef struct tf_operand {
  /// As it is stored.
  tf_type_t type;
  /// The type that the program multiplies a quantized input in, if it says.
  tf_type_t computed;
  /// A zero point is subtracted from each element that a scale serves.
  bool has_zero_point;
  bool is_column_major;
  /// Global memory holds the input as f32, which the kernel rounds to `type` as
  /// it loads.
  bool is_narrowed;
  /// If not 0, a narrow input is packed in words of so many bytes, whichever
  /// way it lies. Each holds neighbours along K, or else along M or N.
  uint8_t word_bytes;
  bool packs_k;
  /// What `has_zero_point` tells of is added after the scale, or also is.
  bool has_offset;
} tf_operand_t;

/// The type that is in global memory.
static inline tf_type_t tf_operand_loaded_type(const tf_operand_t *operand) {
  return operand->is_narrowed ? TF_F32 : operand->type;
}

typedef struct tf_problem {
  tf_op_t op;
  int64_t batch, size[TF_DIM_COUNT];
  union {
    struct {
      tf_operand_t a, b, result;
    };
    /// By tilefit_operand_t.
    tf_operand_t operands[TF_OPERAND_COUNT];
  };
  tf_type_t acc;
  /// Whether any accumulator that holds `acc` will do.
  bool may_widen_acc;
  /// One scale serves `scale_block` elements along K. Either may be missing
  /// while the other is given. A type wider than a byte, with no block, serves
  /// all of K.
  tf_type_t scale_type;
  int32_t scale_block;
  /// Attention: the columns of V, or 0 for as many as the head dimension.
  int64_t value_dim;
  /// Attention: a query sees no key that comes after it.
  bool is_causal;
  /// Attention: the scores are masked or scaled by values from memory.
  bool is_masked;
  /// A has two zeros in each four elements along K, and is stored without them.
  bool is_sparse;
  /// For TF_CONV: what the sizes came from.
  tf_convolution_t convolution;
} tf_problem_t;

/// One product of dynamic sizes, in layout rcr, with no types yet.
tf_problem_t tf_problem_default(void);

/// Makes the problem a convolution's implicit GEMM: each group is one product,
/// whose M counts output positions, N filters, and K a filter's weights.
void tf_problem_set_convolution(tf_problem_t *problem,
                                const tf_convolution_t *convolution);

/// The dimension that a kernel's main loop walks along.
static inline tf_dim_t tf_problem_loop_dim(const tf_problem_t *problem) {
  return problem->op == TF_ATTENTION ? TF_N : TF_K;
}

/// Whether two problems differ in nothing but their sizes.
bool tf_problems_match_but_for_size(const tf_problem_t *a,
                                    const tf_problem_t *b);

static inline bool tf_problem_is_scaled(const tf_problem_t *problem) {
  return problem->scale_type != TF_NO_TYPE || problem->scale_block != 0;
}

/// How many of `k` elements along K an operand stores.
static inline int64_t tf_problem_kept(const tf_problem_t *problem,
                                      tilefit_operand_t operand, int64_t k) {
  return problem->is_sparse && operand == TILEFIT_OPERAND_A ? (k + 1) / 2 : k;
}

static inline bool tf_problem_takes_acc(const tf_problem_t *problem,
                                        tf_type_t acc) {
  return acc == problem->acc ||
         (problem->may_widen_acc && tf_type_holds(acc, problem->acc));
}

/// The dimension along which an operand is contiguous.
static inline tf_dim_t tf_problem_major(const tf_problem_t *problem,
                                        tilefit_operand_t operand) {
  return tf_dim_of(
      operand, problem->operands[operand].is_column_major ? TF_ROW : TF_COLUMN);
}

#endif // TILEFIT_PROBLEM_PROBLEM_H
