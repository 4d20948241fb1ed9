//===- Target.c - Describing targets --------------------------------------===//

#include "Print/Target.h"

#include "Target/Property.h"
#include "tilefit/Probe.h"

#include <inttypes.h>

/// Which types B may have, given A and the accumulator, in dense instructions.
typedef struct type_table {
  tf_type_set_t any[TF_TYPE_COUNT][TF_TYPE_COUNT];
  tf_type_set_t native[TF_TYPE_COUNT][TF_TYPE_COUNT];
  tf_type_set_t inputs, accumulators;
} type_table_t;

static void collect_types(const tf_catalog_t *catalog, type_table_t *table) {
  TF_FOR_EACH_FORM (form, catalog)
    TF_FOR_EACH_TYPE (a, form->inputs)
      TF_FOR_EACH_TYPE (b, form->inputs) {
        if (tf_form_has(form, TF_SPARSE | TF_XOR) ||
            !tf_form_takes_types(form, a, b))
          continue;
        table->inputs |= TF_TYPE_BIT(a);
        table->accumulators |= TF_TYPE_BIT(form->acc);
        table->any[form->acc][a] |= TF_TYPE_BIT(b);
        if (tf_form_is_native(form, catalog))
          table->native[form->acc][a] |= TF_TYPE_BIT(b);
      }
}

static json_t *types_to_json(const tf_catalog_t *catalog) {
  type_table_t table = {0};
  collect_types(catalog, &table);
  json_t *array = json_array();
  TF_FOR_EACH_TYPE (acc, table.accumulators)
    TF_FOR_EACH_TYPE (a, table.inputs)
      TF_FOR_EACH_TYPE (b, table.any[acc][a])
        tf_json_append(&array, json_pack("{ss ss ss sb}", "a", tf_type_name(a),
                                         "b", tf_type_name(b), "acc",
                                         tf_type_name(acc), "native",
                                         tf_type_in(b, table.native[acc][a])));
  return array;
}

static json_t *matrices_to_json(const tf_catalog_t *catalog) {
  json_t *array = json_array();
  TF_FOR_EACH_FORM (form, catalog)
    TF_FOR_EACH_TYPE (a, form->inputs)
      TF_FOR_EACH_TYPE (b, form->inputs)
        if (tf_form_takes_types(form, a, b))
          tf_json_append(&array,
                         json_pack("{si si si ss ss ss ss}", "m", form->m, "n",
                                   form->n, "k", form->k, "a", tf_type_name(a),
                                   "b", tf_type_name(b), "c",
                                   tf_type_name(tf_form_c(form)), "acc",
                                   tf_type_name(form->acc)));
  return array;
}

/// Null where the instructions are unknown.
static json_t *has_matrix_cores(const tf_catalog_t *catalog) {
  if (!catalog->forms)
    return json_null();
  return json_boolean(!catalog->is_emulated && !tf_catalog_is_empty(catalog));
}

static json_t *value_to_json(const tf_target_t *target,
                             const tf_property_t *property) {
  int64_t value = tf_target_value(target, property);
  return value ? json_integer(value) : json_null();
}

/// The whole description, which Resolve/Description.c reads.
static json_t *target_to_json(const tf_target_t *target) {
  const tf_arch_t *arch = target->arch;
  const tf_catalog_t *catalog = &target->catalog;
  json_t *object =
      json_pack("{si ss ss* ss ss ss?}", "format_version", TF_FORMAT_VERSION,
                "name", tf_target_name(target), "device",
                target->device[0] ? target->device : NULL, "arch", arch->name,
                "family", arch->family, "vendor", tf_vendor_name(arch->vendor));
  json_t *origins = json_object();
  TF_FOR_EACH_PROPERTY (property) {
    tf_json_set(&object, property->key, value_to_json(target, property));
    tf_json_set(
        &origins, property->key,
        json_string(tf_origin_name(tf_target_origin(target, property))));
  }
  tf_json_set(&object, "origins", origins);
  tf_json_set(&object, "tensor_memory_columns",
              json_integer(arch->tensor_memory_columns));
  tf_json_set(&object, "instructions_known", json_boolean(catalog->forms));
  tf_json_set(&object, "has_matrix_cores", has_matrix_cores(catalog));
  tf_json_set(&object, "types",
              catalog->forms ? types_to_json(catalog) : json_null());
  if (arch->is_vulkan && catalog->forms)
    tf_json_set(&object, "cooperative_matrices", matrices_to_json(catalog));
  return object;
}

