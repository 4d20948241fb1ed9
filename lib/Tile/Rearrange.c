//===- Rearrange.c - Another swizzle or padding for an input --------------===//

#include "Tile/Rearrange.h"

#include "Target/Banks.h"

#include <inttypes.h>

/// Returns the input's layout, now in plain rows. The TMA fills only its own
/// modes, so threads take over from it.
static tf_shared_layout_t *start_over(tf_shared_input_t *input) {
  tf_shared_layout_t *shared = &input->placement.shared;
  *shared = tf_shared_layout_of_rows(shared->rows, shared->columns,
                                     tf_shared_element_bits(shared));
  if (input->copy == TF_COPY_TMA)
    input->copy = TF_COPY_ASYNC;
  return shared;
}

/// Whether the swizzle moves no element past the end of the matrix.
static bool stays_within(const tf_shared_layout_t *shared,
                         tf_swizzle_t swizzle) {
  return tf_is_multiple(shared->rows * shared->columns,
                        INT64_C(1) << (swizzle.base + swizzle.bits));
}

//===----------------------------------------------------------------------===//
// Searching
//===----------------------------------------------------------------------===//

/// Of all accesses. It stops counting past `enough`.
static int64_t conflicts_of(const tf_env_t *env, const tf_shared_input_t *input,
                            int64_t enough) {
  const tf_arch_t *arch = env->target->arch;
  tf_shared_access_t accesses[TF_MAX_ACCESSES];
  int64_t sum = 0;
  // Loads come last, and are likelier to have some.
  for (int i = tf_shared_input_accesses(env, input, accesses);
       i-- > 0 && sum <= enough;) {
    tf_lane_groups_t groups = tf_arch_lane_groups(arch, &accesses[i]);
    sum += tf_count_conflicts(&accesses[i], &input->placement.shared, &groups,
                              enough - sum)
               .conflicts;
  }
  return sum;
}

typedef struct search {
  const tf_env_t *env;
  tf_shared_input_t *input;
  tf_shared_layout_t best;
  /// The most conflicts that a better layout may have. Less than 0 at the end.
  int64_t allowed;
} search_t;

static void consider(search_t *search, const tf_shared_layout_t *candidate) {
  search->input->placement.shared = *candidate;
  int64_t conflicts = conflicts_of(search->env, search->input, search->allowed);
  if (conflicts > search->allowed)
    return;
  search->best = *candidate;
  search->allowed = conflicts - 1;
}

/// Adds to `start` each swizzle that moves pieces of `bytes` within a line.
static void try_pieces(search_t *search, const tf_shared_layout_t *start,
                       int64_t bytes) {
  int64_t elements = start->rows * start->columns;
  tf_swizzle_t swizzle = {
      .base = __builtin_ctzll(tf_shared_elements(start, bytes))};
  for (swizzle.bits = 1;
       bytes << swizzle.bits <= tf_target_line_bytes(search->env->target) &&
       stays_within(start, swizzle);
       ++swizzle.bits)
    for (swizzle.shift = swizzle.bits;
         search->allowed >= 0 && swizzle.shift <= TF_MAX_SWIZZLE_SHIFT &&
         elements >> (swizzle.base + swizzle.shift);
         ++swizzle.shift) {
      tf_shared_layout_t candidate = *start;
      tf_shared_layout_add_swizzle(&candidate, swizzle);
      consider(search, &candidate);
    }
}

/// Takes the swizzle with the fewest conflicts, if that has `allowed` at most.
/// Returns whether it has none.
static bool find_swizzle(const tf_env_t *env, tf_shared_input_t *input,
                         int64_t allowed) {
  // Pieces of less than a vector narrow the accesses, so they come last.
  static const int64_t pieces[] = {16, 32, 64, 128, 8, 4};
  const tf_shared_layout_t plain = *start_over(input);
  if (!env->target->arch->shared_memory_banks)
    return false;
  search_t search = {env, input, plain, allowed};
  consider(&search, &plain);
  for (size_t i = 0; i < TF_COUNT_OF(pieces); ++i) {
    int64_t bytes = pieces[i];
    if (bytes < plain.element_bytes)
      continue;
    try_pieces(&search, &plain, bytes);
    if (bytes >= TF_VECTOR_BYTES)
      continue;
    // Vectors that are stored piece by piece span several lines at once, and
    // each line has to start with another piece.
    tf_swizzle_t by_line = {__builtin_ctzll(TF_VECTOR_BYTES / bytes),
                            __builtin_ctzll(tf_shared_elements(&plain, bytes)),
                            __builtin_ctzll(TF_LINE_BYTES / bytes)};
    tf_shared_layout_t start = plain;
    tf_shared_layout_add_swizzle(&start, by_line);
    if (stays_within(&plain, by_line))
      try_pieces(&search, &start, bytes);
  }
  input->placement.shared = search.best;
  return search.allowed < 0;
}

