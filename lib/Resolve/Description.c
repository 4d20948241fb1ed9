//===- Description.c - Reading a description file -------------------------===//
//
// docs/targets.md has the format, and Print/Target.c writes it.
//
//===----------------------------------------------------------------------===//

#include "Resolve/Description.h"

#include "Instruction/Cooperative.h"
#include "Target/Property.h"

#include <errno.h>
#include <inttypes.h>

enum { MAX_MATRICES = 1024 };

#define JSON_TYPE(type) (1U << (type))

/// The keys that are not numbers of the target. Any may be null.
static const struct field {
  const char *key;
  unsigned types;
  const char *expected;
} fields[] = {
#define STRING JSON_TYPE(JSON_STRING), "a string"
#define BOOLEAN JSON_TYPE(JSON_TRUE) | JSON_TYPE(JSON_FALSE), "true or false"
    {"format_version", JSON_TYPE(JSON_INTEGER) | JSON_TYPE(JSON_REAL),
     "a number"},
    {"base", STRING},
    {"name", STRING},
    {"device", STRING},
    {"arch", STRING},
    {"vendor", STRING},
    {"instructions_known", BOOLEAN},
    {"has_matrix_cores", BOOLEAN},
    {"cooperative_matrices", JSON_TYPE(JSON_ARRAY), "an array"},
    {"origins", JSON_TYPE(JSON_OBJECT), "an object"},
    // For people to read. They follow from the rest.
    {"family", STRING},
    {"tensor_memory_columns", JSON_TYPE(JSON_INTEGER), "an integer"},
    {"types", JSON_TYPE(JSON_ARRAY), "an array"},
    {"comment", STRING},
};

/// Its `data` is NULL if there is none.
static tf_string_t string_at(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return (tf_string_t){json_string_value(value), json_string_length(value)};
}

/// Takes 3.35e12 too. 0 for what is not a whole number.
static int64_t integer_of(const json_t *value) {
  if (json_is_integer(value))
    return json_integer_value(value);
  double real = json_real_value(value);
  return real > 0 && real < (double)INT64_MAX && real == (double)(int64_t)real
             ? (int64_t)real
             : 0;
}

static tilefit_status_t check_key(const char *key, const json_t *value,
                                  tilefit_error_t *out_error) {
  tf_suggestions_t suggestions = {.typed = tf_string(key)};
  for (size_t i = 0; i < TF_COUNT_OF(fields); ++i) {
    if (strcmp(key, fields[i].key) != 0)
      tf_suggestions_consider(&suggestions, fields[i].key);
    else if (json_is_null(value) ||
             fields[i].types & JSON_TYPE(json_typeof(value)))
      return TILEFIT_OK;
    else
      return TF_INVALID(out_error, "'%s' must be %s", key, fields[i].expected);
  }
  const tf_property_t *property = tf_property_find(&suggestions);
  if (!property)
    return tf_suggestions_fail(&suggestions, "key",
                               "`tilefit target NAME --json` shows them all",
                               out_error);
  if (strcmp(key, property->key) != 0)
    return TF_INVALID(out_error, "'%s' is spelt '%s'", key, property->key);
  if (json_is_null(value) || tf_property_accepts(property, integer_of(value)))
    return TILEFIT_OK;
  return TF_INVALID(out_error, "'%s' must be %s from 1 to %" PRId64 "%s", key,
                    property->is_power_of_two ? "a power of two" : "an integer",
                    property->max, property->is_required ? "" : ", or null");
}

static tilefit_status_t check_keys(json_t *object, tilefit_error_t *out_error) {
  if (!json_is_object(object))
    return TF_INVALID(out_error, "a description is a JSON object, such as "
                                 "{\"base\": \"H100\", \"compute_units\": 16}");
  // First, since a later version may have other keys.
  const json_t *version = json_object_get(object, "format_version");
  if (json_is_number(version) && integer_of(version) != TF_FORMAT_VERSION)
    return TF_INVALID(
        out_error,
        "'format_version' is %.15g; this version of tilefit reads %d",
        json_number_value(version), TF_FORMAT_VERSION);
  const char *key;
  const json_t *value;
  json_object_foreach(object, key, value)
      TF_TRY(check_key(key, value, out_error));
  return TILEFIT_OK;
}

