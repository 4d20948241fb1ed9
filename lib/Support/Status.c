//===- Status.c - Reporting failure ---------------------------------------===//

#include "Support/Status.h"

void tf_error_set(tilefit_error_t *out_error, const char *format, ...) {
  if (!out_error)
    return;
  tf_text_t text = TF_TEXT_IN(out_error->message);
  va_list arguments;
  va_start(arguments, format);
  tf_text_vadd(&text, format, arguments);
  va_end(arguments);
}

tilefit_status_t tf_error_prefix(tilefit_status_t status, const char *prefix,
                                 tilefit_error_t *error) {
  if (status != TILEFIT_OK && error) {
    tilefit_error_t cause = *error;
    tf_error_set(error, "%s: %s", prefix, cause.message);
  }
  return status;
}

tilefit_status_t tf_error_append(tilefit_status_t status, const char *suffix,
                                 tilefit_error_t *error) {
  if (status != TILEFIT_OK && error) {
    tilefit_error_t cause = *error;
    tf_error_set(error, "%s%s", cause.message, suffix);
  }
  return status;
}

const char *tilefit_version(void) { return TILEFIT_VERSION; }
