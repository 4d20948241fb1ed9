//===- NVIDIA.c - Issuing mma.sync and wgmma ------------------------------===//

#include "MLIR/Emit/MMA.h"

#include <inttypes.h>

/// The type of one register of `type`: f16 goes in pairs, and inputs that are
/// no type of LLVM's in an i32.
static MlirType register_of(const tf_builder_t *b, tf_type_t type) {
  if (type == TF_F16)
    return tf_vector_of(2, tf_register_type(b, type));
  return type == TF_F32 || type == TF_F64 ? tf_register_type(b, type) : b->i32;
}

static tf_packing_t pack_in_registers(const tf_mma_t *mma) {
  tf_type_t acc = mma->instruction.form->acc;
  return (tf_packing_t){register_of(&mma->kernel->builder, acc),
                        acc == TF_F16 ? 2 : 1, 1};
}

//===----------------------------------------------------------------------===//
// mma.sync. nvvm.mma.sync lacks fp8 and most f64 shapes, so these call LLVM's
// intrinsics.
//===----------------------------------------------------------------------===//

/// Source: MMA_NAME and MMA_SIGNATURE in llvm/IR/IntrinsicsNVVM.td.
static void spell_intrinsic(const tf_instruction_t *instruction,
                            tf_text_t *name) {
  const tf_form_t *form = instruction->form;
  tf_text_add(name, "llvm.nvvm.mma.m%dn%dk%d.%s.%s%s", instruction->m,
              instruction->n, instruction->k,
              tf_form_has(form, TF_A_COLUMN_MAJOR) ? "col" : "row",
              tf_form_has(form, TF_B_ROW_MAJOR) ? "row" : "col",
              tf_form_has(form, TF_BYTE_CONTAINERS) ? ".kind.f8f6f4" : "");
  const char *a = tf_type_ptx_name(instruction->a);
  const char *b = tf_type_ptx_name(instruction->b);
  const char *acc = tf_type_ptx_name(form->acc);
  if (instruction->a == TF_F8E4M3FN || instruction->a == TF_F8E5M2)
    tf_text_add(name, ".%s.%s.%s.%s", acc, a, b, acc);
  else if (instruction->a == TF_F16)
    tf_text_add(name, ".%s.%s", acc, acc);
  else if (instruction->a != instruction->b)
    tf_text_add(name, ".%s.%s", a, b);
  else
    tf_text_add(name, ".%s", a);
}

/// The instruction itself would drop the low bits.
static MlirValue round_to_tf32(tf_builder_t *b, MlirValue bits) {
  return tf_call_intrinsic(
      b, "llvm.nvvm.f2tf32.rna", b->i32,
      TF_VALUES(tf_bitcast(b, bits, tf_register_type(b, TF_F32))));
}

/// Splits a fragment into registers, and appends them to `operands`.
static void add_registers(tf_builder_t *b, MlirValue fragment, tf_type_t type,
                          tf_values_t *operands) {
  int64_t bytes =
      tf_max(TF_REGISTER_BITS, tf_type_bits(type)) / TF_BITS_PER_BYTE;
  int64_t count = tf_bytes_of_vector(fragment) / bytes;
  MlirValue registers =
      tf_bitcast(b, fragment, tf_vector_of(count, tf_integer_of(b, bytes)));
  for (int64_t i = 0; i < count; ++i) {
    MlirValue bits = tf_extract(b, registers, i);
    operands->at[operands->count++] =
        type == TF_TF32 ? round_to_tf32(b, bits)
                        : tf_bitcast(b, bits, register_of(b, type));
  }
}

static void issue_mma(const tf_mma_t *mma, MlirValue a, MlirValue b,
                      tf_values_t acc) {
  // m16n8k16 in f64 has the most.
  enum { MAX_OPERANDS = 8 + 4 + 4 };
  tf_builder_t *builder = &mma->kernel->builder;
  MlirValue storage[MAX_OPERANDS];
  tf_values_t operands = {storage, 0};
  add_registers(builder, a, mma->instruction.a, &operands);
  add_registers(builder, b, mma->instruction.b, &operands);
  for (int64_t i = 0; i < acc.count; ++i)
    operands.at[operands.count++] = acc.at[i];
  tf_text_t name = TF_TEXT(TF_MAX_NAME_BYTES);
  spell_intrinsic(&mma->instruction, &name);
  MlirType type = tf_struct_of(acc.count, mlirValueGetType(acc.at[0]));
  tf_unpack_struct(builder,
                   tf_call_intrinsic(builder, name.data, type, operands), acc);
}

