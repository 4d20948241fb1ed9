//===- LayoutAttribute.c - tilefit.layout ---------------------------------===//

#include "MLIR/Attributes/LayoutAttribute.h"

#include "MLIR/Attributes/Maps.h"
#include "MLIR/Attributes/Provenance.h"
#include "MLIR/Attributes/TileAttribute.h"
#include "MLIR/Attributes/TileSizes.h"
#include "Support/Math.h"

#include <inttypes.h>

#define VERSION_KEY "format_version"
#define SCALE_BLOCK_KEY "scale_block"
#define SECOND_PRODUCT_KEY "second_product"

static void add_string(tf_entries_t *entries, const char *name,
                       const char *value) {
  tf_entries_add(entries, name, tf_string_attribute(entries->context, value));
}

static void add_integer(tf_entries_t *entries, const char *name,
                        int64_t value) {
  tf_entries_add(entries, name, tf_integer_attribute(entries->context, value));
}

static void add_numbers(tf_entries_t *entries, const char *name,
                        const int64_t *numbers, int count) {
  tf_entries_add(entries, name,
                 tf_numbers_attribute(entries->context, numbers, count));
}

static void add_type(tf_entries_t *entries, const char *name, tf_type_t type) {
  tf_entries_add(entries, name, tf_type_attribute(entries->context, type));
}

static MlirAttribute placement_attribute(MlirContext context,
                                         const tf_placement_t *placement) {
  if (placement->storage == TF_IN_REGISTERS)
    return tf_map_attribute(context, &placement->layout);
  if (placement->storage == TF_IN_OPAQUE_REGISTERS)
    return tf_string_attribute(context, "opaque");
  tf_entries_t entries = {.context = context};
  add_string(&entries, "memory", tf_storage_name(placement->storage));
  add_string(&entries, "major", tf_role_name(placement->major));
  add_integer(&entries, "swizzle_bytes", placement->swizzle_bytes);
  return tf_entries_finish(&entries);
}

static MlirAttribute shared_attribute(MlirContext context,
                                      const tf_shared_input_t *input) {
  const tf_shared_layout_t *shared = &input->placement.shared;
  tf_entries_t entries = {.context = context};
  add_string(&entries, "major", tf_role_name(input->placement.major));
  if (tf_panel_columns(shared) < shared->columns)
    add_integer(&entries, "panel", tf_panel_columns(shared));
  tf_swizzle_t swizzles[TF_MAX_SWIZZLES];
  MlirAttribute items[TF_MAX_SWIZZLES];
  int count = tf_shared_layout_swizzles(shared, swizzles);
  for (int i = 0; i < count; ++i) {
    const int64_t numbers[] = {swizzles[i].bits, swizzles[i].base,
                               swizzles[i].shift};
    items[i] = tf_numbers_attribute(context, numbers, TF_COUNT_OF(numbers));
  }
  tf_entries_add(&entries, "swizzle", mlirArrayAttrGet(context, count, items));
  if (shared->padding)
    add_numbers(&entries, "padding",
                (const int64_t[]){tf_shared_elements(shared, shared->interval),
                                  tf_shared_elements(shared, shared->padding)},
                2);
  count = 0;
  TF_FOR_EACH_DIGIT (digit, &shared->row_order)
    items[count++] = tf_numbers_attribute(
        context, (const int64_t[]){digit->extent, digit->stride}, 2);
  if (count)
    tf_entries_add(&entries, "row_order",
                   mlirArrayAttrGet(context, count, items));
  return tf_entries_finish(&entries);
}

/// Those that are modelled.
static void add_shared_layouts(const tf_verdict_t *verdict, int32_t product,
                               tf_entries_t *entries) {
  const tf_plan_t *plan = &verdict->plan;
  if (!(product == 2 ? plan->chained.instruction : plan->instruction).form)
    return;
  tf_entries_t own = {.context = entries->context};
  TF_FOR_EACH_INPUT (operand) {
    tf_shared_input_t input =
        tf_plan_shared_input(&verdict->env, plan, product, operand);
    if (!input.absence)
      tf_entries_add(&own, tf_operand_name(operand),
                     shared_attribute(entries->context, &input));
  }
  tf_entries_add(entries, "shared", tf_entries_finish(&own));
}