static bool is_changed_limit(const tf_target_t *target,
                             const tf_target_t *listed,
                             const tf_property_t *property) {
  return property->is_limit &&
         tf_target_origin(target, property) != TF_FROM_TABLE &&
         tf_target_value(target, property) != tf_target_value(listed, property);
}

bool tf_target_departs_from_arch(const tf_target_t *target) {
  tf_target_t listed = tf_target_of_arch(target->arch);
  bool departs = target->own || target->catalog.is_emulated;
  TF_FOR_EACH_PROPERTY (property)
    departs |= is_changed_limit(target, &listed, property);
  return departs;
}

json_t *tf_target_to_short_json(const tf_target_t *target) {
  tf_target_t listed = tf_target_of_arch(target->arch);
  const tf_catalog_t *catalog = &target->catalog;
  json_t *object = json_pack("{ss}", "arch", target->arch->name);
  TF_FOR_EACH_PROPERTY (property)
    if (is_changed_limit(target, &listed, property))
      tf_json_set(&object, property->key, value_to_json(target, property));
  if (catalog->is_emulated)
    tf_json_set(&object, "has_matrix_cores", json_false());
  if (target->own && !catalog->forms)
    tf_json_set(&object, "instructions_known", json_false());
  else if (target->own)
    tf_json_set(&object, "cooperative_matrices", matrices_to_json(catalog));
  return object;
}

/// Adds "mma, wmma", "none" or "unknown" to `text`, which must be empty.
static void describe_kinds(const tf_target_t *target, tf_text_t *text) {
  TF_FOR_EACH_FORM (form, &target->catalog)
    tf_text_add_once(text, form->family->kind);
  if (text->length == 0)
    tf_text_add(text, target->catalog.forms ? "none" : "unknown");
  else if (target->catalog.is_emulated)
    tf_text_add(text, " (emulated: there are no matrix cores)");
}

static void print_row(tilefit_printer_t printer, const char *key,
                      const char *value) {
  tf_print(printer, "%-26s", key);
  tf_put(printer, value);
  tf_put(printer, "\n");
}

/// Prints one row for all the types of A that take the same types of B.
static void print_products(const tf_type_set_t partners[TF_TYPE_COUNT],
                           tf_type_set_t inputs, tf_type_t acc, const char *key,
                           tilefit_printer_t printer) {
  TF_FOR_EACH_TYPE (first, inputs) {
    tf_type_set_t alike = 0;
    TF_FOR_EACH_TYPE (a, inputs)
      if (partners[a] == partners[first])
        alike |= TF_TYPE_BIT(a);
    if (!partners[first] || tf_type_next(alike, TF_NO_TYPE) != first)
      continue;
    tf_text_t text = TF_TEXT(TF_LONG_TEXT);
    tf_type_set_describe(alike, &text);
    tf_text_add(&text, " x ");
    tf_type_set_describe(partners[first], &text);
    tf_text_add(&text, " -> %s", tf_type_name(acc));
    print_row(printer, key, text.data);
  }
}

static void print_types(const tf_catalog_t *catalog,
                        tilefit_printer_t printer) {
  type_table_t table = {0};
  collect_types(catalog, &table);
  TF_FOR_EACH_TYPE (acc, table.accumulators)
    print_products(table.native[acc], table.inputs, acc, "native", printer);
  TF_FOR_EACH_TYPE (acc, table.accumulators) {
    TF_FOR_EACH_TYPE (a, table.inputs)
      table.any[acc][a] &= ~table.native[acc][a];
    print_products(table.any[acc], table.inputs, acc, "emulated", printer);
  }
}

static void print_text(const tf_target_t *target, tilefit_printer_t printer) {
  const char *vendor = tf_vendor_name(target->arch->vendor);
  if (target->device[0])
    print_row(printer, "device", target->device);
  print_row(printer, "name", tf_target_name(target));
  print_row(printer, "arch", target->arch->name);
  print_row(printer, "family", target->arch->family);
  print_row(printer, "vendor", vendor ? vendor : "unknown");
  TF_FOR_EACH_PROPERTY (property) {
    int64_t value = tf_target_value(target, property);
    tf_text_t text = TF_TEXT(TF_SHORT_TEXT);
    if (value)
      tf_text_add(&text, "%-18" PRId64 " ", value);
    tf_text_add(&text, "%s",
                tf_origin_name(tf_target_origin(target, property)));
    print_row(printer, property->key, text.data);
  }
  tf_text_t kinds = TF_TEXT(TF_SHORT_TEXT);
  describe_kinds(target, &kinds);
  print_row(printer, "instructions", kinds.data);
  print_types(&target->catalog, printer);
}

