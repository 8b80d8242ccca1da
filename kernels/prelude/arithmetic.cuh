// Lua's operators. Both operands have the type T: a float, u64, or the narrowest of i32, u32 and
// i64 that the translator has proved to give the same result as 64 bits would.
#pragma once

#include "prelude/guard.cuh"

namespace lua {

using ::high_half, ::join_halves, ::low_half;

// Signed overflow is undefined in C++, so integers wrap as unsigned ones.
template <class T> using Wrapping = Either<is_float<T>, Computed<T>, Unsigned<T>>;

template <class T> INLINE T add(T a, T b) { return T(Wrapping<T>(a) + Wrapping<T>(b)); }
template <class T> INLINE T subtract(T a, T b) { return T(Wrapping<T>(a) - Wrapping<T>(b)); }
template <class T> INLINE T multiply(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }
template <class T> INLINE T negate(T a) { return T(-Wrapping<T>(a)); }
template <class T> INLINE T divide(T a, T b) { return a / b; }
template <class T> INLINE T bit_and(T a, T b) { return a & b; }
template <class T> INLINE T bit_or(T a, T b) { return a | b; }
template <class T> INLINE T bit_xor(T a, T b) { return a ^ b; }
template <class T> INLINE T bit_not(T a) { return ~a; }

// Works around a compiler fault. The GPU's compiler turns `a < 0.0 ? a : 0.0` into a minimum, which
// can give a zero of the wrong sign. Passing the compared operand through this function hides that
// it is also the selected one. It adds no instruction.
template <class T> INLINE T opaque(T value) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  if constexpr (is_same<T, f64>) asm("" : "+d"(value));
  if constexpr (is_same<T, f32>) asm("" : "+f"(value));
#endif
  return value;
}

// Works around a ptxas fault. From sm_90 on, CUDA 13.0's ptxas fuses two 32-bit minima or maxima
// into one instruction, and can drop an operand's negation when it does. Passing each result
// through this function prevents the fusion. blockIdx.z is 0, since gpush's grids have one
// dimension.
template <class T> INLINE T unfused(T value) {
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 900
  if constexpr (is_integer<T> && digits<T> <= 32) return T(value ^ blockIdx.z);
#endif
  return value;
}

template <class T> INLINE bool less(T a, T b) { return opaque(a) < b; }
template <class T> INLINE bool less_equal(T a, T b) { return opaque(a) <= b; }
template <class T> INLINE bool equal(T a, T b) { return a == b; }

INLINE bool logical_not(bool a) { return !a; }

INLINE f32 floor(f32 a) { return BUILTIN(floorf)(a); }
INLINE f64 floor(f64 a) { return BUILTIN(floor)(a); }
INLINE f32 fmod(f32 a, f32 b) { return BUILTIN(fmodf)(a, b); }
INLINE f64 fmod(f64 a, f64 b) { return BUILTIN(fmod)(a, b); }

template <class T> INLINE bool check_divisor(const Guard &guard, T a, T b) {
  if (b == 0) guard.fail(FAULT_DIVISION, i64(a));
  return b != 0;
}

// The remainder of a division that rounds toward zero, as in C. A divisor of -1 is treated apart,
// since dividing the lowest integer by it would trap on the host.
template <class T> INLINE T remainder(const Guard &guard, T a, T b) {
  if constexpr (is_float<T>)
    return fmod(a, b);
  else
    return !check_divisor(guard, a, b) || (is_signed<T> && b == T(-1)) ? 0 : a % b;
}

template <class T> INLINE T modulo(const Guard &guard, T a, T b) {
  T rest = remainder(guard, a, b);
  if constexpr (is_signed<T>)
    if (rest > 0 ? b < 0 : rest < 0 && b > 0) return rest + b;
  return rest;
}