bool tf_find_swizzle(const tf_env_t *env, tf_shared_input_t *input) {
  if (tf_shared_input_is_loaded(input))
    return find_swizzle(env, input, 0);
  // Of the instruction's modes, the widest spreads a row over the most banks.
  tf_use_widest_mode(start_over(input));
  return !conflicts_of(env, input, 0);
}

bool tf_find_padding(const tf_env_t *env, tf_shared_input_t *input) {
  enum { MAX_ROWS_BETWEEN_GAPS = 16 };
  tf_shared_layout_t *shared = start_over(input);
  if (!env->target->arch->shared_memory_banks ||
      !tf_shared_input_is_loaded(input))
    return false;
  if (!conflicts_of(env, input, 0))
    return true;
  int64_t line = tf_target_line_bytes(env->target);
  for (int64_t unit = TF_VECTOR_BYTES;
       unit >= tf_max(shared->element_bytes, TF_BANK_BYTES); unit /= 2)
    for (int64_t rows = 1; rows <= MAX_ROWS_BETWEEN_GAPS; rows *= 2)
      for (shared->padding = unit; shared->padding < line;
           shared->padding += unit < TF_VECTOR_BYTES ? 2 * unit : unit) {
        shared->interval = rows * shared->pitch;
        if (!conflicts_of(env, input, 0))
          return true;
      }
  start_over(input);
  return false;
}

void tf_share_without_conflicts(const tf_env_t *env, const tf_plan_t *plan,
                                tf_shared_input_t *input) {
  input->is_load_assumed = false;
  if (input->placement.storage != TF_IN_REGISTERS ||
      tf_shared_input_is_widened(plan, input))
    return;
  // A search that gives up at the first conflict is much quicker.
  if (!find_swizzle(env, input, 0))
    find_swizzle(env, input, INT64_MAX);
  input->absence = NULL;
}

//===----------------------------------------------------------------------===//
// Reading and spelling
//===----------------------------------------------------------------------===//

static bool read_number(tf_string_t text, int64_t *out_number) {
  return tf_string_to_integer(tf_string_trim(text), out_number) &&
         *out_number >= 0 && *out_number <= TF_MAX_NUMBER;
}

/// Reads three numbers between commas, each after its name if there are names.
static bool read_three(tf_string_t text, const char *const *names,
                       int64_t out_numbers[3]) {
  for (int i = 0; i < 3; ++i) {
    tf_string_t field, name;
    if (!tf_string_next(&text, ",", &field))
      return false;
    if (names && !(tf_string_next(&field, "=", &name) && field.data &&
                   tf_string_matches_any(tf_string_trim(name), names[i])))
      return false;
    if (!read_number(field, &out_numbers[i]))
      return false;
  }
  return !text.data;
}

/// Reads "none", or the bytes of one of the TMA's modes.
static bool read_mode(tf_string_t text, int64_t *out_bytes) {
  *out_bytes = 0;
  if (tf_string_matches(text, "none"))
    return true;
  tf_string_drop_suffix(&text, "B");
  return read_number(text, out_bytes) &&
         (!*out_bytes ||
          *out_bytes == tf_swizzle_for(*out_bytes * TF_BITS_PER_BYTE));
}

static tilefit_status_t use_mode(tf_shared_layout_t *shared, int64_t bytes,
                                 tilefit_error_t *out_error) {
  if (shared->pitch % tf_max(bytes, TF_VECTOR_BYTES))
    return TF_INVALID(out_error,
                      "a swizzle of %" PRId64
                      " bytes does not divide rows of %" PRId64 " bytes",
                      bytes, shared->pitch);
  tf_shared_layout_use_mode(shared, bytes);
  return TILEFIT_OK;
}

