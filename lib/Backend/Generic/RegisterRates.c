//===- RegisterRates.c - The registers that tilefit's kernels spend -------===//
//
// Fitted to ptxas 13.0 and LLVM 22, with test/Peers/Registers. A row that is
// its own `thrifty` was fitted to kernels that recompute their addresses.
//
//===----------------------------------------------------------------------===//

#include "Backend/Generic/Generic.h"

// clang-format off
// These hold with and without AGPRs.
#define MFMA_GEMM      .base = 28, .per_gathered_element = 0.19, .per_gathered_step_element = 0.16, .ragged_rows = 20, \
                       .per_accumulator = 0.29, .uncertainty = 0.15, .stages_all_loads = true
#define MFMA_ATTENTION .base = 50, .per_step_register = {1.38, 0}, .uncertainty = 0.12

static const tf_register_rates_t thrifty_gemm[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_MMA]             = {.base = 8, .per_slice_register = 0.5, .per_decoded_register = 0.75, .per_decoded_step_register = 0.55,
                               .per_gathered_element = 0.25, .uncertainty = 0.28, .orders_reads = true},
  [TF_LOOP_MFMA]            = {.base = 26, .per_slice_register = 0.16, .per_decoded_step_register = 0.36,
                               .per_gathered_step_element = 0.3, .uncertainty = 0.15, .stages_all_loads = true},
  [TF_LOOP_AGPR_MFMA]       = {.base = 79, .per_decoded_step_register = 0.28, .per_gathered_step_element = 0.18, .ragged_rows = 11,
                               .per_excess_accumulator = 0.52, .uncertainty = 0.15, .stages_all_loads = true},
};

const tf_register_rates_t tf_gemm_register_rates[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_ASYNC_MATRIX]    = {.base = 20, .per_load = 1.5, .transposing = 12, .per_dynamic_accumulator = 0.34, .uncertainty = 0.16,
                               .thrifty = &tf_gemm_register_rates[TF_LOOP_ASYNC_MATRIX]},
  [TF_LOOP_MMA]             = {.base = 35, .per_slice_register = 1, .per_decoded_register = 1.5, .per_gathered_element = 0.3,
                               .per_load = 0.8, .uncertainty = 0.18, .thrifty = &thrifty_gemm[TF_LOOP_MMA]},
  [TF_LOOP_MFMA]            = {MFMA_GEMM, .thrifty = &thrifty_gemm[TF_LOOP_MFMA]},
  [TF_LOOP_AGPR_MFMA]       = {MFMA_GEMM, .thrifty = &thrifty_gemm[TF_LOOP_AGPR_MFMA]},
  [TF_LOOP_WMMA]            = {.base = 44, .per_gathered_element = 0.06, .dead_second_sums = 0.75, .epilogue = 84, .uncertainty = 0.17,
                               .stages_all_loads = true, .orders_reads = true, .thrifty = &tf_gemm_register_rates[TF_LOOP_WMMA]},
  [TF_LOOP_REPLICATED_WMMA] = {.base = 44, .per_decoded_step_register = 0.3, .epilogue = 86, .uncertainty = 0.17, .stages_all_loads = true,
                               .orders_reads = true, .thrifty = &tf_gemm_register_rates[TF_LOOP_REPLICATED_WMMA]},
};

static const tf_register_rates_t thrifty_attention[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_MMA]             = {.base = 8, .per_held_register = 8, .per_score = -0.38, .per_masked_score = 0.4, .uncertainty = 0.2,
                               .orders_reads = true},
  [TF_LOOP_MFMA]            = {.base = 14, .per_step_register = {1, 0}, .per_masked_score = 0.3, .uncertainty = 0.15},
  [TF_LOOP_AGPR_MFMA]       = {.base = 4, .per_step_register = {0.43, 0}, .per_load = 0.65, .per_excess_accumulator = 2.75,
                               .per_masked_score = 0.27, .per_softmax = 13.9, .uncertainty = 0.15},
};

const tf_register_rates_t tf_attention_register_rates[TF_LOOP_KIND_COUNT] = {
  [TF_LOOP_ASYNC_MATRIX]    = {.base = 20, .per_masked_score = 1.4, .per_softmax = 6, .uncertainty = 0.16,
                               .thrifty = &tf_attention_register_rates[TF_LOOP_ASYNC_MATRIX]},
  [TF_LOOP_MMA]             = {.base = 38, .per_step_register = {0.46, 0.46}, .uncertainty = 0.12,
                               .thrifty = &thrifty_attention[TF_LOOP_MMA]},
  [TF_LOOP_MFMA]            = {MFMA_ATTENTION, .thrifty = &thrifty_attention[TF_LOOP_MFMA]},
  [TF_LOOP_AGPR_MFMA]       = {MFMA_ATTENTION, .thrifty = &thrifty_attention[TF_LOOP_AGPR_MFMA]},
  [TF_LOOP_WMMA]            = {.base = 37, .per_step_register = {0.39, 0}, .per_masked_score = 0.41, .per_softmax = 1, .uncertainty = 0.2,
                               .orders_reads = true, .thrifty = &tf_attention_register_rates[TF_LOOP_WMMA]},
  [TF_LOOP_REPLICATED_WMMA] = {.base = 45, .per_step_register = {0.14, 0}, .per_score = 0.1, .per_masked_score = 0.36, .per_softmax = 15, .uncertainty = 0.2,
                               .orders_reads = true, .thrifty = &tf_attention_register_rates[TF_LOOP_REPLICATED_WMMA]},
};
// clang-format on
