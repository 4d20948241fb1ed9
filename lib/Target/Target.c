//===- Target.c - What a target is ----------------------------------------===//

#include "Target/Target.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

struct tf_own_arch {
  tf_arch_t arch;
  char name[TF_MAX_ARCH_BYTES];
  tf_form_t forms[];
};

tf_target_t tf_target_of_arch(const tf_arch_t *arch) {
  return (tf_target_t){
      .arch = arch, .catalog = tf_arch_catalog(arch), .limits = *arch->limits};
}

tf_target_t tf_target_of_product(tf_product_match_t match) {
  tf_target_t target = tf_target_of_arch(match.arch);
  if (match.driver_shared_memory)
    target.limits.shared_memory_default =
        target.limits.shared_memory_per_block = match.driver_shared_memory;
  if (!match.product)
    return target;
  target.catalog.is_emulated = match.product->lacks_matrix_cores;
  if (match.product->units && !match.is_variant) {
    target.specs = tf_product_specs(match.product);
    // The product's name alone would mean it under another driver.
    if (match.arch == tf_match_of(match.product).arch)
      tf_target_set_name(&target, tf_product_name(match.product));
  }
  return target;
}

/// Drivers promise no encoding, and JSON takes only UTF-8.
static void write_printable(tf_text_t text, tf_string_t string) {
  tf_text_write(&text, string.data, string.length);
  json_t *as_utf8 = json_stringn(text.data, text.length);
  for (size_t i = 0; i < text.length; ++i) {
    unsigned char byte = (unsigned char)text.data[i];
    if (byte < ' ' || (byte > '~' && !as_utf8))
      text.data[i] = '?';
  }
  json_decref(as_utf8);
}

void tf_target_set_name(tf_target_t *target, tf_string_t name) {
  write_printable(TF_TEXT_IN(target->name), tf_string_trim(name));
}

void tf_target_set_device(tf_target_t *target, tf_string_t device) {
  write_printable(TF_TEXT_IN(target->device), device);
}

/// Gives `target` its own copy of `arch`, with room for `count` forms.
static tilefit_status_t own_arch(tf_target_t *target, const tf_arch_t *arch,
                                 tf_string_t name, size_t count,
                                 tilefit_error_t *out_error) {
  struct tf_own_arch *own =
      calloc(1, sizeof *own + (count + 1) * sizeof(tf_form_t));
  if (!own)
    return TF_NO_MEMORY(out_error);
  own->arch = *arch;
  own->arch.name = own->name;
  write_printable(TF_TEXT_IN(own->name), name);
  free(target->own);
  target->own = own;
  target->arch = &own->arch;
  return TILEFIT_OK;
}

tilefit_status_t tf_target_of_unknown_arch(tf_string_t name, tf_vendor_t vendor,
                                           tf_target_t *out_target,
                                           tilefit_error_t *out_error) {
  static const tf_limits_t unknown = {0};
  const tf_arch_t arch = {
      .family = "unknown", .vendor = vendor, .limits = &unknown};
  *out_target = (tf_target_t){0};
  return own_arch(out_target, &arch, name.length ? name : tf_string("unknown"),
                  0, out_error);
}

tilefit_status_t tf_target_use_vulkan(tf_target_t *target, size_t count,
                                      tf_form_t **out_forms,
                                      tilefit_error_t *out_error) {
  TF_TRY(own_arch(target, target->arch, tf_string(target->arch->name), count,
                  out_error));
  tf_arch_t *arch = &target->own->arch;
  arch->forms = *out_forms = target->own->forms;
  arch->isa = 0;
  arch->max_grid_threads = 0;
  arch->has_cp_async = arch->has_tma = arch->has_direct_to_lds = false;
  arch->is_vulkan = true;
  target->catalog.forms = arch->forms;
  target->catalog.isa = 0;
  target->limits.max_cluster_size = target->limits.portable_cluster_size = 1;
  return TILEFIT_OK;
}

bool tf_target_switch_arch(tf_target_t *target, const tf_arch_t *arch) {
  if (tf_arch_fullest(arch) != tf_arch_fullest(target->arch))
    return false;
  target->arch = arch;
  target->catalog.isa = arch->isa;
  return true;
}

void tf_target_release(tf_target_t *target) {
  free(target->own);
  target->own = NULL;
}

/// A wider warp takes the same granule of storage in fewer registers.
static int64_t register_granule(const tf_limits_t *limits, int64_t warp_size) {
  return tf_ceil_div(limits->register_granule * limits->min_warp_size,
                     warp_size);
}

void tf_target_fix_warp_size(tf_target_t *target, int64_t size) {
  target->limits.register_granule = register_granule(&target->limits, size);
  target->limits.warp_size = size;
  target->limits.min_warp_size = target->limits.max_warp_size = size;
}

void tf_target_describe_warp_sizes(const tf_target_t *target, tf_text_t *text) {
  int64_t size = target->limits.min_warp_size;
  for (; size < target->limits.max_warp_size; size *= 2)
    tf_text_add(text, "%" PRId64 " or ", size);
  tf_text_add(text, "%" PRId64, size);
}

void tf_target_describe_empty_catalog(const tf_target_t *target,
                                      tf_text_t *text) {
  const tf_arch_t *arch = target->arch;
  if (target->catalog.forms)
    tf_text_add(text, "%s has no matrix instructions%s", arch->name,
                arch->is_vulkan ? " under its Vulkan driver" : "");
  else
    tf_text_add(text, "the matrix instructions of %s are unknown%s", arch->name,
                arch->is_vulkan
                    ? "; they depend on the driver, so probe the device"
                    : " to this version of tilefit");
  tf_arch_suggest_compute(arch, text);
}

int64_t tf_target_register_budget(const tf_target_t *target, int64_t warps,
                                  int64_t warp_size) {
  const tf_limits_t *limits = &target->limits;
  int64_t partitions = limits->partitions_per_unit * limits->units_per_block;
  if (!partitions || !limits->registers_per_block || !limits->register_granule)
    return 0;
  // The fullest partition decides.
  int64_t threads = tf_round_up(warps, partitions) * warp_size;
  int64_t granule = register_granule(limits, warp_size);
  int64_t share =
      tf_floor_div(limits->registers_per_block, threads * granule) * granule;
  return tf_min(share, limits->max_registers_per_thread);
}

tf_specs_t tf_target_typical_specs(const tf_target_t *target,
                                   tf_string_t *out_assumed) {
  const tf_product_t *product = tf_product_typical(target->arch);
  tf_specs_t specs = target->specs, typical = tf_product_specs(product);
  *out_assumed = tf_specs_fill(&specs, &typical) ? tf_product_name(product)
                                                 : tf_string("");
  for (int rate = 0; rate < TF_RATE_COUNT; ++rate)
    if (!specs.peak_ops[rate])
      specs.peak_ops[rate] =
          tf_specs_scale_peak(typical.peak_ops[rate], &typical, &specs);
  return specs;
}

const char *tilefit_target_arch(const tilefit_target_t *target) {
  return target->arch->name;
}

const char *tilefit_target_name(const tilefit_target_t *target) {
  return tf_target_name(target);
}