static void add_instruction(const tf_env_t *env, const tf_plan_t *plan,
                            tf_entries_t *entries) {
  tf_text_t name = TF_TEXT(TF_MAX_NAME_BYTES);
  tf_instruction_t issued = tf_tile_orient(&plan->tile, plan->instruction);
  tf_instruction_spell(&issued, &name);
  add_string(entries, "instruction", name.data);
  int64_t elements[TF_OPERAND_COUNT];
  for (int i = 0; i < TF_OPERAND_COUNT; ++i) {
    tilefit_operand_t operand = (tilefit_operand_t)i;
    tf_placement_t placement = env->backend->place(env, plan, operand);
    tf_entries_add(entries, tf_operand_name(operand),
                   placement_attribute(entries->context, &placement));
    elements[operand] = tf_placement_elements(env, plan, operand, &placement);
  }
  add_numbers(entries, "elements", elements, TF_OPERAND_COUNT);
}

tilefit_status_t tf_layout_read_version(MlirAttribute layout,
                                        int64_t *out_version,
                                        tilefit_error_t *out_error) {
  MlirAttribute given = tf_attribute_entry(layout, VERSION_KEY);
  *out_version = 1;
  if (given.ptr &&
      (tf_attribute_numbers(given, out_version, 1) != 1 || *out_version < 1))
    return TF_INVALID(out_error,
                      "malformed " TF_LAYOUT_ATTRIBUTE ": " VERSION_KEY
                      " must be a positive integer");
  if (*out_version > TF_LAYOUT_VERSION)
    return TF_INVALID(
        out_error,
        TF_LAYOUT_ATTRIBUTE
        " has " VERSION_KEY " %" PRId64
        ", and this tilefit reads up to %d; upgrade it, or run tilefit-strip",
        *out_version, TF_LAYOUT_VERSION);
  return TILEFIT_OK;
}

static const char *const type_keys[] = {"a_type", "b_type", "acc_type"};

tf_type_t tf_layout_read_type(MlirAttribute layout, tilefit_operand_t operand) {
  MlirAttribute type = tf_attribute_entry(layout, type_keys[operand]);
  return type.ptr && mlirAttributeIsAType(type)
             ? tf_type_of(mlirTypeAttrGetValue(type))
             : TF_NO_TYPE;
}

int32_t tf_layout_read_scale_block(MlirAttribute layout) {
  int64_t block = 0;
  tf_attribute_numbers(tf_attribute_entry(layout, SCALE_BLOCK_KEY), &block, 1);
  return block > 0 && block <= TF_MAX_NUMBER ? (int32_t)block : 0;
}

/// The stored types are the problem's.
static void add_quantization(const tf_env_t *env, tf_entries_t *entries) {
  static const char *const computed_keys[] = {"a_computed_type",
                                              "b_computed_type"};
  static const char *const scalings[] = {[TF_SCALED_BY_INSTRUCTION] =
                                             "instruction",
                                         [TF_SCALED_ON_DECODE] = "decode",
                                         [TF_SCALED_ON_SUM] = "sum"};
  const tf_problem_t *problem = &env->problem;
  MlirAttribute shifted[TF_INPUT_COUNT];
  intptr_t count = 0;
  TF_FOR_EACH_INPUT (input) {
    if (tf_env_decodes(env, input))
      add_type(entries, computed_keys[input], env->computed[input]);
    if (problem->operands[input].has_zero_point)
      shifted[count++] =
          tf_string_attribute(entries->context, tf_operand_name(input));
  }
  if (count)
    tf_entries_add(entries, "zero_points",
                   mlirArrayAttrGet(entries->context, count, shifted));
  if (problem->scale_type) {
    add_type(entries, "scale_type", problem->scale_type);
    add_string(entries, "scaled_on", scalings[env->scaling]);
  }
  if (problem->scale_block)
    add_integer(entries, SCALE_BLOCK_KEY, problem->scale_block);
}

/// P x V as a GEMM with a whole tile.
typedef struct second_product {
  tf_env_t env;
  tf_plan_t plan;
} second_product_t;

static second_product_t second_product_of(const tf_verdict_t *verdict) {
  second_product_t second;
  tf_plan_view_chained(&verdict->env, &verdict->plan, &second.env,
                       &second.plan);
  second.plan.tile.stages = verdict->plan.tile.stages;
  tf_plan_finish(&second.env, &second.plan);
  return second;
}

