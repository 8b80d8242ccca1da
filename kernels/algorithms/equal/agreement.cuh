// Whether two items are equal for gpu.equal, on every target. They are compared by value, whatever
// their types, and NaN equals NaN.
#pragma once

#include "prelude/mathematics.cuh"

template <class T> INLINE auto widened(T value) {
  static_assert(digits<T> <= 64, "integers are compared in 64 bits");
  return convert<Either<is_float<T>, f64, Either<digits<T> == 64, u64, i64>>>(value);
}

// The distance between two numbers, one of which is a float. An integer may have more bits than f64
// holds, so it is split into two parts that f64 holds exactly.
template <class A, class B> INLINE f64 gap_between(A a, B b) {
  if constexpr (!is_float<B>) {
    return gap_between(b, a);
  } else if constexpr (is_float<A>) {
    return lua::fabs(a - b);
  } else {
    A low = a % (1 << (64 - digits<f64>));
    return lua::fabs(f64(a - low) - b + f64(low));
  }
}

struct Agreement {
  f64 tolerance, absolute_tolerance;

  template <class A, class B> INLINE bool of_numbers(A a, B b) const {
    if constexpr (!is_float<A> && !is_float<B>) {
      // Lua holds a u64 above 2^63 as a negative integer, so a list's integers may mean either.
      return u64(a) == u64(b) && (is_same<A, B> || HAS_LIST || i64(a) >= 0);
    } else {
      f64 gap = gap_between(a, b), size = larger(lua::fabs(f64(a)), lua::fabs(f64(b)));
      // The gap must be finite, or any number would be within the tolerance of infinity.
      if (gap - gap == 0) return gap <= absolute_tolerance || gap <= tolerance * size;
      return f64(a) == f64(b) || (a != a && b != b);
    }
  }

  template <int K = 0, class A, class B> INLINE bool of_items(A a, B b) const {
    if (!of_numbers(widened(field<K>(a)), widened(field<K>(b)))) return false;
    if constexpr (K + 1 < field_count<A>())
      return of_items<K + 1>(a, b);
    else
      return true;
  }

  INLINE bool operator()(Left::Item a, Right::Item b) const { return of_items(a, b); }
};

INLINE Agreement agreement_for(const Arguments &arguments) {
  return {arguments.tolerance, arguments.absolute_tolerance};
}
