//===- Instruction.h - What a matrix instruction is ---------------*- C -*-===//
//
// Three levels, from general to particular:
//
//   family       how operands are held: mma.sync, wgmma, MFMA...
//   form         one row of a vendor's table, which may take several types
//                and shapes
//   instruction  a form with its types and shape chosen
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_INSTRUCTION_INSTRUCTION_H
#define TILEFIT_INSTRUCTION_INSTRUCTION_H

#include "Instruction/Type.h"
#include "Layout/Layout.h"
#include "Support/Math.h"

/// Groups of instructions that an architecture has or lacks as a whole.
typedef uint64_t tf_isa_t;

#define TF_ISA_BIT(place) ((tf_isa_t)1 << (place))

// What ptxas accepts from this architecture on.
#define TF_ISA_SM70 TF_ISA_BIT(0)
#define TF_ISA_SM72 TF_ISA_BIT(1)
#define TF_ISA_SM75 TF_ISA_BIT(2)
#define TF_ISA_SM80 TF_ISA_BIT(3)
#define TF_ISA_SM89 TF_ISA_BIT(4)
#define TF_ISA_SM90 TF_ISA_BIT(5)
// What it accepts only for some `a` and `f` targets.
#define TF_ISA_WGMMA TF_ISA_BIT(6)
#define TF_ISA_TCGEN05 TF_ISA_BIT(7)
#define TF_ISA_TCGEN05_I8 TF_ISA_BIT(8)
#define TF_ISA_TCGEN05_K96 TF_ISA_BIT(9)
#define TF_ISA_TCGEN05_SPARSE_FP4 TF_ISA_BIT(10)
#define TF_ISA_MMA_KIND TF_ISA_BIT(11)
#define TF_ISA_MMA_FP6_FP4 TF_ISA_BIT(12)
#define TF_ISA_MMA_SPARSE_FP4 TF_ISA_BIT(13)
// What the warp-level tensor core does in one machine instruction.
#define TF_ISA_NATIVE_F16_8X8 TF_ISA_BIT(14)
#define TF_ISA_NATIVE_I8_8X8 TF_ISA_BIT(15)
#define TF_ISA_NATIVE_I4 TF_ISA_BIT(16)
#define TF_ISA_NATIVE_B1_XOR TF_ISA_BIT(17)
#define TF_ISA_NATIVE_B1_AND TF_ISA_BIT(18)
#define TF_ISA_NATIVE_FP8 TF_ISA_BIT(19)
#define TF_ISA_NATIVE_F64_16X8 TF_ISA_BIT(20)
// AMD.
#define TF_ISA_CDNA1 TF_ISA_BIT(21)
#define TF_ISA_CDNA2 TF_ISA_BIT(22)
#define TF_ISA_CDNA3 TF_ISA_BIT(23)
#define TF_ISA_XF32 TF_ISA_BIT(24)
#define TF_ISA_FP8_FNUZ TF_ISA_BIT(25)
#define TF_ISA_CDNA4 TF_ISA_BIT(26)
#define TF_ISA_RDNA3 TF_ISA_BIT(27)
#define TF_ISA_RDNA4 TF_ISA_BIT(28)
#define TF_ISA_GFX1250 TF_ISA_BIT(29)
/// RDNA4's WMMA and SWMMAC, which gfx117x has without the rest of RDNA4.
#define TF_ISA_WMMA2 TF_ISA_BIT(30)
// Intel, by the lanes that a DPAS spans.
#define TF_ISA_DPAS_8 TF_ISA_BIT(31)
#define TF_ISA_DPAS_16 TF_ISA_BIT(32)
// No form needs these, but some hand-written ops do.
#define TF_ISA_TCGEN05_SCALE_D TF_ISA_BIT(59)
#define TF_ISA_SM100 TF_ISA_BIT(60)
/// NVIDIA's `a` targets.
#define TF_ISA_ARCH_SPECIFIC TF_ISA_BIT(61)
#define TF_ISA_LOAD_TO_LDS TF_ISA_BIT(62)

typedef enum tf_storage {
  TF_IN_REGISTERS,
  /// In registers, in an order that the vendor does not document.
  TF_IN_OPAQUE_REGISTERS,
  TF_IN_SHARED_MEMORY,
  TF_IN_TENSOR_MEMORY,
} tf_storage_t;

/// "registers", "opaque", "shared" or "tensor".
const char *tf_storage_name(tf_storage_t storage);

typedef struct tf_instruction tf_instruction_t;

/// Builds the layout of one warp's share of an operand into an empty layout.
typedef void tf_fragment_fn(const tf_instruction_t *instruction,
                            tilefit_operand_t operand, int32_t warp_size,
                            tf_layout_t *layout);

