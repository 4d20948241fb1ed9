//===- AMD.c - Issuing MFMA and WMMA --------------------------------------===//

#include "MLIR/Emit/AMD.h"

#include "MLIR/Emit/MMA.h"
#include "Tile/Geometry.h"

static MlirType vector_or_scalar(int64_t count, MlirType element) {
  return count == 1 ? element : tf_vector_of(count, element);
}

/// One value holds the whole fragment, with its padding.
static tf_packing_t pack_in_vector(const tf_mma_t *mma) {
  const tf_kernel_t *kernel = mma->kernel;
  tf_layout_t padded =
      tf_plan_fragment(kernel->env, kernel->plan, TILEFIT_OPERAND_ACC);
  int64_t slots = tf_layout_count(&padded, TF_ELEMENT);
  MlirType element =
      tf_register_type(&kernel->builder, mma->instruction.form->acc);
  return (tf_packing_t){vector_or_scalar(slots, element), mma->fragment_size,
                        slots / mma->fragment_size};
}

/// The amdgpu ops choose their instruction by their operands' element types.
static MlirValue with_elements(tf_builder_t *b, MlirValue fragment,
                               tf_type_t type) {
  int64_t bytes = tf_type_bits(type) / TF_BITS_PER_BYTE;
  int64_t count = tf_bytes_of_vector(fragment) / bytes;
  MlirValue integers =
      tf_bitcast(b, fragment, vector_or_scalar(count, tf_integer_of(b, bytes)));
  return tf_build(b, "arith.bitcast",
                  vector_or_scalar(count, tf_register_type(b, type)),
                  TF_VALUES(integers));
}

/// amdgpu.mfma and amdgpu.wmma are named after the family's kind.
static void issue(const tf_mma_t *mma, MlirValue a, MlirValue b,
                  tf_values_t acc) {
  tf_builder_t *builder = &mma->kernel->builder;
  const tf_instruction_t *instruction = &mma->instruction;
  tf_text_t name = TF_TEXT(TF_SHORT_TEXT), flags = TF_TEXT(TF_SHORT_TEXT);
  tf_text_add(&name, "amdgpu.%s", instruction->form->family->kind);
  if (tf_form_blocks(instruction->form) > 1)
    tf_text_add(&flags, ", blocks = %d : i32", instruction->form->blocks);
  if (instruction->a == TF_TF32)
    tf_text_add(&flags, ", reducePrecision");
  if (instruction->a == TF_UI8)
    tf_text_add(&flags, ", unsignedA");
  if (instruction->b == TF_UI8)
    tf_text_add(&flags, ", unsignedB");
  a = with_elements(builder, a, instruction->a);
  b = with_elements(builder, b, instruction->b);
  acc.at[0] = tf_build_with(
      builder, name.data, mlirValueGetType(acc.at[0]),
      TF_VALUES(a, b, acc.at[0]), "m = %d : i32, n = %d : i32, k = %d : i32%s",
      instruction->m, instruction->n, instruction->k, flags.data);
}

void tf_amdgpu_keep_order(tf_builder_t *b) {
  tf_build_with(b, "rocdl.sched.barrier", TF_NO_RESULT, TF_NO_VALUES,
                "mask = 0 : i32");
}

MlirValue tf_amdgpu_pin(tf_builder_t *b, MlirValue value) {
  return tf_build_with(
      b, "llvm.inline_asm", mlirValueGetType(value), TF_VALUES(value),
      "asm_string = \"\", constraints = \"=v,0\", has_side_effects");
}

MlirValue tf_amdgpu_scalar(tf_builder_t *b, MlirValue value) {
  // Without the pin LLVM sees that all lanes agree, and drops the read.
  return tf_build(b, "rocdl.readfirstlane", b->i32,
                  TF_VALUES(tf_amdgpu_pin(b, value)));
}

const tf_mma_family_t tf_amdgpu_family = {pack_in_vector, .issue = issue,
                                          .can_keep_order = true};
