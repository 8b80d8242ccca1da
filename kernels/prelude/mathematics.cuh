// The pure functions of Lua's math library, for f32 and f64.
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
#undef FROM_C

INLINE f32 atan2(f32 y, f32 x) { return BUILTIN(atan2f)(y, x); }
INLINE f64 atan2(f64 y, f64 x) { return BUILTIN(atan2)(y, x); }
INLINE f32 power(f32 a, f32 b) { return b == 2 ? a * a : BUILTIN(powf)(a, b); }
INLINE f64 power(f64 a, f64 b) { return b == 2 ? a * a : BUILTIN(pow)(a, b); }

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
