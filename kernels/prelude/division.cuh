// Division of an integer by a captured integer. A GPU has no division instruction, so the host also
// passes the divisor's reciprocal, and the division takes two multiplications. This fast path needs
// 32-bit operands and a positive divisor. All other cases, a divisor of 0 included, call the
// general division.
#pragma once

#include "prelude/arithmetic.cuh"

namespace lua {

struct alignas(8) Reciprocal {
  u32 divisor; // 0 if the divisor is unfit for the fast path.
  u32 factor;  // (2^32 - 1) / divisor
};

struct Division {
  u32 quotient, rest;
};

INLINE u32 high_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return u32(u64(a) * b >> 32);
#endif
}

// The factor is rounded down, so the first guess is right or one too low.
INLINE Division divide_by(Reciprocal by, u32 a) {
  u32 guess = high_product(a, by.factor), rest = a - guess * by.divisor;
  return {guess + (rest >= by.divisor), smaller(rest, rest - by.divisor)};
}

template <class T> INLINE bool can_use_reciprocal(Reciprocal by, T a) {
  return by.divisor != 0 && (digits<T> <= 32 || a == T(i32(a)));
}

// All ones if `a` is negative, else 0. For a negative `a`, floor(a / b) is ~(~a / b).
template <class T> INLINE u32 sign_mask(T a) { return is_signed<T> ? u32(i32(a) >> 31) : 0; }

static RARELY_CALLED i64 slow_floor_divide(Guard guard, i64 a, i64 b) {
  return floor_divide(guard, a, b);
}
static RARELY_CALLED i64 slow_modulo(Guard guard, i64 a, i64 b) { return modulo(guard, a, b); }
static RARELY_CALLED i64 slow_remainder(Guard guard, i64 a, i64 b) {
  return remainder(guard, a, b);
}

template <class T> INLINE i64 floor_divide_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!can_use_reciprocal(by, a)) return slow_floor_divide(guard, a, b);
  u32 sign = sign_mask(a);
  return Either<is_signed<T>, i32, u32>(divide_by(by, u32(a) ^ sign).quotient ^ sign);
}

template <class T> INLINE i64 modulo_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!can_use_reciprocal(by, a)) return slow_modulo(guard, a, b);
  u32 sign = sign_mask(a);
  return (divide_by(by, u32(a) ^ sign).rest ^ sign) + (by.divisor & sign);
}

template <class T> INLINE i64 remainder_by(const Guard &guard, Reciprocal by, T a, i64 b) {
  if (!can_use_reciprocal(by, a)) return slow_remainder(guard, a, b);
  u32 sign = sign_mask(a);
  return i32((divide_by(by, (u32(a) ^ sign) - sign).rest ^ sign) - sign);
}

} // namespace lua
