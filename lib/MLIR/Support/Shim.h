//===- Shim.h - What MLIR's C API cannot do -----------------------*- C -*-===//
//
// The shims are the project's only C++, and know nothing about tiles.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_SUPPORT_SHIM_H
#define TILEFIT_MLIR_SUPPORT_SHIM_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tf_pass_option {
  const char *name, *help;
  /// A switch needs no value.
  bool is_switch;
} tf_pass_option_t;

typedef void tf_add_dialects_fn(MlirDialectRegistry registry);

/// A pass that runs on any op. It must last as long as the program.
typedef struct tf_pass {
  const char *name, *summary;
  const tf_pass_option_t *options;
  size_t option_count;
  /// Further options, for a pass that shares the others.
  const tf_pass_option_t *own_options;
  size_t own_option_count;
  /// Adds the dialects whose ops the pass creates. May be NULL.
  tf_add_dialects_fn *add_dialects;
  /// `values` has one entry for each option of both lists: NULL if it is empty,
  /// or a switch that is off. Returns false to fail the pass.
  bool (*run)(MlirOperation root, const char *const *values);
} tf_pass_t;

/// Here and below, `add_dialects` is called beside the pass's own.
void tf_shim_register_pass(const tf_pass_t *pass,
                           tf_add_dialects_fn *add_dialects);

/// On failure, says through `on_error` what is wrong with `options`.
bool tf_shim_add_pass(MlirOpPassManager manager, const tf_pass_t *pass,
                      tf_add_dialects_fn *add_dialects, const char *options,
                      MlirStringCallback on_error, void *user_data);

/// Adds the dialects that `pipeline` depends on, for a pass that will run it.
/// Adds nothing if it does not parse.
void tf_shim_add_pipeline_dialects(MlirDialectRegistry registry,
                                   const char *pipeline);

/// Adds a dialect that has only aliases for attributes, which the printer uses
/// once the dialect is loaded. `alias_of` returns an empty string for none.
void tf_shim_add_alias_dialect(MlirDialectRegistry registry, const char *name,
                               MlirStringRef (*alias_of)(MlirAttribute));

typedef enum tf_severity { TF_ERROR, TF_WARNING, TF_REMARK } tf_severity_t;

/// Emits a diagnostic at `op`. `notes` ends with NULL, and may be NULL.
void tf_shim_emit(MlirOperation op, tf_severity_t severity, const char *message,
                  const char *const *notes);

/// The indexing maps of a structured linalg op, or a null attribute.
MlirAttribute tf_shim_indexing_maps(MlirOperation op);

/// Whether two regions are the same but for their locations.
bool tf_shim_regions_are_equivalent(MlirRegion x, MlirRegion y);

/// A null op for the first of a block.
MlirOperation tf_shim_previous_op(MlirOperation op);

/// Calls `visit` for each value through which `op` itself, without the ops in
/// its regions, reads or changes memory. Freeing changes it. The value is null
/// where it could be any memory, as for an op that declares no effects.
void tf_shim_visit_effects(MlirOperation op,
                           void (*visit)(MlirValue value, bool changes,
                                         void *user_data),
                           void *user_data);

/// Prints "file:line:column" for the first such place in the op's location, or
/// else the location as MLIR prints it.
void tf_shim_print_place(MlirOperation op, MlirStringCallback callback,
                         void *user_data);

/// The op that `symbol` names, seen from `user`; a null op if there is none.
/// `symbol` may be null, or no symbol.
MlirOperation tf_shim_find_symbol(MlirOperation user, MlirAttribute symbol);

/// The bytes that one element of `type` takes in an array, under the data
/// layout at `op`; 0 if it has no size.
int64_t tf_shim_type_bytes(MlirOperation op, MlirType type);

/// The bytes of a dense_resource. `data` is NULL if they were elided.
MlirStringRef tf_shim_resource_data(MlirAttribute resource);

#ifdef __cplusplus
}
#endif

#endif // TILEFIT_MLIR_SUPPORT_SHIM_H
