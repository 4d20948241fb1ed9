//===- Target.h - What a target is --------------------------------*- C -*-===//

#ifndef TILEFIT_TARGET_TARGET_H
#define TILEFIT_TARGET_TARGET_H

#include "Layout/Shared.h"
#include "Support/Math.h"
#include "Target/Product.h"
#include "tilefit/Target.h"

enum {
  TF_MAX_TARGET_NAME_BYTES = 256,
  TF_MAX_DEVICE_BYTES = 24,
  TF_PROPERTY_COUNT =
      (sizeof(tf_limits_t) + sizeof(tf_specs_t)) / sizeof(int64_t)
};

/// A copy is good as long as the original is.
typedef struct tilefit_target {
  const tf_arch_t *arch;
  tf_catalog_t catalog;
  tf_limits_t limits;
  tf_specs_t specs;
  /// A tf_origin_t for each of tf_properties.
  uint8_t origins[TF_PROPERTY_COUNT];
  /// What a driver or a user calls it. Empty for a bare architecture.
  char name[TF_MAX_TARGET_NAME_BYTES];
  /// Where a probe found it, such as "cuda:0". Else empty.
  char device[TF_MAX_DEVICE_BYTES];
  /// Holds `arch` and its forms, if they are in no table.
  struct tf_own_arch *own;
} tf_target_t;

/// These two own nothing, and need no release.
tf_target_t tf_target_of_arch(const tf_arch_t *arch);
tf_target_t tf_target_of_product(tf_product_match_t match);

/// A chip that the tables lack, with unknown limits and instructions.
tilefit_status_t tf_target_of_unknown_arch(tf_string_t name, tf_vendor_t vendor,
                                           tf_target_t *out_target,
                                           tilefit_error_t *out_error);

/// Replaces the instructions with room for `count` cooperative matrices, and
/// drops what Vulkan cannot reach.
tilefit_status_t tf_target_use_vulkan(tf_target_t *target, size_t count,
                                      tf_form_t **out_forms,
                                      tilefit_error_t *out_error);

/// Switches to another target of the same chip, as from sm_90a to sm_90.
/// Returns false if `arch` is another chip's.
bool tf_target_switch_arch(tf_target_t *target, const tf_arch_t *arch);

void tf_target_release(tf_target_t *target);

/// Control characters, and bytes that are not UTF-8, become '?'.
void tf_target_set_name(tf_target_t *target, tf_string_t name);
void tf_target_set_device(tf_target_t *target, tf_string_t device);

static inline const char *tf_target_name(const tf_target_t *target) {
  return target->name[0] ? target->name : target->arch->name;
}

static inline bool tf_target_is_software(const tf_target_t *target) {
  return strcmp(target->arch->name, TF_SOFTWARE_ARCH) == 0;
}

static inline bool tf_target_has_clusters(const tf_target_t *target) {
  return target->limits.max_cluster_size > 1;
}

/// One word of each bank of shared memory, which is what it moves in a clock. A
/// target that does not say is taken to have 32 banks.
static inline int64_t tf_target_line_bytes(const tf_target_t *target) {
  int64_t banks = target->arch->shared_memory_banks;
  return banks ? banks * TF_BANK_BYTES : TF_LINE_BYTES;
}

static inline bool tf_target_has_warp_size(const tf_target_t *target,
                                           int64_t size) {
  return size >= target->limits.min_warp_size &&
         size <= target->limits.max_warp_size && tf_is_power_of_two(size);
}

/// Leaves the target no other warp size. It must have this one.
void tf_target_fix_warp_size(tf_target_t *target, int64_t size);

/// Adds "32", or "32 or 64", to `text`.
void tf_target_describe_warp_sizes(const tf_target_t *target, tf_text_t *text);

/// For a target that lists no matrix instruction: adds to `text` whether it has
/// none, or they are unknown.
void tf_target_describe_empty_catalog(const tf_target_t *target,
                                      tf_text_t *text);

/// The registers that each thread of a block may have; 0 if that is unknown.
int64_t tf_target_register_budget(const tf_target_t *target, int64_t warps,
                                  int64_t warp_size);

/// For estimates, which cannot do without numbers: the target's own, with the
/// gaps filled from its architecture's typical product. `out_assumed` gets that
/// product's name, or an empty string if it had nothing to add.
tf_specs_t tf_target_typical_specs(const tf_target_t *target,
                                   tf_string_t *out_assumed);

#endif // TILEFIT_TARGET_TARGET_H
