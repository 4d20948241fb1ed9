//===- Catalog.c - A target's instructions, for the public API ------------===//

#include "Instruction/Name.h"
#include "Target/Target.h"
#include "tilefit/Instruction.h"

/// Returns false if the visitor has had enough.
static bool visit_form(const tf_target_t *target, const tf_form_t *form,
                       tilefit_instruction_visitor_t visitor, void *user_data) {
  enum { MAX_SIZES = TF_MAX_SHAPE / TF_SHAPE_UNIT + 1 };
  int32_t legal_m[MAX_SIZES] = {0}, legal_n[MAX_SIZES] = {0};
  for (int32_t size = 1, i = 0, j = 0; size <= TF_MAX_SHAPE; ++size) {
    if (tf_form_takes_m(form, size))
      legal_m[i++] = size;
    if (tf_form_takes_n(form, size))
      legal_n[j++] = size;
  }
  char name[TF_MAX_NAME_BYTES];
  tilefit_instruction_t entry = {
      .name = name,
      .kind = form->family->kind,
      .m = form->m,
      .n = form->n,
      .k = form->k,
      .blocks = tf_form_blocks(form),
      .legal_m = legal_m,
      .legal_n = legal_n,
      .acc = tf_type_name(form->acc),
      .c = tf_type_name(tf_form_c(form)),
      .scale_type = form->scale_block ? tf_type_name(form->scale_type) : NULL,
      .scale_block = form->scale_block,
      .ptx_version = form->ptx_version,
      .sparse = tf_form_has(form, TF_SPARSE),
      .native = tf_form_is_native(form, &target->catalog)};
  TF_FOR_EACH_TYPE (a, form->inputs)
    TF_FOR_EACH_TYPE (b, form->inputs) {
      if (!tf_form_takes_types(form, a, b))
        continue;
      tf_text_t text = TF_TEXT_IN(name);
      tf_instruction_spell(&(tf_instruction_t){form, form->m,
                                               form->n_step ? 0 : form->n,
                                               form->k, a, b},
                           &text);
      entry.a = tf_type_name(a);
      entry.b = tf_type_name(b);
      if (!visitor(&entry, user_data))
        return false;
    }
  return true;
}

void tilefit_instructions_visit(const tilefit_target_t *target,
                                tilefit_instruction_visitor_t visitor,
                                void *user_data) {
  TF_FOR_EACH_FORM (form, &target->catalog)
    if (!visit_form(target, form, visitor, user_data))
      return;
}

static tilefit_status_t require_fragment(const tf_form_t *form,
                                         tilefit_operand_t operand,
                                         tilefit_error_t *out_error) {
  const tf_family_t *family = form->family;
  bool is_sparse = tf_form_has(form, TF_SPARSE);
  if (operand == TILEFIT_OPERAND_META && !is_sparse)
    return TF_NOT_FOUND(out_error, "only sparse instructions have metadata");
  if (is_sparse && !family->fragment)
    return TF_NOT_FOUND(out_error, "%s keeps every operand in memory",
                        family->kind);
  if (is_sparse && !tf_form_takes_two_of_four(form))
    return TF_NOT_FOUND(out_error, "only 2:4 sparsity has layouts; this "
                                   "instruction needs another pattern");
  if (is_sparse && family->inputs == TF_IN_OPAQUE_REGISTERS &&
      operand != TILEFIT_OPERAND_ACC)
    return TF_NOT_FOUND(out_error, "the order of this instruction's inputs is "
                                   "not known: AMD's calculator lacks it");
  if (family->accumulator == TF_IN_OPAQUE_REGISTERS)
    return TF_NOT_FOUND(out_error,
                        "%s fragments are opaque: the vendor does not say "
                        "which lane holds which element",
                        family->kind);
  // A wgmma may take A from registers, though tiles do not.
  if (!family->fragment ||
      (operand == TILEFIT_OPERAND_B && family->inputs != TF_IN_REGISTERS))
    return TF_NOT_FOUND(out_error, "%s keeps %s in memory, not in registers",
                        family->kind, tf_operand_name(operand));
  return TILEFIT_OK;
}

tilefit_status_t tilefit_instruction_layout(
    const tilefit_target_t *target, const char *instruction, const char *types,
    tilefit_operand_t operand, int32_t warp_size, tilefit_layout_t **out_layout,
    tilefit_error_t *out_error) {
  TF_REQUIRE(target, out_error);
  TF_REQUIRE(instruction, out_error);
  TF_REQUIRE(out_layout, out_error);
  if (operand != TILEFIT_OPERAND_META)
    TF_TRY(tf_operand_validate(operand, out_error));
  if (warp_size == 0)
    warp_size = (int32_t)target->limits.warp_size;
  if (!tf_target_has_warp_size(target, warp_size)) {
    tf_text_t sizes = TF_TEXT(TF_SHORT_TEXT);
    tf_target_describe_warp_sizes(target, &sizes);
    return TF_INVALID(out_error, "a warp of %s has %s lanes, not %d",
                      target->arch->name, sizes.data, warp_size);
  }
  tf_type_t inputs[2] = {TF_NO_TYPE, TF_NO_TYPE};
  if (types)
    TF_TRY(tf_type_parse_list(tf_string(types),
                              tf_catalog_has_fnuz(&target->catalog), 2, 2,
                              "A,B", inputs, out_error));
  tf_text_t reason = TF_TEXT(TF_LONG_TEXT);
  if (tf_catalog_is_empty(&target->catalog)) {
    tf_target_describe_empty_catalog(target, &reason);
    return TF_NOT_FOUND(out_error, "%s", reason.data);
  }
  tf_instruction_t found;
  tilefit_status_t status = tf_catalog_find(
      &target->catalog, target->arch->name, tf_string(instruction), inputs[0],
      inputs[1], &found, out_error);
  if (status == TILEFIT_OK)
    status = require_fragment(found.form, operand, out_error);
  if (status != TILEFIT_OK) {
    tf_arch_suggest_compute(target->arch, &reason);
    return tf_error_append(status, reason.data, out_error);
  }
  tf_layout_t layout =
      operand == TILEFIT_OPERAND_META
          ? tf_instruction_metadata(&found, warp_size)
          : tf_instruction_fragment(&found, operand, warp_size);
  tf_layout_repeat(&layout, TF_LANE, found.form->family->warps, TF_ROW);
  return tf_layout_clone(&layout, out_layout, out_error);
}