const tf_mma_family_t tf_mma_sync_family = {pack_in_registers,
                                            .issue = issue_mma};

//===----------------------------------------------------------------------===//
// wgmma. Source: PTX ISA, "Matrix Descriptor Format" and "Strides".
//===----------------------------------------------------------------------===//

enum {
  /// A descriptor counts in units of this many bytes.
  DESCRIPTOR_UNIT = 16,
  LEADING_OFFSET_SHIFT = 16,
  STRIDE_OFFSET_SHIFT = 32,
  SWIZZLE_MODE_SHIFT = 62,
  ADDRESS_MASK = 0x3FFFF,
};

/// All of a descriptor but its address.
static int64_t descriptor_fields(const tf_placement_t *input) {
  const tf_shared_layout_t *shared = &input->shared;
  bool is_swizzled = shared->pitch > DESCRIPTOR_UNIT;
  uint64_t panel = (uint64_t)tf_panel_bytes(shared) / DESCRIPTOR_UNIT;
  uint64_t matrix = (uint64_t)shared->pitch * TF_MATRIX_ROWS / DESCRIPTOR_UNIT;
  bool is_swapped = !is_swizzled && input->major != TF_K;
  // 1 for 128 bytes, 2 for 64, 3 for 32.
  uint64_t mode =
      is_swizzled ? 1 + __builtin_ctzll(TF_LINE_BYTES / shared->pitch) : 0;
  return (int64_t)((is_swapped ? matrix : panel) << LEADING_OFFSET_SHIFT |
                   (is_swapped ? panel : matrix) << STRIDE_OFFSET_SHIFT |
                   mode << SWIZZLE_MODE_SHIFT);
}

/// The descriptor of the part of a buffer that starts `outer` along M or N. The
/// hardware swizzles addresses itself.
static MlirValue describe(tf_builder_t *b, const tf_placement_t *input,
                          MlirValue buffer, MlirValue outer) {
  tf_shared_layout_t plain = input->shared;
  memset(plain.swizzle, 0, sizeof plain.swizzle);
  tf_coordinate_t coordinate = {{outer, outer}};
  coordinate.at[tf_codegen_axis(input, TF_K)] = tf_constant(b, b->i32, 0);
  MlirValue start =
      tf_shared_address(b, &plain, buffer, coordinate, (tf_offset_t){0});
  MlirValue address = tf_build(b, "llvm.ptrtoint", b->i32, TF_VALUES(start));
  address = tf_binary_by(b, "arith.andi", address, ADDRESS_MASK);
  address = tf_resize(b, tf_div_by(b, address, DESCRIPTOR_UNIT), b->i64);
  return tf_binary_by(b, "arith.ori", address, descriptor_fields(input));
}

/// Moves a descriptor by `outer` along M or N, and by `k`.
static MlirValue advance(tf_builder_t *b, const tf_placement_t *input,
                         MlirValue descriptor, int64_t outer, int64_t k) {
  tf_offset_t offset = {{outer, outer}};
  offset.at[tf_codegen_axis(input, TF_K)] = k;
  return tf_add_by(b, descriptor,
                   tf_shared_layout_byte(&input->shared, offset) /
                       DESCRIPTOR_UNIT);
}

/// Inline assembly takes a pair of f16 as an i32.
static MlirType assembly_type(const tf_builder_t *b, MlirValue accumulator) {
  MlirType type = mlirValueGetType(accumulator);
  return mlirTypeIsAVector(type) ? b->i32 : type;
}

