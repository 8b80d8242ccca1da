// Whether two items are equal for gpu.equal, on every target. They are compared by value, whatever
// their types, and NaN equals NaN.
#pragma once

#include "prelude/mathematics.cuh"

template <class T> INLINE auto widened(T value) {
  static_assert(digits<T> <= 64, "integers are compared in 64 bits");
  return convert<Either<is_float<T>, f64, Either<digits<T> == 64, u64, i64>>>(value);
}

template <class A, class B> INLINE bool numbers_agree(A a, B b, f64 tolerance) {
  if constexpr (!is_float<A> && !is_float<B>) {
    return u64(a) == u64(b);
  } else {
    f64 gap = lua::fabs(f64(a) - f64(b)), size = larger(lua::fabs(f64(a)), lua::fabs(f64(b)));
    // The gap must be finite, or any number would be within the tolerance of infinity.
    if (tolerance > 0 && gap - gap == 0 && gap <= tolerance * size) return true;
    if constexpr (!is_float<A>)
      return lua::order(a, b) == 0;
    else if constexpr (!is_float<B>)
      return lua::order(b, a) == 0;
    else
      return a == b || (a != a && b != b);
  }
}

template <int K = 0, class A, class B> INLINE bool items_agree(A a, B b, f64 tolerance) {
  if (!numbers_agree(widened(field<K>(a)), widened(field<K>(b)), tolerance)) return false;
  if constexpr (K + 1 < field_count<A>())
    return items_agree<K + 1>(a, b, tolerance);
  else
    return true;
}
