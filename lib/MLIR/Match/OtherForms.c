//===- OtherForms.c - Matrix work that cannot take a tile -----------------===//

#include "MLIR/Match/OtherForms.h"

static const struct {
  const char *prefix, *names;
} dialects[] = {
    {"tosa.", "matmul matmul_t_block_scaled fully_connected conv2d conv3d "
              "depthwise_conv2d transpose_conv2d"},
    {"stablehlo.", "dot dot_general einsum convolution dynamic_conv"},
    {"mhlo.", "dot dot_general einsum convolution dynamic_conv"},
    {"torch.aten.", "mm bmm addmm baddbmm matmul linear einsum convolution "
                    "conv1d conv2d conv3d scaled_dot_product_attention"},
    {"onnx.", "MatMul MatMulInteger QLinearMatMul Gemm Einsum Conv ConvInteger "
              "QLinearConv ConvTranspose Attention"},
    {"iree_linalg_ext.", "online_attention"},
};

static bool is_of_other_dialect(MlirOperation op) {
  tf_string_t name = tf_op_name(op);
  for (size_t i = 0; i < TF_COUNT_OF(dialects); ++i)
    if (tf_string_drop_exactly(&name, tf_string(dialects[i].prefix)))
      return tf_string_matches_any(name, dialects[i].names);
  return false;
}

/// A linalg op that sums the products that the op before it broadcast.
static bool sums_products(const tf_structured_t *op,
                          int64_t *out_multiply_adds) {
  MlirValue sum = tf_structured_yield(op);
  tf_loops_t loops = {0};
  if (!sum.ptr || tf_value_opcode(sum) != TF_OPCODE_ADD ||
      !tf_structured_loops(op, &loops))
    return false;
  intptr_t output = tf_structured_input_count(op);
  int side = tf_structured_operand_of(op, tf_value_operand(sum, 0)) == output;
  tf_loop_set_t kept = tf_structured_access(op, output).loops;
  if (tf_structured_operand_of(op, tf_value_operand(sum, !side)) != output)
    return false;
  tf_element_t term = tf_element_operand(
      (tf_element_t){.value = sum,
                     .map = mlirAffineMapMultiDimIdentityGet(
                         mlirOperationGetContext(op->op), loops.count)},
      side);
  if (tf_element_resolve(&loops, &term) == TF_OPCODE_EXTEND)
    term = tf_element_operand(term, 0);
  if (tf_element_resolve(&loops, &term) != TF_OPCODE_MULTIPLY)
    return false;
  tf_loop_set_t
      a = tf_element_variation(&loops, tf_element_operand(term, 0)).loops,
      b = tf_element_variation(&loops, tf_element_operand(term, 1)).loops;
  *out_multiply_adds = tf_loops_product(&loops, TF_LOOP_BIT(loops.count) - 1);
  return tf_is_matrix_product(a, b, kept);
}

static MlirOperation load_of(MlirValue value) {
  tf_opcode_t opcode = tf_value_opcode(value);
  MlirOperation op = tf_defining_op(
      tf_opcode_is_cast(opcode) ? tf_value_operand(value, 0) : value);
  return tf_opcode_of(op) == TF_OPCODE_LOAD || tf_op_is(op, "affine.load")
             ? op
             : (MlirOperation){0};
}

static bool is_indexed_by(MlirOperation load, MlirValue index) {
  for (intptr_t i = mlirOperationGetNumOperands(load); i-- > 1;)
    if (mlirValueEqual(mlirOperationGetOperand(load, i), index))
      return true;
  return false;
}

/// Whether a loop around `product` indexes both of its loads, and not `sum`.
static bool is_in_reduction(MlirOperation product, MlirValue sum) {
  MlirOperation a = load_of(mlirOperationGetOperand(product, 0)),
                b = load_of(mlirOperationGetOperand(product, 1)),
                c = load_of(sum);
  if (!a.ptr || !b.ptr || mlirOperationGetNumOperands(a) < 3 ||
      mlirOperationGetNumOperands(b) < 3 || a.ptr == b.ptr ||
      (!c.ptr && !mlirValueIsABlockArgument(sum)))
    return false;
  for (intptr_t i = mlirOperationGetNumOperands(a); i-- > 1;) {
    MlirValue index = mlirOperationGetOperand(a, i);
    if (mlirValueIsABlockArgument(index) && is_indexed_by(b, index) &&
        (c.ptr ? !is_indexed_by(c, index)
               : mlirBlockEqual(mlirBlockArgumentGetOwner(index),
                                mlirBlockArgumentGetOwner(sum))))
      return true;
  }
  return false;
}

static bool is_step_of_loop_nest(MlirOperation op) {
  tf_opcode_t opcode = tf_opcode_of(op);
  if (opcode != TF_OPCODE_ADD && opcode != TF_OPCODE_FMA)
    return false;
  MlirOperation parent = mlirOperationGetParentOperation(op);
  if (!tf_op_is(parent, "scf.for") && !tf_op_is(parent, "affine.for"))
    return false;
  if (opcode == TF_OPCODE_FMA)
    return is_in_reduction(op, mlirOperationGetOperand(op, 2));
  for (int side = 0; side < 2; ++side) {
    MlirValue term = mlirOperationGetOperand(op, side);
    if (tf_value_opcode(term) == TF_OPCODE_MULTIPLY &&
        is_in_reduction(tf_defining_op(term),
                        mlirOperationGetOperand(op, !side)))
      return true;
  }
  return false;
}

bool tf_other_form_match(MlirOperation op, tf_other_form_t *out_form) {
  tf_structured_t structured;
  *out_form = (tf_other_form_t){.multiply_adds = TF_DYNAMIC};
  if (is_of_other_dialect(op))
    out_form->reason =
        "tilefit does not read this op; lower it to linalg first";
  else if (is_step_of_loop_nest(op))
    out_form->reason = "it is written as loops; run tilefit on the linalg op";
  else if (tf_structured_match(op, &structured) &&
           sums_products(&structured, &out_form->multiply_adds))
    out_form->reason = "it sums the products of another op; run "
                       "linalg-fuse-elementwise-ops first";
  return out_form->reason != NULL;
}