typedef struct tf_family {
  const char *kind;
  /// 0 if the architecture decides.
  int32_t version;
  /// Where a tile keeps A and B, and the accumulator.
  tf_storage_t inputs, accumulator;
  /// Consecutive warps that hold one accumulator, or must all be there to read
  /// it.
  int32_t warps;
  /// Registers a thread needs beside one instruction's operands.
  int32_t register_overhead;
  /// A and B in shared memory may be M- or N-major at these element widths.
  int32_t min_transposable_bits, max_transposable_bits;
  /// If not 0, each so many lanes hold all of A and B, and an element of the
  /// accumulator takes at least so many bits.
  int32_t input_lanes, min_accumulator_bits;
  /// If not 0, its sparse forms take a 2:4 A with elements from this many bits
  /// to 16. At other widths they need another pattern.
  int32_t min_sparse_bits;
  /// A sparse form's A has only the half of K that is kept.
  tf_fragment_fn *fragment;
  /// Where the 2-bit index of each element of a sparse A lies. NULL if they lie
  /// as the elements do.
  void (*metadata)(const tf_instruction_t *instruction, tf_layout_t *layout);
} tf_family_t;

extern const tf_family_t tf_dpas_family;

/// Whether A or B of this width may be M- or N-major in shared memory.
static inline bool tf_family_can_transpose(const tf_family_t *family,
                                           int64_t bits) {
  return bits >= family->min_transposable_bits &&
         bits <= family->max_transposable_bits;
}

enum {
  TF_SPARSE = 1 << 0,
  /// A and B must have one type.
  TF_SAME_TYPES = 1 << 1,
  /// Counts the bits that differ, rather than those that are both set.
  TF_XOR = 1 << 2,
  /// Each 4- or 6-bit element takes a byte.
  TF_BYTE_CONTAINERS = 1 << 3,
  /// The instruction spans a pair of thread blocks.
  TF_TWO_CTAS = 1 << 4,
  TF_WEIGHT_STATIONARY = 1 << 5,
  /// m8n8k4 in the orders other than row.col.
  TF_A_COLUMN_MAJOR = 1 << 6,
  TF_B_ROW_MAJOR = 1 << 7,
  /// N may be any multiple of 8 up to 32, whatever `n_step` is.
  TF_FINE_SMALL_N = 1 << 8,
  /// N is a power of two.
  TF_DOUBLING_N = 1 << 9,
};

typedef struct tf_form {
  const tf_family_t *family;
  /// The vendor's spelling, in which {shape}, the PTX types {a} {b} {c} {d} and
  /// AMD's {fp8s} stand for the instruction's own.
  const char *name;
  /// The largest shape.
  int32_t m, n, k;
  /// What A and B may each be.
  tf_type_set_t inputs;
  /// If set, A is this one of the inputs, and B the other.
  tf_type_t only_a;
  tf_type_t acc;
  tf_isa_t needs;
  /// Without this it is emulated.
  tf_isa_t native_with;
  uint32_t flags;
  /// 0 for 1.
  int32_t blocks;
  /// If set, m is any power of two from here, and n any multiple of `n_step`.
  int32_t min_m, n_step;
  /// The addend's type, if it is not `acc`.
  tf_type_t c;
  tf_type_t scale_type;
  int32_t scale_block;
  /// The PTX that it needs, in tenths, if CUDA 13.0's is too old.
  int32_t ptx_version;
  /// AMD: the bits of consecutive K that a lane holds before the next lanes
  /// take over.
  int32_t k_run_bits;
} tf_form_t;

struct tf_instruction {
  const tf_form_t *form;
  int32_t m, n, k;
  tf_type_t a, b;
};

/// The instructions of one target: those of `forms` that `isa` has.
typedef struct tf_catalog {
  /// NULL if they are not known.
  const tf_form_t *forms;
  tf_isa_t isa;
  /// The product has no matrix cores, though its architecture does.
  bool is_emulated;
} tf_catalog_t;

/// Each ends with a row of zeros.
extern const tf_form_t tf_nvidia_forms[], tf_amd_forms[], tf_intel_forms[];

/// The first form at or after `form` that the catalog has, or NULL.
static inline const tf_form_t *tf_catalog_seek(const tf_catalog_t *catalog,
                                               const tf_form_t *form) {
  for (; form && form->family; ++form)
    if ((form->needs & catalog->isa) == form->needs)
      return form;
  return NULL;
}

#define TF_FOR_EACH_FORM(form, catalog)                                        \
  for (const tf_form_t *form = tf_catalog_seek(catalog, (catalog)->forms);     \
       (form); (form) = tf_catalog_seek(catalog, (form) + 1))

/// Whether it lists no instruction: there are none, or they are unknown.
static inline bool tf_catalog_is_empty(const tf_catalog_t *catalog) {
  return !tf_catalog_seek(catalog, catalog->forms);
}

/// Whether bare "fp8" means the FNUZ flavour.
static inline bool tf_catalog_has_fnuz(const tf_catalog_t *catalog) {
  return (catalog->isa & TF_ISA_FP8_FNUZ) != 0;
}

