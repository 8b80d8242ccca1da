// Whether two items are equal for gpu.equal, on every target. They are compared by value, whatever
// their types, and NaN equals NaN.
#pragma once

#include "prelude/mathematics.cuh"

template <class T> INLINE auto widened(T value) {
  return convert<Either<is_float<T>, f64, Either<digits<T> >= 64, T, i64>>>(value);
}

// The distance between two numbers, one of which is a float. An integer may have more bits than f64
// holds, so it is split into its nearest f64 and the rest.
template <class A, class B> INLINE f64 gap_between(A a, B b) {
  if constexpr (!is_float<B>) {
    return gap_between(b, a);
  } else if constexpr (is_float<A>) {
    return lua::fabs(a - b);
  } else {
    // The nearest f64 may be one more than the highest A.
    A nearest = saturate<A>(f64(a));
    f64 rest =
        f64(Either<is_wide<A>, i128, i64>(lua::subtract(a, nearest))) - (nearest == highest<A>);
    return lua::fabs(f64(a) - b + rest);
  }
}

struct Agreement {
  f64 tolerance, absolute_tolerance;

  template <class A, class B> INLINE bool of_numbers(A a, B b) const {
    if constexpr (!is_float<A> && !is_float<B> && (is_wide<A> || is_wide<B>)) {
      return u128(a) == u128(b) && (HAS_LIST || (a < 0) == (b < 0));
    } else if constexpr (!is_float<A> && !is_float<B>) {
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

  // An item with more fields has the halves of the other's wide integers.
  template <class A, class B> INLINE bool of_any(A a, B b) const {
    if constexpr (field_count<A>() < field_count<B>())
      return of_items(a, convert<A>(b));
    else if constexpr (field_count<A>() > field_count<B>())
      return of_any(b, a);
    else
      return of_items(a, b);
  }

  INLINE bool operator()(Left::Item a, Right::Item b) const { return of_any(a, b); }
};

INLINE Agreement agreement_for(const Arguments &arguments) {
  return {arguments.tolerance, arguments.absolute_tolerance};
}
