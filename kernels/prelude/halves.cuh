// Tells signature.cuh of CUDA's 16-bit floats. This file follows the user's source, since that may
// give their names to types of its own. That source may also define macros, so every name of
// gpush's that is used here has a prefix.
#pragma once

namespace gpush_user {

#ifdef __CUDA_FP16_H__
template <> struct gpush_known<__half> : gpush_scalar<gpush_row_f16> {};
template <> struct gpush_known<__half2> : gpush_half_pair<gpush_row_f16> {};
template <> constexpr GpushKind gpush_pointer_kind<const volatile __half> = GPUSH_HALF_POINTER;
template <> constexpr GpushKind gpush_pointer_kind<const volatile __half2> = GPUSH_HALF_POINTER;
#endif

#ifdef __CUDA_BF16_H__
template <> struct gpush_known<__nv_bfloat16> : gpush_scalar<gpush_row_bf16> {};
template <> struct gpush_known<__nv_bfloat162> : gpush_half_pair<gpush_row_bf16> {};
template <>
constexpr GpushKind gpush_pointer_kind<const volatile __nv_bfloat16> = GPUSH_HALF_POINTER;
template <>
constexpr GpushKind gpush_pointer_kind<const volatile __nv_bfloat162> = GPUSH_HALF_POINTER;
#endif

} // namespace gpush_user