static tilefit_status_t use_phases(tf_shared_layout_t *shared,
                                   const int64_t numbers[3],
                                   tilefit_error_t *out_error) {
  int64_t vector = numbers[0], per_phase = numbers[1], phases = numbers[2];
  if (!tf_is_power_of_two(vector * per_phase * phases) ||
      !tf_is_power_of_two(shared->columns) || !tf_is_power_of_two(shared->rows))
    return TF_INVALID(out_error,
                      "vec, per_phase, max_phase and the matrix's %" PRId64
                      " x %" PRId64 " must all be powers of two",
                      shared->rows, shared->columns);
  if (!tf_shared_bytes(shared, vector))
    return TF_INVALID(out_error, "vec must be at least a byte");
  if (shared->columns / vector * per_phase > 1 << TF_MAX_SWIZZLE_SHIFT)
    return TF_INVALID(out_error, "a phase may have %d vectors",
                      1 << TF_MAX_SWIZZLE_SHIFT);
  tf_shared_layout_add_phases(shared, vector, per_phase, phases);
  return TILEFIT_OK;
}

static tilefit_status_t use_bits(tf_shared_layout_t *shared,
                                 const int64_t numbers[3],
                                 tilefit_error_t *out_error) {
  tf_swizzle_t swizzle = {(int32_t)numbers[0], (int32_t)numbers[1],
                          (int32_t)numbers[2]};
  if (swizzle.shift < swizzle.bits || swizzle.shift > TF_MAX_SWIZZLE_SHIFT ||
      swizzle.base < shared->packing || swizzle.base > TF_MAX_SWIZZLE_SHIFT)
    return TF_INVALID(
        out_error, "a swizzle B,M,S needs B <= S <= %d, and M from %d to %d",
        TF_MAX_SWIZZLE_SHIFT, shared->packing, TF_MAX_SWIZZLE_SHIFT);
  if (!stays_within(shared, swizzle))
    return TF_INVALID(out_error,
                      "the swizzle permutes each %" PRId64
                      " elements, which does not divide the matrix's %" PRId64,
                      INT64_C(1) << (swizzle.base + swizzle.bits),
                      shared->rows * shared->columns);
  tf_shared_layout_add_swizzle(shared, swizzle);
  return TILEFIT_OK;
}

static tilefit_status_t read_swizzle(tf_string_t text,
                                     tf_shared_layout_t *shared,
                                     tilefit_error_t *out_error) {
  static const char *const names[] = {"vec", "per_phase perPhase",
                                      "max_phase maxPhase"};
  int64_t numbers[3];
  if (read_mode(text, numbers))
    return numbers[0] ? use_mode(shared, numbers[0], out_error) : TILEFIT_OK;
  if (read_three(text, names, numbers))
    return use_phases(shared, numbers, out_error);
  for (tf_string_t rest = text, part; tf_string_next(&rest, "+", &part);) {
    if (!read_three(part, NULL, numbers))
      return TF_INVALID(out_error,
                        "swizzle takes none, auto, 32, 64, 128, B,M,S or "
                        "vec=V,per_phase=P,max_phase=M, not '%.*s'",
                        TF_QUOTE(text));
    TF_TRY(use_bits(shared, numbers, out_error));
  }
  return TILEFIT_OK;
}

static tilefit_status_t read_padding(tf_string_t text,
                                     tf_shared_layout_t *shared,
                                     tilefit_error_t *out_error) {
  tf_string_t rest = text, first;
  int64_t padding = 0, interval = tf_panel_columns(shared);
  tf_string_next(&rest, ":", &first);
  if (!(rest.data
            ? read_number(first, &interval) && interval &&
                  tf_string_drop_prefix(&rest, "+") &&
                  read_number(rest, &padding)
            : tf_string_matches(text, "none") || read_number(first, &padding)))
    return TF_INVALID(out_error,
                      "padding takes none, auto, ELEMENTS or "
                      "INTERVAL:+ELEMENTS, each up to %d, not '%.*s'",
                      TF_MAX_NUMBER, TF_QUOTE(text));
  if (!tf_is_multiple(padding | interval, INT64_C(1) << shared->packing))
    return TF_INVALID(out_error, "padding must be whole bytes");
  shared->padding = tf_shared_bytes(shared, padding);
  shared->interval = padding ? tf_shared_bytes(shared, interval) : 0;
  return TILEFIT_OK;
}

