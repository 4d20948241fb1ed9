//===- Instruction.c - Whether a target has an op's instruction -----------===//

#include "MLIR/HandWritten/Checks.h"

#include "API/Query.h"
#include "Tile/Alternatives.h"

#include <inttypes.h>

enum {
  VARIANTS = TF_SPARSE | TF_XOR | TF_BYTE_CONTAINERS | TF_TWO_CTAS |
             TF_WEIGHT_STATIONARY | TF_A_COLUMN_MAJOR | TF_B_ROW_MAJOR
};

static bool has_types(const tf_usage_t *usage, const tf_form_t *form) {
  if (!usage->is_partial)
    return tf_form_takes_types(form, usage->a, usage->b) &&
           form->acc == usage->acc &&
           tf_form_c(form) == (usage->c ? usage->c : usage->acc);
  return (!usage->a || tf_type_in(usage->a, form->inputs)) &&
         (!usage->b || tf_type_in(usage->b, form->inputs)) &&
         (!usage->acc || usage->acc == form->acc);
}

static bool is_variant(const tf_usage_t *usage, const tf_form_t *form) {
  return (!usage->kind || strcmp(form->family->kind, usage->kind) == 0) &&
         (form->flags & VARIANTS) == usage->flags &&
         form->scale_block == usage->scale_block &&
         (!usage->scale_type || form->scale_type == usage->scale_type);
}

static bool has_size(const tf_usage_t *usage, const tf_form_t *form,
                     tf_dim_t dim) {
  int64_t size = usage->shape[dim];
  if (size <= 0)
    return size == 0 && usage->is_partial;
  if (dim == TF_N)
    return tf_form_takes_n(form, size) ||
           (usage->fit == TF_FIT_MULTIPLE && size % form->n == 0);
  if (usage->fit >= TF_FIT_ROWS_AND_DEPTH &&
      size % (dim == TF_M ? form->m : form->k) == 0)
    return true;
  if (dim == TF_K)
    return size == form->k;
  return tf_form_takes_m(form, size) ||
         (usage->fit == TF_FIT_ROWS && size < form->m);
}

static bool has_shape(const tf_usage_t *usage, const tf_form_t *form) {
  return has_size(usage, form, TF_M) && has_size(usage, form, TF_N) &&
         has_size(usage, form, TF_K) &&
         (!usage->blocks || usage->blocks == tf_form_blocks(form));
}

static bool is_of_vendor(const tf_usage_t *usage, const tf_arch_t *arch) {
  return usage->vendor == TF_NO_VENDOR || usage->vendor == arch->vendor;
}

/// A native one, if there is a choice.
static const tf_form_t *find_form(const tf_usage_t *usage,
                                  const tf_arch_t *arch,
                                  const tf_catalog_t *catalog) {
  const tf_form_t *found = NULL;
  if (is_of_vendor(usage, arch))
    TF_FOR_EACH_FORM (form, catalog)
      if (has_types(usage, form) && is_variant(usage, form) &&
          has_shape(usage, form) &&
          (!found || !tf_form_is_native(found, catalog)))
        found = form;
  return found;
}

/// Whether the op's vectors suit a warp size of the target. If not, says what
/// would.
static bool has_registers(const tf_usage_t *usage, const tf_target_t *target,
                          const tf_form_t *form, tf_text_t *text) {
  if (!usage->bits[TILEFIT_OPERAND_A])
    return true;
  const tf_limits_t *limits = &target->limits;
  tf_instruction_t instruction = {form,    form->m,  form->n,
                                  form->k, usage->a, usage->b};
  for (int32_t size = (int32_t)limits->min_warp_size;
       size <= limits->max_warp_size; size *= 2) {
    int64_t elements[TF_OPERAND_COUNT];
    bool fits = true;
    for (tilefit_operand_t i = 0; i < TF_OPERAND_COUNT; ++i) {
      tf_layout_t fragment = tf_instruction_fragment(&instruction, i, size);
      elements[i] = tf_layout_count(&fragment, TF_ELEMENT);
      int64_t bits = i == TILEFIT_OPERAND_ACC
                         ? tf_type_bits(tf_form_c(form))
                         : tf_instruction_bits(&instruction, i);
      fits &= tf_ceil_div(elements[i] * bits, TF_REGISTER_BITS) ==
              tf_ceil_div(usage->bits[i], TF_REGISTER_BITS);
    }
    if (fits)
      return true;
    tf_text_add(text,
                "%sin wave%d a lane of %s holds %" PRId64
                " elements of A, %" PRId64 " of B and %" PRId64 " of C",
                text->length ? "; " : "", size, tilefit_target_arch(target),
                elements[0], elements[1], elements[2]);
  }
  return false;
}

static bool arch_has(const tf_arch_t *arch, const void *op) {
  tf_target_t target = tf_target_of_arch(arch);
  tf_usage_t usage = tf_usage_read(*(const MlirOperation *)op, &target);
  const tf_form_t *form = find_form(&usage, arch, &target.catalog);
  tf_text_t unused = TF_TEXT(TF_SHORT_TEXT);
  return form && has_registers(&usage, &target, form, &unused);
}

static const char *name_or_any(const tf_usage_t *usage, tf_type_t type) {
  return type ? tf_type_name(type) : usage->is_partial ? "any" : "?";
}

