// The C++ types in which CUB sees gpush's items. CUB has tunings and wide loads only for types that
// it knows, so the 16-bit floats become CUDA's own, and a stored boolean becomes a byte.
#pragma once

#include "prelude/items.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> struct CubTypeOf { using Type = T; };
template <> struct CubTypeOf<f16> { using Type = __half; };
template <> struct CubTypeOf<bf16> { using Type = __nv_bfloat16; };
template <> struct CubTypeOf<flag> { using Type = u8; };
template <class T> using CubType = typename CubTypeOf<T>::Type;

template <class T> constexpr bool is_half = is_same<T, f16> || is_same<T, bf16>;

template <class T> INLINE CubType<T> to_cub(T item) {
  if constexpr (is_half<T>)
    return Either<is_same<T, f16>, __half_raw, __nv_bfloat16_raw>{item.bits};
  else
    return CubType<T>(item);
}

template <class T> INLINE T from_cub(CubType<T> item) {
  if constexpr (is_half<T>)
    return bit_cast<T>(Either<is_same<T, f16>, __half_raw, __nv_bfloat16_raw>(item).x);
  else
    return T(item);
}

// Whether C++'s implicit conversion between CUB's types gives the same value as convert(). CUDA's
// 16-bit floats convert in one step only to and from f32.
template <class From, class To>
constexpr bool converts_plainly = (is_integer<From> && is_number<To> && !is_half<To>) ||
                                  (is_float<From> && is_same<To, f32>) ||
                                  (is_same<From, f32> && is_float<To>);

// T may be any type here, such as the pointers that a batched copy gives CUB.
template <class T> constexpr bool converts_plainly<T, T> = true;
