// What reductions and scans share, on every target.
#pragma once

#include "prelude/operators.cuh"

using DefaultJoin = Either<IS_SUM, Sum, Extreme<IS_MIN>>;

// Joins two totals with the program's operator.
struct Join {
  const Arguments &arguments;
  INLINE Total operator()(Total a, Total b) const {
    return convert<Total>(call(function_or<DefaultJoin>(arguments), guard_for(arguments), a, b));
  }
};

// A total of no items at all is not `real`. Users' functions come with no identity to stand for it.
struct Partial {
  Total total;
  bool real;
};

template <class J> INLINE Partial join_partials(const J &join, Partial a, Partial b) {
  if (a.real && b.real) return {join(a.total, b.total), true};
  return a.real ? a : b;
}

// A sum starts from zero unless told otherwise.
template <class A> INLINE Partial initial(const A &arguments) {
  if constexpr (HAS_INIT)
    return {convert<Total>(get(arguments.init, 0, guard_for(arguments))), true};
  else
    return {Total{}, STARTS_AT_ZERO != 0};
}
