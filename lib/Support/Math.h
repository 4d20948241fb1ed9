//===- Math.h - Integer arithmetic --------------------------------*- C -*-===//

#ifndef TILEFIT_SUPPORT_MATH_H
#define TILEFIT_SUPPORT_MATH_H

#include <stdbool.h>
#include <stdint.h>

#define TF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { TF_KILO = 1000 };
enum { TF_KIB = 1024, TF_BITS_PER_BYTE = 8, TF_REGISTER_BITS = 32 };
enum { TF_REGISTER_BYTES = TF_REGISTER_BITS / TF_BITS_PER_BYTE };

static inline int64_t tf_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t tf_max(int64_t a, int64_t b) { return a > b ? a : b; }

/// Unlike fmin and fmax, these need not mind NaNs, and so are one instruction
/// each.
static inline double tf_lesser(double a, double b) { return a < b ? a : b; }
static inline double tf_greater(double a, double b) { return a > b ? a : b; }

static inline bool tf_is_power_of_two(int64_t value) {
  return value > 0 && (value & (value - 1)) == 0;
}

// Nearly every divisor here is a power of two, and a division costs as much as
// the rest of a rule. Values are not negative.

static inline int64_t tf_floor_div(int64_t value, int64_t divisor) {
  return divisor & (divisor - 1) ? value / divisor
                                 : value >> __builtin_ctzll((uint64_t)divisor);
}

static inline double tf_fourth_power(double x) { return (x * x) * (x * x); }

static inline int64_t tf_ceil_div(int64_t value, int64_t divisor) {
  int64_t quotient = tf_floor_div(value, divisor);
  return quotient + (quotient * divisor != value);
}

static inline int64_t tf_bytes(int64_t bits) {
  return tf_ceil_div(bits, TF_BITS_PER_BYTE);
}

static inline bool tf_is_multiple(int64_t value, int64_t divisor) {
  return !(divisor & (divisor - 1) ? value % divisor : value & (divisor - 1));
}

static inline int64_t tf_round_up(int64_t value, int64_t unit) {
  return tf_ceil_div(value, unit) * unit;
}

static inline int64_t tf_gcd(int64_t a, int64_t b) {
  while (b != 0) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

/// The product of two sizes, or INT64_MAX if it is too large to hold.
static inline int64_t tf_saturating_mul(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/// How far apart two positive sizes are: 1 if equal, 2 if one is twice the
/// other.
static inline double tf_ratio(int64_t a, int64_t b) {
  return (double)tf_max(a, b) / (double)tf_min(a, b);
}

#endif // TILEFIT_SUPPORT_MATH_H