static bool is_auto(const char *text) {
  return text && tf_string_matches(tf_string(text), "auto");
}

static tilefit_status_t use_auto(const tf_env_t *env, bool is_swizzle,
                                 tf_shared_input_t *input,
                                 tilefit_error_t *out_error) {
  if (!env->target->arch->shared_memory_banks)
    return TF_UNSUPPORTED(out_error, "the banks of %s are not known",
                          env->arch_name);
  if (!(is_swizzle ? tf_find_swizzle : tf_find_padding)(env, input))
    return TF_NOT_FOUND(out_error, "found no %s that is free of conflicts",
                        is_swizzle ? "swizzle" : "padding");
  return TILEFIT_OK;
}

static tilefit_status_t lay_out(const tf_env_t *env, const char *swizzle,
                                const char *padding, tf_shared_input_t *input,
                                tilefit_error_t *out_error) {
  tf_copy_t copy = input->copy;
  int64_t mode;
  bool is_mode = swizzle && !padding && read_mode(tf_string(swizzle), &mode);
  if (!tf_shared_input_is_loaded(input) && !is_mode) {
    if (padding || !is_auto(swizzle))
      return TF_INVALID(out_error,
                        "the instruction reads it from shared memory itself, "
                        "and takes no padding and no swizzle but none, 32, 64 "
                        "or 128");
    return conflicts_of(env, input, 0) ? use_auto(env, true, input, out_error)
                                       : TILEFIT_OK;
  }
  tf_shared_layout_t *shared = start_over(input);
  if (is_mode)
    input->copy = copy;
  if (!tf_shared_input_is_loaded(input))
    return use_mode(shared, mode, out_error);
  if (is_auto(swizzle) || is_auto(padding))
    return swizzle && padding
               ? TF_INVALID(out_error, "auto finds a swizzle or a padding, so "
                                       "it cannot go with the other")
               : use_auto(env, swizzle != NULL, input, out_error);
  if (swizzle)
    TF_TRY(read_swizzle(tf_string(swizzle), shared, out_error));
  return padding ? read_padding(tf_string(padding), shared, out_error)
                 : TILEFIT_OK;
}

tilefit_status_t tf_rearrange(const tf_env_t *env, const char *swizzle,
                              const char *padding, tf_shared_input_t *input,
                              tilefit_error_t *out_error) {
  tf_shared_input_t changed = *input;
  TF_TRY(lay_out(env, swizzle, padding, &changed, out_error));
  changed.absence = NULL;
  *input = changed;
  return TILEFIT_OK;
}

void tf_spell_swizzle(const tf_shared_layout_t *shared, tf_text_t *text) {
  tf_swizzle_t swizzles[TF_MAX_SWIZZLES];
  int count = tf_shared_layout_swizzles(shared, swizzles);
  if (!count)
    tf_text_add(text, "none");
  for (int i = 0; i < count; ++i)
    tf_text_add(text, "%s%d,%d,%d", i ? "+" : "", swizzles[i].bits,
                swizzles[i].base, swizzles[i].shift);
}

void tf_spell_swizzle_flag(const tf_shared_input_t *input, tf_text_t *text) {
  const tf_shared_layout_t *shared = &input->placement.shared;
  if (tf_shared_input_is_loaded(input))
    tf_spell_swizzle(shared, text);
  else if (shared->pitch > TF_VECTOR_BYTES)
    tf_text_add(text, "%" PRId64, shared->pitch);
  else
    tf_text_add(text, "none");
}

void tf_spell_padding(const tf_shared_layout_t *shared, tf_text_t *text) {
  if (shared->padding && shared->interval != shared->pitch)
    tf_text_add(text, "%" PRId64 ":+",
                tf_shared_elements(shared, shared->interval));
  tf_text_add(text, "%" PRId64, tf_shared_elements(shared, shared->padding));
}
