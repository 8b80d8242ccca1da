// The test of whether two keys are equal, on every target: the option `equal`, or else ==.
#pragma once

#include "prelude/operators.cuh"

template <class A> INLINE decltype(auto) equal_of(const A &arguments) {
  if constexpr (HAS_EQUAL)
    return (arguments.equal);
  else
    return SameItems{};
}