/// "16x8x32 sparse for f16 x f16 -> f32".
static void describe_usage(const tf_usage_t *usage, tf_text_t *text) {
  const int64_t *shape = usage->shape;
  for (tf_dim_t dim = TF_M; dim <= TF_K && (shape[TF_M] || shape[TF_K]);
       ++dim) {
    if (shape[dim])
      tf_text_add(text, "%" PRId64, shape[dim]);
    else
      tf_text_add(text, "%c", tf_dim_letter(dim));
    tf_text_add(text, dim == TF_K ? " " : "x");
  }
  if (usage->blocks > 1)
    tf_text_add(text, "(%" PRId64 " blocks) ", usage->blocks);
  tf_text_add(text, "for %s%s x %s -> %s",
              usage->flags & TF_SPARSE ? "sparse " : "",
              name_or_any(usage, usage->a), name_or_any(usage, usage->b),
              name_or_any(usage, usage->acc));
  if (usage->c && usage->c != usage->acc)
    tf_text_add(text, " with an addend of %s", tf_type_name(usage->c));
  if (usage->scale_block)
    tf_text_add(text, " with scales per %d", usage->scale_block);
}

/// Lists the shapes that the target has for such types. Returns the rule that
/// the op breaks.
static tf_rule_t describe_alternatives(const tf_usage_t *usage,
                                       const tf_target_t *target,
                                       tf_text_t *text) {
  tf_env_t env = tf_query_for(target).env;
  env.problem.a.type = usage->a;
  env.problem.b.type = usage->b;
  env.problem.acc = usage->acc;
  tf_env_prepare(&env);
  bool is_sparse = usage->flags & TF_SPARSE;
  bool is_plain = !is_sparse && !usage->scale_block && !usage->is_partial;
  if (!is_plain) {
    env.form_count = 0;
    TF_FOR_EACH_FORM (form, &env.catalog)
      if (has_types(usage, form) && tf_form_has(form, TF_SPARSE) == is_sparse &&
          !form->scale_block == !usage->scale_block &&
          env.form_count < TF_MAX_ENV_FORMS)
        env.forms[env.form_count++] = form;
  }
  tf_form_set_t forms = tf_env_forms_for_types(&env, &(tf_tile_t){0});
  if (forms) {
    tf_text_add(text, "for these types %s has ", env.arch_name);
    tf_describe_shapes(&env, forms, text);
    return TF_RULE_INSTRUCTION;
  }
  if (is_plain || tf_catalog_is_empty(&env.catalog))
    tf_describe_other_types(&env, &(tf_tile_t){0}, text);
  else
    tf_text_add(text, "%s has no such instruction in any shape", env.arch_name);
  return TF_RULE_TYPES;
}

/// Why finding no form proves nothing, or NULL if it does.
static const char *doubt_about(tf_usage_t usage, const tf_target_t *target) {
  const tf_catalog_t *catalog = &target->catalog;
  if (!is_of_vendor(&usage, target->arch))
    return NULL;
  if (!catalog->forms)
    return "its matrix instructions are unknown";
  if (usage.vendor != TF_NO_VENDOR && target->arch->is_vulkan) {
    TF_FOR_EACH_FORM (form, catalog)
      if (has_types(&usage, form))
        return NULL;
    return "it is known only through Vulkan, which has no such types";
  }
  usage.fit = TF_FIT_MULTIPLE;
  return usage.is_up_to_driver && find_form(&usage, target->arch, catalog)
             ? "it would take several instructions, which the driver may or "
               "may not offer; probe the device"
             : NULL;
}

bool tf_verify_instruction(MlirOperation op, const tf_target_t *target) {
  tf_usage_t usage = tf_usage_read(op, target);
  if (usage.obstacle)
    return tf_emit_unchecked(op, "%s", usage.obstacle);
  const char *arch = tilefit_target_arch(target);
  const tf_form_t *form = find_form(&usage, target->arch, &target->catalog);
  const char *doubt = form ? NULL : doubt_about(usage, target);
  if (doubt)
    return tf_emit_unchecked(op, "on %s, %s", arch, doubt);
  tf_text_t note = TF_TEXT(2 * TF_LONG_TEXT);
  bool exists = form && has_registers(&usage, target, form, &note);
  // Moving a fragment is the same work whether or not its product is emulated.
  if (exists && (usage.is_partial || tf_form_is_native(form, &target->catalog)))
    return true;
  tf_rule_t rule = note.length ? TF_RULE_INSTRUCTION
                               : describe_alternatives(&usage, target, &note);
  if (!exists && usage.vendor != TF_NO_VENDOR && !strstr(note.data, "has it"))
    tf_describe_holders(arch_has, &op, &note);
  tf_text_t message = TF_TEXT(TF_LONG_TEXT);
  tf_text_add(&message, "'%.*s' ", TF_QUOTE(tf_op_name(op)));
  describe_usage(&usage, &message);
  tf_text_add(&message, " %s on %s [%s]",
              exists ? "is emulated" : "does not exist", arch,
              tf_rule_name(rule));
  tf_shim_emit(op, exists ? TF_WARNING : TF_ERROR, message.data,
               (const char *[]){note.data, NULL});
  return exists;
}