MlirAttribute tf_second_product_tile(MlirContext context,
                                     const tf_verdict_t *verdict) {
  second_product_t second = second_product_of(verdict);
  return tf_tile_attribute(context, verdict->env.backend, &second.plan.tile,
                           (MlirAttribute){0}, &(tf_tile_t){0});
}

static void add_attention(const tf_signature_t *signature,
                          const tf_verdict_t *verdict, tf_entries_t *entries) {
  const tf_problem_t *problem = &verdict->env.problem;
  if (signature->product)
    add_integer(entries, "product", signature->product);
  if (problem->is_causal)
    tf_entries_add(entries, "causal", mlirBoolAttrGet(entries->context, true));
  if (signature->product == 2)
    return;
  add_integer(entries, "value_dim",
              problem->value_dim ? problem->value_dim : problem->size[TF_K]);
  if (!verdict->plan.chained.instruction.form)
    return;
  second_product_t second = second_product_of(verdict);
  const int32_t *block = second.plan.tile.block;
  tf_entries_t own = {.context = entries->context};
  add_numbers(&own, "block",
              (const int64_t[]){block[TF_M], block[TF_N], block[TF_K]},
              TF_DIM_COUNT);
  add_instruction(&second.env, &second.plan, &own);
  add_shared_layouts(verdict, 2, &own);
  tf_entries_add(entries, SECOND_PRODUCT_KEY, tf_entries_finish(&own));
}

/// The keys of the op's own product.
static void add_product(const tf_signature_t *signature, const tf_env_t *env,
                        const tf_plan_t *plan, tf_entries_t *entries) {
  const tf_problem_t *problem = &env->problem;
  TF_FOR_EACH_INPUT (input)
    add_type(entries, type_keys[input], problem->operands[input].type);
  add_type(entries, type_keys[TILEFIT_OPERAND_ACC],
           plan->tile.acc_type ? plan->tile.acc_type : problem->acc);
  tf_add_loop_keys(signature, &plan->tile, entries);
  add_string(entries, "kind", tf_plan_kind(plan));
  const tf_form_t *form = plan->instruction.form;
  add_integer(entries, "version",
              !form                   ? 0
              : form->family->version ? form->family->version
                                      : env->target->arch->matrix_version);
  if (form)
    add_instruction(env, plan, entries);
}

void tf_layout_describe(const tf_signature_t *signature,
                        const tf_verdict_t *verdict, int64_t version,
                        tf_entries_t *entries) {
  const tf_env_t *env = &verdict->env;
  const tf_plan_t *plan = &verdict->plan;
  add_string(entries, "target", env->arch_name);
  add_string(entries, "backend", env->backend->name);
  add_string(entries, "backend_version", tf_env_backend_version(env));
  if (env->extra_shared_memory)
    add_integer(entries, "extra_shared_memory", env->extra_shared_memory);
  add_integer(entries, "threads", tf_plan_threads(env, plan));
  add_integer(entries, "shared_memory", plan->shared_memory);
  if (signature->product == 2) {
    second_product_t second = second_product_of(verdict);
    add_product(signature, &second.env, &second.plan, entries);
  } else {
    add_product(signature, env, plan, entries);
  }
  if (version == 1)
    return;
  add_integer(entries, VERSION_KEY, version);
  add_quantization(env, entries);
  add_shared_layouts(verdict, signature->product == 2 ? 2 : 1, entries);
  if (env->problem.is_sparse && plan->instruction.form) {
    tf_placement_t metadata = tf_place_metadata(env, plan);
    tf_entries_add(entries, "meta",
                   placement_attribute(entries->context, &metadata));
  }
  if (env->problem.op != TF_GEMM)
    add_string(entries, "op", tf_op_spelling(env->problem.op));
  if (env->problem.op == TF_ATTENTION)
    add_attention(signature, verdict, entries);
}

/// `product` has the maps, and is the layout or a part of it.
static bool read_map(MlirAttribute layout, MlirAttribute product, int64_t warps,
                     tilefit_operand_t operand, tf_layout_t *out_layout) {
  int64_t threads, elements[TF_OPERAND_COUNT];
  if (warps < 1 ||
      tf_attribute_numbers(tf_attribute_entry(layout, "threads"), &threads,
                           1) != 1 ||
      tf_attribute_numbers(tf_attribute_entry(product, "elements"), elements,
                           TF_OPERAND_COUNT) != TF_OPERAND_COUNT)
    return false;
  const int64_t counts[TF_INDEX_COUNT] = {warps, threads / warps,
                                          elements[operand]};
  return tf_map_read(tf_attribute_entry(product, tf_operand_name(operand)),
                     counts, out_layout);
}

