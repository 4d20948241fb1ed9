//===- Problem.c - What is computed ---------------------------------------===//

#include "Problem/Problem.h"

const char *tf_op_spelling(tf_op_t op) {
  static const char *const names[TF_OP_COUNT] = {"gemm", "attention", "conv"};
  return names[op];
}

tf_problem_t tf_problem_default(void) {
  return (tf_problem_t){.batch = 1,
                        .size = {TF_DYNAMIC, TF_DYNAMIC, TF_DYNAMIC},
                        .b.is_column_major = true};
}

void tf_problem_set_convolution(tf_problem_t *problem,
                                const tf_convolution_t *convolution) {
  int64_t *size = problem->size, groups = convolution->groups;
  problem->op = TF_CONV;
  problem->convolution = *convolution;
  problem->batch = groups;
  size[TF_M] = convolution->images;
  size[TF_N] = convolution->filters / groups;
  size[TF_K] = convolution->channels / groups;
  for (int dim = 0; dim < TF_MAX_SPATIAL_DIMS; ++dim) {
    const tf_window_t *window = &convolution->windows[dim];
    size[TF_M] = tf_size_product(size[TF_M], tf_window_output(window));
    size[TF_K] = tf_size_product(size[TF_K], window->filter);
  }
  problem->a.is_column_major = problem->result.is_column_major =
      convolution->is_channels_first;
  problem->b.is_column_major = true;
}

bool tf_problems_match_but_for_size(const tf_problem_t *a,
                                    const tf_problem_t *b) {
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    if (a->operands[i].type != b->operands[i].type ||
        a->operands[i].computed != b->operands[i].computed ||
        a->operands[i].has_zero_point != b->operands[i].has_zero_point ||
        a->operands[i].word_bytes != b->operands[i].word_bytes ||
        a->operands[i].packs_k != b->operands[i].packs_k ||
        a->operands[i].has_offset != b->operands[i].has_offset ||
        a->operands[i].is_column_major != b->operands[i].is_column_major)
      return false;
  // A block holds the whole head, so that is more than a size.
  if (a->op == TF_ATTENTION &&
      (a->size[TF_K] != b->size[TF_K] || a->value_dim != b->value_dim))
    return false;
  return a->op == b->op && a->acc == b->acc && a->is_sparse == b->is_sparse &&
         a->may_widen_acc == b->may_widen_acc &&
         a->scale_type == b->scale_type && a->scale_block == b->scale_block;
}
