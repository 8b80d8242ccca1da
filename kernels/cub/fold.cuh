// The operator and the initial value of a reduction or a scan, as CUB takes them.
#pragma once

#include "cub/adapters.cuh"
#include "cub/identity.cuh"
#include "prelude/fold.cuh"

#include <cub/version.cuh>
#include <cuda/functional>

// CUB knows the standard operators by their types, and has tunings and shortcuts for them. It has
// the most for plus<>, which adds in the wider of its operands' types. A sum names its type only if
// the items are wider than that, or are 16-bit floats, which C++ cannot add to an f32.
//
// The standard minimum and maximum skip NaN only from CCCL 3.2. They also may not keep the first of
// two zeros, which matters unless the items are joined in any order. Floats otherwise get gpush's.
template <bool IN_ANY_ORDER, class T = Total>
static auto operator_for_cub(const Arguments &arguments, Guard guard) {
  constexpr bool AGREES_ON_FLOATS = CUB_VERSION >= 300200 && IN_ANY_ORDER && is_same<In::Item, T>;
  constexpr bool NAMES_TYPE = is_half<In::Item> || sizeof(In::Item) > sizeof(T);
  if constexpr (IS_SUM && is_number<T>)
    return cuda::std::plus<Either<NAMES_TYPE, T, void>>{};
  else if constexpr (!HAS_FUNCTION && !IS_SUM && (AGREES_ON_FLOATS ? is_number<T> : is_integer<T>))
    return Either<IS_MIN, cuda::minimum<>, cuda::maximum<>>{};
  else
    return functor<T, T, T>(function_or<DefaultJoin>(arguments), guard);
}

// A constant reads no memory, so `init` can be read here, on the host.
static CubType<Total> initial_for_cub(const Arguments &arguments) {
  Partial<Total> given = initial(arguments);
  return to_cub(given.exists ? given.total : identity<IS_SUM, IS_MIN>(Total{}));
}
