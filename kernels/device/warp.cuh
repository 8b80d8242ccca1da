// Sums across a warp. All 32 lanes must call these together.
#pragma once

#include "device/machine.cuh"

INLINE int lane_index() { return threadIdx.x % WARP; }
INLINE int warp_index() { return threadIdx.x / WARP; }

INLINE u32 warp_sum(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(ALL_LANES, value);
#else
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2)
    value += __shfl_xor_sync(ALL_LANES, value, distance);
  return value;
#endif
}

// The sum over this lane and those below it.
template <class T> INLINE T warp_running_sum(T value) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T below = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}