tf_string_t tf_description_base(const json_t *object) {
  return string_at(object, "base");
}

static tilefit_status_t switch_arch(const json_t *object,
                                    tf_target_t *out_target,
                                    tilefit_error_t *out_error) {
  tf_string_t name = string_at(object, "arch");
  if (!name.data || tf_string_matches(name, out_target->arch->name))
    return TILEFIT_OK;
  // A description may ask for the portable sm_90 on an H100.
  const tf_arch_t *arch = tf_arch_find(name);
  if (!arch || !tf_target_switch_arch(out_target, arch))
    return TF_INVALID(out_error, "'arch' is '%.*s', but the base is %s",
                      TF_QUOTE(name), out_target->arch->name);
  return TILEFIT_OK;
}

static tilefit_status_t read_arch(const json_t *object, tf_target_t *out_target,
                                  tilefit_error_t *out_error) {
  tf_string_t name = string_at(object, "arch");
  if (!name.data)
    return TF_INVALID(out_error, "a description needs a 'base' or an 'arch'");
  bool was_unknown =
      json_is_false(json_object_get(object, "instructions_known"));
  const tf_arch_t *arch = tf_arch_find(name);
  if (arch) {
    // An older tilefit may have probed a chip that this one knows.
    *out_target = tf_target_of_arch(was_unknown ? tf_arch_fullest(arch) : arch);
    return TILEFIT_OK;
  }
  if (!was_unknown &&
      !json_is_array(json_object_get(object, "cooperative_matrices"))) {
    tf_suggestions_t suggestions = {.typed = name};
    for (size_t i = 0; (arch = tf_arch_at(i)); ++i)
      tf_suggestions_consider(&suggestions, arch->name);
    return tf_suggestions_fail(&suggestions, "'arch'",
                               "a product goes in 'base', and a new chip needs "
                               "\"instructions_known\": false",
                               out_error);
  }
  tf_vendor_t vendor = 0;
  while (
      vendor != TF_NO_VENDOR &&
      !tf_string_matches(string_at(object, "vendor"), tf_vendor_name(vendor)))
    ++vendor;
  return tf_target_of_unknown_arch(name, vendor, out_target, out_error);
}

static tilefit_status_t read_matrix(json_t *object, tf_form_t *forms,
                                    tilefit_error_t *out_error) {
  json_t *m = NULL, *n = NULL, *k = NULL;
  const char *a = NULL, *b = NULL, *c = NULL, *acc = NULL;
  json_error_t error;
  if (json_unpack_ex(object, &error, JSON_STRICT, "{so so so ss ss ss s?s}",
                     "m", &m, "n", &n, "k", &k, "a", &a, "b", &b, "acc", &acc,
                     "c", &c) != 0)
    return TF_INVALID(out_error,
                      "%s; it takes the integers m, n and k, and the types a, "
                      "b, acc and c",
                      error.text);
  tf_cooperative_matrix_t matrix = {
      .m = integer_of(m), .n = integer_of(n), .k = integer_of(k)};
  TF_TRY(tf_type_parse(tf_string(a), false, &matrix.a, out_error));
  TF_TRY(tf_type_parse(tf_string(b), false, &matrix.b, out_error));
  TF_TRY(tf_type_parse(tf_string(c ? c : acc), false, &matrix.c, out_error));
  TF_TRY(tf_type_parse(tf_string(acc), false, &matrix.acc, out_error));
  if (!tf_cooperative_add(forms, &matrix))
    return TF_INVALID(out_error,
                      "m, n and k must be from 1 to %d, and m and n multiples "
                      "of %d",
                      TF_MAX_SHAPE, TF_SHAPE_UNIT);
  return TILEFIT_OK;
}

static tilefit_status_t read_matrices(const json_t *array, tf_target_t *target,
                                      tilefit_error_t *out_error) {
  size_t count = json_array_size(array);
  if (count > MAX_MATRICES)
    return TF_INVALID(out_error, "'cooperative_matrices' has over %d entries",
                      MAX_MATRICES);
  tf_form_t *forms = NULL;
  TF_TRY(tf_target_use_vulkan(target, count, &forms, out_error));
  tilefit_error_t error;
  for (size_t i = 0; i < count; ++i)
    if (read_matrix(json_array_get(array, i), forms, &error) != TILEFIT_OK)
      return TF_INVALID(out_error, "'cooperative_matrices'[%zu]: %s", i,
                        error.message);
  return TILEFIT_OK;
}

