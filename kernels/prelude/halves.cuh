// Tells signature.cuh of CUDA's 16-bit floats. This file follows the user's source, since that may
// give their names to types of its own.
#pragma once

namespace gpush_user {

#ifdef __CUDA_FP16_H__
template <> struct Value<__half> : Code<GPUSH_SCALAR, gpush_row_f16> {};
template <> constexpr int pointer_kind<const volatile __half> = GPUSH_HALF_POINTER;
template <> constexpr int pointer_kind<const volatile __half2> = GPUSH_HALF_POINTER;
#endif

#ifdef __CUDA_BF16_H__
template <> struct Value<__nv_bfloat16> : Code<GPUSH_SCALAR, gpush_row_bf16> {};
template <> constexpr int pointer_kind<const volatile __nv_bfloat16> = GPUSH_HALF_POINTER;
template <> constexpr int pointer_kind<const volatile __nv_bfloat162> = GPUSH_HALF_POINTER;
#endif

} // namespace gpush_user
