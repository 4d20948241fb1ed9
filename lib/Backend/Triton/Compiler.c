//===- Compiler.c - What each Triton release does on each GPU -------------===//
//
// Triton decides by a GPU's name rather than by what it has, so this table does
// too. Source: what the wheels of Triton 3.6.0, 3.7.1, 3.8.0 and 3.9.0
// compile, with their default settings. test/Peers/Triton asks them again.
//
//===----------------------------------------------------------------------===//

#include "Backend/Triton/Compiler.h"

#include "Support/Math.h"

// clang-format off
#define T(trait) TF_TRITON_##trait
#define FROM(release) TF_TRITON_##release
#define RDNA1_ARCHS "gfx1010 gfx1011 gfx1012 gfx1013"
#define RDNA2_ARCHS "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"

enum {
  VOLTA = T(COMPILES) | T(TF32),
  TURING = VOLTA | T(LDMATRIX),
  AMPERE = TURING | T(MMA) | T(PIPELINES),
  ADA = AMPERE | T(E4M3) | T(MMA_FP8),
  FROM_90 = AMPERE | T(E4M3) | T(STMATRIX) | T(HAS_TMA) | T(VECTOR_ATOMICS),
  HOPPER = FROM_90 | T(WGMMA) | T(MMA_F64),
  FROM_100 = FROM_90 | T(SPECIALIZES),
  BLACKWELL_3_6 = FROM_100 | T(TCGEN05) | T(TCGEN05_PAIRS),
  BLACKWELL_3_7 = FROM_100 | T(TCGEN05),
  BLACKWELL_3_8 = BLACKWELL_3_7 | T(MMA_F64),

  AMD = T(COMPILES) | T(E4M3) | T(FNUZ) | T(PIPELINES),
  CDNA = AMD | T(MFMA) | T(PACKED_F16_I8),
  CDNA4 = CDNA | T(WIDENS_FNUZ) | T(PACKED_BF16) | T(IGNORES_KPACK) | T(PIPELINES_NARROW_LOADS),
  RDNA1 = AMD | T(PIPELINES_NARROW_LOADS),
  RDNA2 = RDNA1 | T(PACKED_F16_I8),
  RDNA3 = RDNA2 | T(WMMA),
  CDNA5 = RDNA3 | T(PACKED_BF16) | T(PADS_FOR_WMMA) | T(64_BANKS),
};

/// A GPU has the traits of its last row that is not later than the release.
static const struct {
  const char *archs;
  tf_triton_release_t from;
  uint32_t traits;
} rows[] = {
  {"sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72", FROM(3_6), VOLTA},
  {"sm_75",                   FROM(3_6), TURING},
  {"sm_80",                   FROM(3_6), AMPERE | T(MMA_F64)},
  {"sm_86 sm_87",             FROM(3_6), AMPERE},
  {"sm_89",                   FROM(3_6), ADA},
  {"sm_90a",                  FROM(3_6), HOPPER | T(MMA_F64_16X8)},
  {"sm_90a",                  FROM(3_8), HOPPER},
  {"sm_100a sm_101a sm_103a", FROM(3_6), BLACKWELL_3_6},
  // 3.6 has to be given the ptxas of CUDA 13.
  {"sm_110a",                 FROM(3_6), FROM_100},
  {"sm_101a",                 FROM(3_7), 0},
  {"sm_100a sm_103a sm_110a", FROM(3_7), BLACKWELL_3_7},
  {"sm_100a",                 FROM(3_8), BLACKWELL_3_8 | T(TCGEN05_I8)},
  {"sm_103a sm_110a",         FROM(3_8), BLACKWELL_3_8},
  {"sm_120a",                 FROM(3_6), FROM_100 | T(MMA_FP8)},
  {"sm_121a",                 FROM(3_6), FROM_100},
  {"sm_121a",                 FROM(3_8), FROM_100 | T(MMA_FP8)},

  {"gfx906",        FROM(3_8), AMD | T(PACKED_F16_I8)},
  {"gfx908 gfx90a", FROM(3_6), CDNA},
  {"gfx942",        FROM(3_6), CDNA | T(TF32) | T(PINGPONG_BUG)},
  {"gfx942",        FROM(3_7), CDNA | T(TF32)},
  {"gfx950",        FROM(3_6), CDNA4},
  {"gfx950",        FROM(3_8), CDNA4 | T(LOADS_DIRECT_TO_LDS) | T(PADS_FOR_MFMA) | T(64_BANKS)},
  {"gfx1250",       FROM(3_6), AMD},
  {"gfx1250",       FROM(3_7), AMD | T(WMMA)},
  {"gfx1250",       FROM(3_8), CDNA5 | T(LOADS_DIRECT_TO_LDS)},
  {"gfx1251",       FROM(3_8), CDNA5},
  {RDNA1_ARCHS,     FROM(3_6), RDNA1},
  {RDNA1_ARCHS,     FROM(3_8), RDNA2},
  {RDNA2_ARCHS,     FROM(3_6), RDNA2},
  {RDNA1_ARCHS " " RDNA2_ARCHS, FROM(3_9), 0},
  {"gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201", FROM(3_6), RDNA3},
};
// clang-format on

void tf_triton_prepare(tf_env_t *env) {
  env->backend_traits = 0;
  if (env->target->arch->is_vulkan)
    return;
  for (size_t i = 0; i < TF_COUNT_OF(rows); ++i)
    if ((rows[i].from == TF_TRITON_3_6 ||
         tf_triton_is_from(env, rows[i].from)) &&
        tf_string_matches_any(tf_string(env->arch_name), rows[i].archs))
      env->backend_traits = rows[i].traits;
}