static void issue_wgmma(const tf_mma_t *mma,
                        const MlirValue descriptors[TF_INPUT_COUNT],
                        tf_values_t acc, bool overwrites) {
  tf_builder_t *b = &mma->kernel->builder;
  MlirType held = mlirValueGetType(acc.at[0]);
  MlirType field = assembly_type(b, acc.at[0]);
  MlirType type = tf_struct_of(acc.count, field);
  MlirValue packed = tf_build(b, "llvm.mlir.poison", type, TF_NO_VALUES);
  for (int64_t i = 0; i < acc.count && !overwrites; ++i)
    packed = tf_build_with(b, "llvm.insertvalue", type,
                           TF_VALUES(packed, tf_bitcast(b, acc.at[i], field)),
                           "position = array<i64: %" PRId64 ">", i);
  const tf_instruction_t *instruction = &mma->instruction;
  packed = tf_build_with(
      b, "nvvm.wgmma.mma_async", type,
      TF_VALUES(packed, descriptors[TILEFIT_OPERAND_A],
                descriptors[TILEFIT_OPERAND_B]),
      "shape = #nvvm.shape<m = %d, n = %d, k = %d>, "
      "typeA = #nvvm.wgmma_type<%s>, typeB = #nvvm.wgmma_type<%s>, "
      "typeD = #nvvm.wgmma_type<%s>, scaleD = #nvvm.wgmma_scale_out<%s>, "
      "scaleA = #nvvm.wgmma_scale_in<one>, scaleB = #nvvm.wgmma_scale_in<one>, "
      "layoutA = #nvvm.mma_layout<%s>, layoutB = #nvvm.mma_layout<%s>",
      instruction->m, instruction->n, instruction->k,
      tf_type_ptx_name(instruction->a), tf_type_ptx_name(instruction->b),
      tf_type_ptx_name(instruction->form->acc), overwrites ? "zero" : "one",
      mma->placements[TILEFIT_OPERAND_A].major == TF_K ? "row" : "col",
      mma->placements[TILEFIT_OPERAND_B].major == TF_K ? "col" : "row");
  tf_unpack_struct(b, packed, acc);
  for (int64_t i = 0; i < acc.count; ++i)
    acc.at[i] = tf_bitcast(b, acc.at[i], held);
}

/// nvvm.wgmma.mma_async takes no A in registers. The accumulator is of f32.
static void issue_wgmma_on_registers(const tf_mma_t *mma, tf_values_t a,
                                     MlirValue descriptor, tf_values_t acc) {
  enum { MAX_SOURCE_BYTES = 2048 };
  tf_builder_t *b = &mma->kernel->builder;
  const tf_instruction_t *instruction = &mma->instruction;
  tf_text_t source = TF_TEXT(MAX_SOURCE_BYTES),
            constraints = TF_TEXT(MAX_SOURCE_BYTES);
  MlirOperationState state = tf_op_state(b, "llvm.inline_asm", TF_NO_VALUES);
  tf_text_add(&source, "wgmma.mma_async.sync.aligned.m%dn%dk%d.f32.%s.%s {",
              instruction->m, instruction->n, instruction->k,
              tf_type_ptx_name(instruction->a),
              tf_type_ptx_name(instruction->b));
  int operand = 0;
  for (; operand < acc.count; ++operand) {
    tf_text_add(&source, "%s$%d", operand ? ", " : "", operand);
    tf_text_add(&constraints, "=f,");
  }
  for (int i = 0; i < a.count; ++i) {
    tf_text_add(&source, "%s$%d", i ? ", " : "}, {", operand++);
    tf_text_add(&constraints, "r,");
    MlirValue word = tf_bitcast(b, a.at[i], b->i32);
    mlirOperationStateAddOperands(&state, 1, &word);
  }
  tf_text_add(&source, "}, $%d, 1, 1, 1, %d;", operand,
              mma->placements[TILEFIT_OPERAND_B].major != TF_K);
  tf_text_add(&constraints, "l");
  for (int i = 0; i < acc.count; ++i)
    tf_text_add(&constraints, ",%d", i);
  mlirOperationStateAddOperands(&state, 1, &descriptor);
  mlirOperationStateAddOperands(&state, acc.count, acc.at);
  MlirType type = tf_struct_of(acc.count, mlirValueGetType(acc.at[0]));
  mlirOperationStateAddResults(&state, 1, &type);
  tf_op_add_attribute(&state, "asm_string",
                      tf_string_attribute(b->context, source.data));
  tf_op_add_attribute(&state, "constraints",
                      tf_string_attribute(b->context, constraints.data));
  tf_op_add_attributes(&state, "has_side_effects");
  tf_unpack_struct(b, mlirOperationGetResult(tf_op_insert(b, &state), 0), acc);
}

