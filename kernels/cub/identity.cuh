// The identity values of the built-in operators, which CUB needs as initial values.
#pragma once

#include "prelude/items.cuh"

#include <cmath>
#include <type_traits>

// For floats it is -0.0 for a sum, and NaN for min and max, which skip NaN.
template <bool SUMS, bool IS_LEAST, int K = 0, class T> static T identity(T total) {
  auto &part = field<K>(total);
  using Part = std::remove_reference_t<decltype(part)>;
  if constexpr (is_float<Part>)
    part = SUMS ? Part(-0.0) : Part(NAN);
  else if constexpr (is_same<Part, flag>)
    part = flag(IS_LEAST);
  else
    part = SUMS ? 0 : IS_LEAST ? highest<Part> : lowest<Part>;
  if constexpr (K + 1 < field_count<T>())
    return identity<SUMS, IS_LEAST, K + 1>(total);
  else
    return total;
}
