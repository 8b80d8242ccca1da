// Division of an integer by one that is the same for all items. A GPU has no division instruction,
// so the host also passes a captured divisor's reciprocal, and the division takes two
// multiplications. This fast path needs a positive divisor, which must fit in an i32 if the
// dividend has 32 bits. All other cases, a divisor of 0 included, call the general division.
#pragma once

#include "prelude/arithmetic.cuh"

namespace lua {

struct Reciprocal {
  u64 factor; // (2^64 - 1) / divisor, or 0 if the divisor is not positive.

  // Whether the divisor is from 1 to 2^31 - 1. The high half is then the factor for 32 bits.
  INLINE bool is_narrow() const { return u32(factor >> 32) >= 2; }
};

// For a divisor that a function computes from what it captures, and the host cannot.
INLINE Reciprocal reciprocal_of(i64 divisor) {
  return {~0ull / u64(larger<i64>(divisor, 1)) * (divisor > 0)};
}

template <class T> struct Division { T quotient, rest; };

// U is u32 or u64. The factor is rounded down, so the first guess is right or one too low. Rest
// must hold twice the divisor.
template <class U, class Rest> INLINE Division<U> divide_by(Reciprocal by, U a, Rest b) {
  U guess = multiply_high(a, U(by.factor >> (64 - digits<U>)));
  Rest rest = Rest(a) - Rest(guess) * b;
  return {guess + (rest >= b), smaller(rest, rest - b)};
}

template <class T, bool IS_QUICK> using Divisor = Either<IS_QUICK, u32, Wrapping<T>>;

// Also checks the divisor. That does not depend on the item, so a deferring guard does it only
// once.
template <class T> INLINE bool can_use_reciprocal(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (digits<T> <= 32 ? by.is_narrow() : by.factor != 0) return true;
  check_divisor<i64>(guard, a, b);
  return false;
}

// All ones if `a` is negative, else 0. For a negative `a`, floor(a / b) is ~(~a / b).
template <class T> INLINE Wrapping<T> sign_mask(T a) {
  return is_signed<T> ? a >> (8 * sizeof(T) - 1) : 0;
}

// The general divisions. They report no fault, and give 0 for a divisor of 0.
static RARELY_CALLED i64 slow_floor_divide(i64 a, i64 b) {
  return floor_divide(Guard{}.deferring(), a, b);
}
static RARELY_CALLED i64 slow_modulo(i64 a, i64 b) { return modulo(Guard{}.deferring(), a, b); }
static RARELY_CALLED i64 slow_remainder(i64 a, i64 b) {
  return remainder(Guard{}.deferring(), a, b);
}

// T is i32, u32 or i64. In a function's quick form, the divisor is known to be small and positive.
template <class T, bool IS_QUICK>
INLINE i64 floor_divide_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!IS_QUICK && !can_use_reciprocal(guard, by, a, b)) return slow_floor_divide(a, b);
  Wrapping<T> sign = sign_mask(a);
  return T(divide_by<Wrapping<T>>(by, a ^ sign, Divisor<T, IS_QUICK>(b)).quotient ^ sign);
}

template <class T, bool IS_QUICK>
INLINE i64 modulo_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!IS_QUICK && !can_use_reciprocal(guard, by, a, b)) return slow_modulo(a, b);
  Divisor<T, IS_QUICK> sign = sign_mask(a), divisor = b;
  decltype(sign) rest = divide_by<Wrapping<T>>(by, a ^ sign_mask(a), divisor).rest;
  return (rest ^ sign) + (divisor & sign);
}

template <class T, bool IS_QUICK>
INLINE i64 remainder_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!IS_QUICK && !can_use_reciprocal(guard, by, a, b)) return slow_remainder(a, b);
  Wrapping<T> sign = sign_mask(a);
  Divisor<T, IS_QUICK> divisor = b;
  return T((divide_by<Wrapping<T>>(by, (a ^ sign) - sign, divisor).rest ^ sign) - sign);
}

// A divisor that is written `1 << exponent`, which needs no reciprocal. It is 0 or negative unless
// the exponent is from 0 to 62, and IS_QUICK says that it is.
struct PowerOfTwo {
  i64 exponent;
  INLINE bool is_positive() const { return u64(exponent) <= 62; }
};

template <class T, bool IS_QUICK>
INLINE i64 floor_divide_by(const Guard &guard, PowerOfTwo by, T a, i64 b) {
  if (IS_QUICK || by.is_positive()) return T(i64(a) >> (by.exponent & 63));
  return check_divisor<i64>(guard, a, b), slow_floor_divide(a, b);
}

template <class T, bool IS_QUICK>
INLINE i64 modulo_by(const Guard &guard, PowerOfTwo by, T a, i64 b) {
  if (IS_QUICK || by.is_positive()) return a & (b - 1);
  return check_divisor<i64>(guard, a, b), slow_modulo(a, b);
}

} // namespace lua