bool tf_layout_read_map(MlirAttribute layout, int64_t warps,
                        tilefit_operand_t operand, tf_layout_t *out_layout) {
  return read_map(layout, layout, warps, operand, out_layout);
}

/// Whether two products have one entry for `key`. Another version of MLIR may
/// have simplified a map another way.
static bool agree(MlirAttribute layout, MlirAttribute found,
                  MlirAttribute wanted, tf_string_t key, int64_t warps) {
  MlirAttribute x = tf_attribute_entry(found, key.data),
                y = tf_attribute_entry(wanted, key.data);
  if (x.ptr == y.ptr)
    return true;
  for (int i = 0; i < TF_OPERAND_COUNT; ++i) {
    tilefit_operand_t operand = (tilefit_operand_t)i;
    tf_layout_t a, b;
    if (tf_string_equals(key, tf_operand_name(operand)))
      return read_map(layout, found, warps, operand, &a) &&
             read_map(layout, wanted, warps, operand, &b) &&
             tf_layout_equals(&a, &b);
  }
  if (!tf_string_equals(key, SECOND_PRODUCT_KEY) || !x.ptr ||
      !mlirAttributeIsADictionary(x) ||
      mlirDictionaryAttrGetNumElements(x) !=
          mlirDictionaryAttrGetNumElements(y))
    return false;
  for (intptr_t i = mlirDictionaryAttrGetNumElements(y); i-- > 0;)
    if (!agree(layout, x, y,
               tf_identifier(mlirDictionaryAttrGetElement(y, i).name), warps))
      return false;
  return true;
}

static void describe_difference(tf_string_t key, MlirAttribute found,
                                MlirAttribute wanted, tf_text_t *text) {
  tf_text_add(text, "%s%.*s ", text->length ? "; " : "", TF_QUOTE(key));
  if (wanted.ptr && mlirAttributeIsAAffineMap(wanted)) {
    tf_text_add(text, "is not the tile's map");
    return;
  }
  tf_text_add(text, "is ");
  tf_attribute_describe(found, text);
  tf_text_add(text, ", but should be ");
  tf_attribute_describe(wanted, text);
}

tf_layout_match_t tf_layout_compare(MlirAttribute layout,
                                    const tf_signature_t *signature,
                                    const tf_verdict_t *verdict,
                                    tf_text_t *text) {
  tf_entries_t entries = {.context = mlirAttributeGetContext(layout)};
  int64_t version;
  if (tf_layout_read_version(layout, &version, NULL) != TILEFIT_OK)
    return TF_LAYOUT_IS_STALE;
  tf_layout_describe(signature, verdict, version, &entries);
  MlirAttribute expected = tf_entries_finish(&entries);
  int64_t warps = tf_plan_warps(&verdict->plan);
  bool differs = false, is_stale = false;
  bool was_cut = tf_was_cut(layout, signature, &verdict->plan.tile);
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(expected); ++i) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(expected, i);
    tf_string_t key = tf_identifier(entry.name);
    MlirAttribute found = tf_attribute_entry(layout, key.data);
    if ((was_cut && tf_is_size_key(key)) ||
        agree(expected, layout, expected, key, warps))
      continue;
    describe_difference(key, found, entry.attribute, text);
    differs = true;
    is_stale |= !found.ptr || !mlirAttributeIsAAffineMap(found) ||
                !mlirAttributeIsAAffineMap(entry.attribute);
  }
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(layout); ++i) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(layout, i);
    tf_string_t key = tf_identifier(entry.name);
    if (tf_is_record_of_choices(key) || tf_string_equals(key, VERSION_KEY) ||
        (was_cut && tf_is_size_key(key)) ||
        tf_attribute_entry(expected, key.data).ptr)
      continue;
    describe_difference(key, entry.attribute, (MlirAttribute){0}, text);
    is_stale = true;
  }
  if (is_stale)
    return TF_LAYOUT_IS_STALE;
  if (differs)
    return TF_LAYOUT_HAS_OTHER_MAPS;
  return was_cut ? TF_LAYOUT_WAS_CUT : TF_LAYOUT_MATCHES;
}
