//===- String.h - Reading what users type -------------------------*- C -*-===//
//
// ASCII only, so that the host program's locale changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_SUPPORT_STRING_H
#define TILEFIT_SUPPORT_STRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/// A view of someone else's characters, not NUL-terminated.
typedef struct tf_string {
  const char *data;
  size_t length;
} tf_string_t;

/// The arguments for a "%.*s" that quotes user input, cut to a readable length.
#define TF_QUOTE(string) tf_string_quoted_length(string), (string).data
int tf_string_quoted_length(tf_string_t string);

static inline tf_string_t tf_string(const char *terminated) {
  return (tf_string_t){terminated, strlen(terminated)};
}

static inline bool tf_is_digit(char c) { return c >= '0' && c <= '9'; }

static inline char tf_lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool tf_is_letter(char c) {
  return tf_lower(c) >= 'a' && tf_lower(c) <= 'z';
}

static inline bool tf_is_alphanumeric(char c) {
  return tf_is_letter(c) || tf_is_digit(c);
}

static inline bool tf_string_equals(tf_string_t string, const char *other) {
  return string.data && strlen(other) == string.length &&
         memcmp(string.data, other, string.length) == 0;
}

/// Removes just these characters from the start, and says whether it did.
static inline bool tf_string_drop_exactly(tf_string_t *string,
                                          tf_string_t prefix) {
  if (string->length < prefix.length ||
      memcmp(string->data, prefix.data, prefix.length) != 0)
    return false;
  string->data += prefix.length;
  string->length -= prefix.length;
  return true;
}

/// Compares without regard to case, and takes '-' for '_'.
bool tf_string_matches(tf_string_t string, const char *other);

/// Whether `string` matches one of the space-separated `words`.
bool tf_string_matches_any(tf_string_t string, const char *words);

tf_string_t tf_string_trim(tf_string_t string);

/// Each removes its affix if it matches, and says whether it did.
bool tf_string_drop_prefix(tf_string_t *string, const char *prefix);
bool tf_string_drop_suffix(tf_string_t *string, const char *suffix);

/// Takes the next field, up to any of `separators`, from `rest`. "a,,b" has
/// three fields and "" has one. Returns false when all have been taken.
bool tf_string_next(tf_string_t *rest, const char *separators,
                    tf_string_t *out_field);

/// Reads a whole string as a decimal integer, saturating.
bool tf_string_to_integer(tf_string_t string, int64_t *out_value);

#endif // TILEFIT_SUPPORT_STRING_H
