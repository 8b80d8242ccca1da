// The order of a sort, a merge or a search, on every target.
#pragma once

#include "prelude/operators.cuh"

// The default order reversed, except that NaN still comes last.
struct Descending : Builtin {
  template <class T> INLINE bool operator()(Guard &, T a, T b) const {
    return precedes<false>(a, b);
  }
};

template <class Less> struct Reversed {
  static constexpr bool CAN_FAULT = Less::CAN_FAULT;
  Less less;
  template <class T> INLINE auto operator()(Guard &guard, T a, T b) const {
    return less(guard, b, a);
  }
};

// The program's `function`, or else the default order.
template <bool IS_DESCENDING = false, class A> INLINE decltype(auto) order_of(const A &arguments) {
  if constexpr (IS_DESCENDING && HAS_FUNCTION)
    return Reversed<decltype(arguments.function)>{arguments.function};
  else
    return function_or<Either<IS_DESCENDING, Descending, Ascending>>(arguments);
}