template <class T> INLINE T floor_divide(const Guard &guard, T a, T b) {
  if constexpr (is_float<T>) {
    return floor(a / b);
  } else if constexpr (is_signed<T>) {
    if (!check_divisor(guard, a, b) || b == -1) return multiply(a, b);
    return a / b - ((a ^ b) < 0 && a % b != 0);
  } else {
    return check_divisor(guard, a, b) ? a / b : 0;
  }
}

// Shifts are logical, and a negative count shifts the other way.
template <class T> INLINE T shift_left(T a, i64 count) {
  if (count <= -64 || count >= 64) return 0;
  return T(count < 0 ? u64(a) >> -count : u64(a) << count);
}
template <class T> INLINE T shift_right(T a, i64 count) { return shift_left(a, negate(count)); }

// An arithmetic shift, which is a floor division by a power of two. The count is a constant below
// 64, and may exceed T's width.
template <class T> INLINE T shift_down(T a, T count) {
  constexpr T LAST_BIT = 8 * sizeof(T) - 1;
  return count > LAST_BIT ? a >> LAST_BIT >> 1 : a >> count;
}

// These compare a narrow integer `a` with a 64-bit `k` that is the same for all items. The terms
// that depend only on `k` are computed once a thread, which leaves one 32-bit comparison an item.
template <class T> INLINE T clamp(i64 k) {
  return T(smaller<i64>(larger<i64>(k, lowest<T>), highest<T>));
}
template <class T> INLINE bool less_uniform(T a, i64 k) {
  return (a < clamp<T>(k)) | (k > highest<T>);
}
template <class T> INLINE bool less_equal_uniform(T a, i64 k) {
  return (a <= clamp<T>(k)) & (k >= lowest<T>);
}
template <class T> INLINE bool equal_uniform(T a, i64 k) { return (a == T(k)) & (k == T(k)); }

// Compares an integer with a float exactly, though f64 cannot hold every integer. The result has
// the sign of a - b, and is NaN if b is.
template <class T> INLINE f64 order(T a, f64 b) {
  if (digits<T> <= digits<f64> || f64(a) != b) return f64(a) - b;
  if (b >= f64(highest<T>)) return -1;
  return (a > T(b)) - (a < T(b));
}

template <class T> INLINE bool is_whole(T number) {
  Computed<T> a = number;
  return floor(a) == a && a >= Computed<T>(lowest<i64>) && a < Computed<T>(highest<i64>);
}

template <class T> INLINE i64 to_integer(const Guard &guard, T a) {
  if constexpr (is_float<T>) {
    if (is_whole(a)) return i64(a);
    guard.fail(FAULT_NOT_WHOLE, bit_cast<i64>(f64(a)));
    return 0;
  } else {
    static_assert(digits<T> <= 64, "a wider integer needs a check of its range");
    return i64(a);
  }
}

template <class T> INLINE bool loop_starts(const Guard &guard, T start, T limit, T step) {
  if (step == 0) guard.fail(FAULT_ZERO_STEP);
  bool rising = is_same<T, u64> ? i64(step) > 0 : step > 0;
  return step != 0 && !(rising ? limit < start : start < limit);
}

// The number of trips of an integer loop after its first. A count of trips cannot overflow, whereas
// the loop's index could.
INLINE u64 loop_repeats(u64 start, u64 limit, u64 step) {
  return i64(step) > 0 ? (limit - start) / step : (start - limit) / -step;
}

// Whether an integer loop with a float limit can run at all. The limit may lie beyond all integers,
// or be NaN.
INLINE bool loop_reaches(f64 limit, i64 step) {
  return step > 0 ? limit >= f64(lowest<i64>) : !(limit >= f64(highest<i64>));
}

INLINE i64 loop_limit(f64 limit, i64 step) {
  return limit != limit ? lowest<i64> : saturate<i64>(step > 0 ? floor(limit) : -floor(-limit));
}

template <class T> INLINE bool loop_continues(T index, T limit, T step) {
  return step > 0 ? index <= limit : limit <= index;
}

} // namespace lua