static inline bool tf_form_is_native(const tf_form_t *form,
                                     const tf_catalog_t *catalog) {
  return !catalog->is_emulated &&
         (form->native_with & catalog->isa) == form->native_with;
}

static inline bool tf_form_has(const tf_form_t *form, uint32_t flags) {
  return (form->flags & flags) != 0;
}

static inline int32_t tf_form_blocks(const tf_form_t *form) {
  return form->blocks ? form->blocks : 1;
}

static inline int32_t tf_form_ctas(const tf_form_t *form) {
  return tf_form_has(form, TF_TWO_CTAS) ? 2 : 1;
}

static inline tf_type_t tf_form_c(const tf_form_t *form) {
  return form->c != TF_NO_TYPE ? form->c : form->acc;
}

static inline tf_storage_t tf_form_storage(const tf_form_t *form,
                                           tilefit_operand_t operand) {
  return operand == TILEFIT_OPERAND_ACC ? form->family->accumulator
                                        : form->family->inputs;
}

static inline bool tf_storage_is_registers(tf_storage_t storage) {
  return storage == TF_IN_REGISTERS || storage == TF_IN_OPAQUE_REGISTERS;
}

/// A 2:4 matrix keeps one element in two, each with an index of two bits.
enum { TF_SPARSE_RATIO = 2, TF_SPARSE_INDEX_BITS = 2 };

/// Whether A may be any matrix with two zeros in each four elements along K.
bool tf_form_takes_two_of_four(const tf_form_t *form);

bool tf_form_takes_types(const tf_form_t *form, tf_type_t a, tf_type_t b);

static inline bool tf_form_takes_m(const tf_form_t *form, int64_t m) {
  if (!form->min_m)
    return m == form->m;
  return m >= form->min_m && m <= form->m && tf_is_power_of_two(m);
}

/// For a form with an `n_step`.
bool tf_form_has_n_in_range(const tf_form_t *form, int64_t n);

static inline bool tf_form_takes_n(const tf_form_t *form, int64_t n) {
  return form->n_step ? tf_form_has_n_in_range(form, n) : n == form->n;
}

static inline bool tf_form_takes_shape(const tf_form_t *form, int64_t m,
                                       int64_t n, int64_t k) {
  return k == form->k && tf_form_takes_m(form, m) && tf_form_takes_n(form, n);
}

/// Every n of any instruction is a multiple of the first, and every m and n is
/// at most the second.
enum { TF_SHAPE_UNIT = 4, TF_MAX_SHAPE = 256 };

/// Describes the legal shapes: "16x8x16", "64xNx16 (N = 8 to 256 by 8)".
void tf_form_describe_shape(const tf_form_t *form, tf_text_t *text);

/// The bits that one element of `operand` takes where the instruction reads it.
static inline int32_t tf_instruction_bits(const tf_instruction_t *instruction,
                                          tilefit_operand_t operand) {
  if (operand == TILEFIT_OPERAND_ACC)
    return tf_type_bits(instruction->form->acc);
  if (tf_form_has(instruction->form, TF_BYTE_CONTAINERS))
    return TF_BITS_PER_BYTE;
  return tf_type_bits(operand == TILEFIT_OPERAND_A ? instruction->a
                                                   : instruction->b);
}

/// The 32-bit registers that each lane gives to `operand`; 0 if it is in
/// memory. An opaque fragment may hold copies too, so for one this is a lower
/// bound.
static inline int64_t
tf_instruction_registers(const tf_instruction_t *instruction,
                         tilefit_operand_t operand, int32_t warp_size) {
  const tf_form_t *form = instruction->form;
  const tf_family_t *family = form->family;
  if (!tf_storage_is_registers(tf_form_storage(form, operand)))
    return 0;
  int64_t rows = operand == TILEFIT_OPERAND_B ? instruction->k : instruction->m;
  int64_t columns =
      operand == TILEFIT_OPERAND_A ? instruction->k : instruction->n;
  if (operand == TILEFIT_OPERAND_A && tf_form_has(form, TF_SPARSE))
    columns /= TF_SPARSE_RATIO;
  int64_t bits = tf_instruction_bits(instruction, operand);
  int64_t lanes = family->warps * warp_size;
  if (operand == TILEFIT_OPERAND_ACC)
    bits = tf_max(bits, family->min_accumulator_bits);
  else if (family->input_lanes)
    lanes = family->input_lanes;
  return tf_ceil_div(rows * columns * tf_form_blocks(form) * bits,
                     lanes * TF_REGISTER_BITS);
}

/// One warp's share of an operand. The family must have a `fragment`.
tf_layout_t tf_instruction_fragment(const tf_instruction_t *instruction,
                                    tilefit_operand_t operand,
                                    int32_t warp_size);

/// The same for the indices of a 2:4 A, with a selector of 0.
tf_layout_t tf_instruction_metadata(const tf_instruction_t *instruction,
                                    int32_t warp_size);

#endif // TILEFIT_INSTRUCTION_INSTRUCTION_H
