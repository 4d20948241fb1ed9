//===- Status.h - Reporting failure -------------------------------*- C -*-===//

#ifndef TILEFIT_SUPPORT_STATUS_H
#define TILEFIT_SUPPORT_STATUS_H

#include "Support/Text.h"

/// Returns from the caller if `call` fails.
#define TF_TRY(call)                                                           \
  do {                                                                         \
    tilefit_status_t tried_ = (call);                                          \
    if (tried_ != TILEFIT_OK)                                                  \
      return tried_;                                                           \
  } while (0)

void tf_error_set(tilefit_error_t *out_error, const char *format, ...)
    TF_PRINTF(2);

/// If `status` is a failure, puts `prefix` and ": " before the error's message.
tilefit_status_t tf_error_prefix(tilefit_status_t status, const char *prefix,
                                 tilefit_error_t *error);

/// If `status` is a failure, adds `suffix` to the error's message.
tilefit_status_t tf_error_append(tilefit_status_t status, const char *suffix,
                                 tilefit_error_t *error);

/// Each fills in the error, which may be NULL, and yields its status.
#define TF_INVALID(...) (tf_error_set(__VA_ARGS__), TILEFIT_INVALID_ARGUMENT)
#define TF_NOT_FOUND(...) (tf_error_set(__VA_ARGS__), TILEFIT_NOT_FOUND)
#define TF_UNSUPPORTED(...) (tf_error_set(__VA_ARGS__), TILEFIT_UNSUPPORTED)
#define TF_DRIVER_ERROR(...) (tf_error_set(__VA_ARGS__), TILEFIT_DRIVER_ERROR)
#define TF_NO_MEMORY(out_error)                                                \
  (tf_error_set(out_error, "out of memory"), TILEFIT_OUT_OF_MEMORY)

/// Guards a public function against a NULL argument.
#define TF_REQUIRE(pointer, out_error)                                         \
  do {                                                                         \
    if (!(pointer))                                                            \
      return TF_INVALID(out_error, "%s: %s is NULL", __func__, #pointer);      \
  } while (0)

#endif // TILEFIT_SUPPORT_STATUS_H