tilefit_status_t tilefit_target_print(const tilefit_target_t *target,
                                      tilefit_format_t format,
                                      tilefit_printer_t printer,
                                      tilefit_error_t *out_error) {
  TF_REQUIRE(target, out_error);
  TF_TRY(tf_require_text_or_json(format, printer, out_error));
  if (format == TILEFIT_FORMAT_JSON)
    return tf_json_print(target_to_json(target), 2, printer, out_error);
  print_text(target, printer);
  return TILEFIT_OK;
}

//===----------------------------------------------------------------------===//
// The known targets, and a probe's
//===----------------------------------------------------------------------===//

static void print_arch(const tf_arch_t *arch, tilefit_printer_t printer) {
  tf_target_t target = tf_target_of_arch(arch);
  tf_text_t kinds = TF_TEXT(TF_SHORT_TEXT);
  describe_kinds(&target, &kinds);
  tf_print(printer, "%-21s %-13s%4" PRId64 "%15" PRId64 "  %s\n", arch->name,
           arch->family, arch->limits->warp_size,
           arch->limits->shared_memory_per_block, kinds.data);
}

static void print_number(tilefit_printer_t printer, int width, double number) {
  if (number > 0)
    tf_print(printer, "%*.6g", width, number);
  else
    tf_print(printer, "%*s", width, "-");
}

static void print_product(const tf_product_t *product,
                          tilefit_printer_t printer) {
  const int64_t tera = (int64_t)TF_KILO * TF_KILO * TF_KILO * TF_KILO;
  int64_t teraops =
      (tf_product_specs(product).peak_ops[TF_RATE_F16] + tera / 2) / tera;
  tf_print(printer, "%-31.*s%-13s%5d", TF_QUOTE(tf_product_name(product)),
           product->arch, product->units);
  print_number(printer, 6, product->clock_mhz);
  print_number(printer, 8, (double)product->l2_kib / TF_KIB);
  print_number(printer, 6, product->gb_per_second);
  print_number(printer, 12, (double)teraops);
  tf_put(printer, "\n");
}

static json_t *targets_to_json(void) {
  json_t *array = json_array();
  for (size_t i = 0; tf_arch_at(i); ++i) {
    tf_target_t target = tf_target_of_arch(tf_arch_at(i));
    tf_json_append(&array, target_to_json(&target));
  }
  TF_FOR_EACH_PRODUCT (product) {
    tf_target_t target = tf_target_of_product(tf_match_of(product));
    if (target.specs.compute_units)
      tf_json_append(&array, target_to_json(&target));
  }
  return array;
}

tilefit_status_t tilefit_targets_print(tilefit_format_t format,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error) {
  TF_TRY(tf_require_text_or_json(format, printer, out_error));
  if (format == TILEFIT_FORMAT_JSON)
    return tf_json_print_rows(targets_to_json(), printer, out_error);
  tf_put(printer, "target                family       warp  shared memory"
                  "  instructions\n");
  for (size_t i = 0; tf_arch_at(i); ++i)
    print_arch(tf_arch_at(i), printer);
  tf_put(printer, "\nproduct                        arch         units   MHz"
                  "  L2 MiB  GB/s  f16 TFLOPS\n");
  TF_FOR_EACH_PRODUCT (product)
    if (product->units)
      print_product(product, printer);
  return TILEFIT_OK;
}

tilefit_status_t tilefit_probe_print(const tilefit_probe_t *probe,
                                     tilefit_format_t format,
                                     tilefit_printer_t printer,
                                     tilefit_error_t *out_error) {
  TF_REQUIRE(probe, out_error);
  TF_TRY(tf_require_text_or_json(format, printer, out_error));
  const tf_target_t *device = NULL;
  if (format == TILEFIT_FORMAT_JSON) {
    json_t *array = json_array();
    for (size_t i = 0; (device = tilefit_probe_device(probe, i)); ++i)
      tf_json_append(&array, target_to_json(device));
    return tf_json_print(array, 2, printer, out_error);
  }
  for (size_t i = 0; (device = tilefit_probe_device(probe, i)); ++i) {
    if (i > 0)
      tf_put(printer, "\n");
    print_text(device, printer);
  }
  return TILEFIT_OK;
}
