// The comparator of the operand `keys`, on every target.
#pragma once

#include "prelude/operators.cuh"

template <class A> INLINE decltype(auto) equal_of(const A &arguments) {
  if constexpr (HAS_EQUAL)
    return (arguments.equal);
  else
    return SameItems{};
}
