// The pure functions of Lua's math library, and those that gpush adds, such as gpu.erf.
#pragma once

#include "prelude/arithmetic.cuh"

namespace lua {

#define FROM_C(name)                                                                               \
  INLINE f32 name(f32 a) { return BUILTIN(name##f)(a); }                                           \
  INLINE f64 name(f64 a) { return BUILTIN(name)(a); }
FROM_C(ceil)
FROM_C(trunc)
FROM_C(fabs)
FROM_C(sqrt)
FROM_C(exp)
FROM_C(log)
FROM_C(log2)
FROM_C(log10)
FROM_C(sin)
FROM_C(cos)
FROM_C(tan)
FROM_C(asin)
FROM_C(acos)
FROM_C(sinh)
FROM_C(cosh)
FROM_C(tanh)
FROM_C(erf)
FROM_C(log1p)
FROM_C(expm1)
#undef FROM_C

INLINE f32 atan2(f32 y, f32 x) { return BUILTIN(atan2f)(y, x); }
INLINE f64 atan2(f64 y, f64 x) { return BUILTIN(atan2)(y, x); }
INLINE f32 fma(f32 a, f32 b, f32 c) { return BUILTIN(fmaf)(a, b, c); }
INLINE f64 fma(f64 a, f64 b, f64 c) { return BUILTIN(fma)(a, b, c); }

#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
INLINE f32 rsqrt(f32 a) { return ::rsqrtf(a); }
INLINE f64 rsqrt(f64 a) { return ::rsqrt(a); }
INLINE i32 count_ones(u32 a) { return __popc(a); }
INLINE i32 count_leading_zeros(u32 a) { return __clz(a); }
#else
template <class T> INLINE T rsqrt(T a) { return 1 / sqrt(a); }
INLINE i32 count_ones(u32 a) { return __builtin_popcount(a); }
INLINE i32 count_leading_zeros(u32 a) { return a ? __builtin_clz(a) : 32; }
#endif

// These count in 64 bits, one half at a time. The high half of a 32-bit operand is all zeros or all
// ones, so that takes only one of the GPU's slow counting instructions.
template <class T> INLINE i32 popcount(T a) {
  u32 high = u32(u64(a) >> 32);
  return count_ones(u32(a)) + (digits<T> <= 32 ? high & 32 : count_ones(high));
}
template <class T> INLINE i32 clz(T a) {
  u32 high = u32(u64(a) >> 32);
  if (high) return digits<T> <= 32 ? 0 : count_leading_zeros(high);
  return 32 + count_leading_zeros(u32(a));
}

// The general power is a call, which keeps a function that only squares small enough to inline.
template <class T> RARELY_CALLED T any_power(T a, T b) {
  if constexpr (is_same<T, f32>)
    return BUILTIN(powf)(a, b);
  else
    return BUILTIN(pow)(a, b);
}

// Lua itself treats only a square apart. On a GPU two more common powers are faster than its pow,
// and as accurate. The root of -0.0 or of minus infinity is positive.
template <class T> INLINE T power(T a, T b) {
  if (b == 2) return a * a;
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  if (b == 3) return a * a * a;
  if (b == T(0.5)) return a - a == 0 ? sqrt(a + 0) : fabs(a);
#endif
  return any_power(a, b);
}

template <class T> INLINE T logarithm(T a, T base) {
  return base == 2 ? log2(a) : base == 10 ? log10(a) : log(a) / log(base);
}

template <class T> INLINE T absolute(T a) {
  if constexpr (is_float<T>)
    return fabs(a);
  else if constexpr (is_signed<T>)
    return a < 0 ? negate(a) : a;
  else
    return a;
}

template <class T> INLINE T fraction(T a) { return a == trunc(a) ? 0 : a - trunc(a); }
template <class T> INLINE T minimum(T a, T b) { return unfused(less(b, a) ? b : a); }
template <class T> INLINE T maximum(T a, T b) { return unfused(less(a, b) ? b : a); }

} // namespace lua
