// The default operators and comparators of the algorithms. They have the interface of generated
// functions.
#pragma once

#include "prelude/arithmetic.cuh"

struct Builtin {
  static constexpr bool CAN_FAULT = false;
};

// A scalar in the form in which it is compared. A stored boolean may be any byte, so it becomes 0
// or 1.
template <class T> INLINE auto comparable(T value) {
  return convert<Either<is_integer<T>, T, Computed<T>>>(value);
}

// Integers of 128 bits are compared by halves. With a plain ==, the optimizer of CUDA 12.4 never
// finishes a kernel that finds their runs.
template <class T> INLINE bool scalars_equal(T a, T b) {
  if constexpr (sizeof(T) == 16)
    return u64(a) == u64(b) && u64(a >> 64) == u64(b >> 64);
  else
    return a == b;
}

template <int K = 0, class T> INLINE bool fields_equal(T a, T b) {
  bool equal = scalars_equal(comparable(field<K>(a)), comparable(field<K>(b)));
  if constexpr (K + 1 < field_count<T>())
    return equal && fields_equal<K + 1>(a, b);
  else
    return equal;
}

// Lexicographic order over the fields. NaN comes last in both directions.
template <bool ASCENDING, int K = 0, class T> INLINE bool precedes(T a, T b) {
  auto x = comparable(field<K>(a)), y = comparable(field<K>(b));
  bool before = x == x && !(ASCENDING ? x >= y : x <= y);
  if constexpr (K + 1 < field_count<T>())
    return before || ((x == y || (x != x && y != y)) && precedes<ASCENDING, K + 1>(a, b));
  else
    return before;
}

struct SameItems : Builtin {
  template <class T> INLINE bool operator()(Guard &, T a, T b) const { return fields_equal(a, b); }
};

struct Ascending : Builtin {
  template <class T> INLINE bool operator()(Guard &, T a, T b) const {
    return precedes<true>(a, b);
  }
};

struct Sum : Builtin {
  template <class T, int K = 0> INLINE T operator()(Guard &guard, T a, T b) const {
    field<K>(a) = lua::add(field<K>(a), field<K>(b));
    if constexpr (K + 1 < field_count<T>())
      return operator()<T, K + 1>(guard, a, b);
    else
      return a;
  }
};

// The minimum if LEAST, else the maximum. NaN comes last in either order, so the result is NaN only
// if both operands are.
template <bool LEAST> struct Extreme : Builtin {
  template <class T> INLINE T operator()(Guard &, T a, T b) const {
    T extreme = precedes<LEAST>(b, a) ? b : a;
    if constexpr (field_count<T>() == 1) field<0>(extreme) = lua::unfused(field<0>(extreme));
    return extreme;
  }
};

// Gives the program's `function` if HAS_FUNCTION is set, and otherwise the default.
template <class Default, class A> INLINE decltype(auto) function_or(const A &arguments) {
  if constexpr (HAS_FUNCTION)
    return (arguments.function);
  else
    return Default{};
}