/// The accumulator's map says which rows of A and columns of B each instruction
/// takes.
static void multiply_by_wgmma(const tf_mma_t *mma, const MlirValue *buffers,
                              tf_registers_t *acc) {
  tf_kernel_t *kernel = mma->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_placement_t *placements = mma->placements;
  const tf_axis_t axes[] = {
      tf_codegen_axis(&placements[TILEFIT_OPERAND_ACC], TF_M),
      tf_codegen_axis(&placements[TILEFIT_OPERAND_ACC], TF_N)};
  MlirValue leader = tf_binary_by(b, "arith.andi", kernel->warp,
                                  -mma->instruction.form->family->warps);
  tf_coordinate_t group =
      tf_coordinate_of(b, &acc->layout.index[TF_WARP], leader);
  MlirValue firsts[TF_INPUT_COUNT], descriptors[TF_INPUT_COUNT];
  int first = mma->a ? TILEFIT_OPERAND_B : TILEFIT_OPERAND_A;
  for (int input = first; input < TF_INPUT_COUNT; ++input)
    firsts[input] =
        describe(b, &placements[input], buffers[input], group.at[axes[input]]);

  tf_build(b, "nvvm.wgmma.fence.aligned", TF_NO_RESULT, TF_NO_VALUES);
  for (int64_t k = 0; k < mma->repeats[TF_K]; ++k)
    for (int64_t i = 0; i < mma->repeats[TF_M] * mma->repeats[TF_N]; ++i) {
      tf_offset_t offset = tf_digits_offset(&acc->layout.index[TF_ELEMENT],
                                            i * mma->fragment_size);
      for (int input = first; input < TF_INPUT_COUNT; ++input)
        descriptors[input] = advance(b, &placements[input], firsts[input],
                                     offset.at[axes[input]],
                                     (mma->first_k + k) * mma->instruction.k);
      tf_values_t sums = tf_registers_fragment(acc, mma->fragment_size, i);
      if (!mma->a) {
        issue_wgmma(mma, descriptors, sums, mma->overwrites && k == 0);
        continue;
      }
      int64_t size = mma->a->values.count * mma->a->packing.elements /
                     (mma->repeats[TF_M] * mma->repeats[TF_K]);
      int64_t index = i / mma->repeats[TF_N] * mma->repeats[TF_K] + k;
      issue_wgmma_on_registers(mma, tf_registers_fragment(mma->a, size, index),
                               descriptors[TILEFIT_OPERAND_B], sums);
    }
  tf_build(b, "nvvm.wgmma.commit.group.sync.aligned", TF_NO_RESULT,
           TF_NO_VALUES);
}

void tf_wgmma_pin(tf_builder_t *b, tf_registers_t *registers) {
  for (int64_t i = 0; i < registers->values.count; ++i) {
    MlirValue *value = &registers->values.at[i];
    MlirType type = assembly_type(b, *value);
    MlirValue pinned = tf_build_with(
        b, "llvm.inline_asm", type, TF_VALUES(tf_bitcast(b, *value, type)),
        "asm_string = \"\", constraints = \"=%c,0\", has_side_effects",
        mlirTypeIsAF32(type) ? 'f' : 'r');
    *value = tf_bitcast(b, pinned, mlirValueGetType(*value));
  }
}

static void wait_for_wgmma(const tf_mma_t *mma, tf_registers_t *acc,
                           int pending) {
  tf_builder_t *b = &mma->kernel->builder;
  tf_build_with(b, "nvvm.wgmma.wait.group.sync.aligned", TF_NO_RESULT,
                TF_NO_VALUES, "group = %d", pending);
  if (pending == 0)
    tf_wgmma_pin(b, acc);
}

const tf_mma_family_t tf_wgmma_family = {
    pack_in_registers, .multiply = multiply_by_wgmma, .wait = wait_for_wgmma};
