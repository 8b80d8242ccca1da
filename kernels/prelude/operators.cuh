// The functions that algorithms use when they are given none. They are called as generated ones
// are.
#pragma once

#include "prelude/arithmetic.cuh"

struct Builtin {
  static constexpr bool CAN_FAULT = false;
};

// A stored boolean may be any byte; as a number it is 0 or 1.
template <class T> INLINE auto comparable(T value) {
  return convert<Either<is_integer<T>, T, Computed<T>>>(value);
}

template <int K = 0, class T> INLINE bool fields_equal(T a, T b) {
  bool equal = comparable(field<K>(a)) == comparable(field<K>(b));
  if constexpr (K + 1 < field_count<T>())
    return equal && fields_equal<K + 1>(a, b);
  else
    return equal;
}

// Field by field, and NaN last whichever way the numbers go.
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

// Since NaN comes last, it is skipped unless there is nothing else.
template <bool LEAST> struct Extreme : Builtin {
  template <class T> INLINE T operator()(Guard &, T a, T b) const {
    T extreme = precedes<LEAST>(b, a) ? b : a;
    if constexpr (field_count<T>() == 1) field<0>(extreme) = lua::chosen(field<0>(extreme));
    return extreme;
  }
};

// The program's member `function` if it has one, which it says in HAS_FUNCTION; else the default.
template <class Default, class A> INLINE decltype(auto) function_or(const A &arguments) {
  if constexpr (HAS_FUNCTION)
    return (arguments.function);
  else
    return Default{};
}