/// The origin that was saved with a value, unless the value was evidently
/// edited.
static tf_origin_t origin_of(const json_t *object, const tf_target_t *target,
                             const tf_property_t *property, int64_t value) {
  tf_string_t saved =
      string_at(json_object_get(object, "origins"), property->key);
  int64_t listed = tf_target_value(target, property);
  if (tf_string_matches(saved, tf_origin_name(TF_FROM_PROBE)))
    return TF_FROM_PROBE;
  return tf_string_matches(saved, tf_origin_name(TF_FROM_TABLE)) &&
                 (!listed || listed == value)
             ? TF_FROM_TABLE
             : TF_FROM_FILE;
}

static tilefit_status_t read_numbers(const json_t *object, tf_target_t *target,
                                     tilefit_error_t *out_error) {
  const tf_specs_t base = target->specs;
  TF_FOR_EACH_PROPERTY (property) {
    const json_t *given = json_object_get(object, property->key);
    int64_t value = integer_of(given);
    if (given)
      tf_target_set(target, property, value,
                    origin_of(object, target, property, value));
    if (property->is_required && !tf_target_value(target, property))
      return TF_INVALID(out_error, "'%s' needs a value", property->key);
  }
  // The base's peaks are for its own units and clock.
  tf_specs_t *specs = &target->specs;
  for (int rate = 0; rate < TF_RATE_COUNT; ++rate) {
    int64_t *peak = &specs->peak_ops[rate];
    if (!json_object_get(object, tf_target_property(target, peak)->key))
      *peak = tf_specs_scale_peak(*peak, &base, specs);
  }
  return tf_target_reconcile(target, out_error);
}

tilefit_status_t tf_description_apply(const json_t *object, tf_target_t *target,
                                      tilefit_error_t *out_error) {
  TF_TRY(tf_description_base(object).data
             ? switch_arch(object, target, out_error)
             : read_arch(object, target, out_error));
  const json_t *matrices = json_object_get(object, "cooperative_matrices");
  if (json_is_array(matrices))
    TF_TRY(read_matrices(matrices, target, out_error));
  const json_t *has_cores = json_object_get(object, "has_matrix_cores");
  if (json_is_boolean(has_cores))
    target->catalog.is_emulated = json_is_false(has_cores);
  tf_string_t name = string_at(object, "name");
  if (name.data)
    tf_target_set_name(target, name);
  tf_string_t device = string_at(object, "device");
  if (device.data)
    tf_target_set_device(target, device);
  return read_numbers(object, target, out_error);
}

/// Of a probe's devices, the one that `native` would be; failing that, the
/// first.
static json_t *choose_device(const json_t *devices) {
  for (size_t i = 0; i < json_array_size(devices); ++i) {
    json_t *device = json_array_get(devices, i);
    if (!tf_string_matches(string_at(device, "arch"), TF_SOFTWARE_ARCH))
      return device;
  }
  return json_array_get(devices, 0);
}

tilefit_status_t tf_description_parse(tf_string_t json, json_t **out_object,
                                      tilefit_error_t *out_error) {
  tf_string_drop_prefix(&json, "\xEF\xBB\xBF");
  json_error_t error;
  // Jansson takes a failed allocation for bad syntax, or drops a character.
  errno = 0;
  json_t *root =
      json_loadb(json.data, json.length, JSON_REJECT_DUPLICATES, &error);
  if (errno == ENOMEM) {
    json_decref(root);
    return TF_NO_MEMORY(out_error);
  }
  if (!root)
    return TF_INVALID(out_error, "line %d, column %d: %s", error.line,
                      error.column, error.text);
  *out_object = json_incref(json_is_array(root) ? choose_device(root) : root);
  json_decref(root);
  return *out_object ? check_keys(*out_object, out_error)
                     : TF_INVALID(out_error, "the list of devices is empty");
}
