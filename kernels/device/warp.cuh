// Sums and exchanges across a warp. All 32 lanes must call these together.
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

// A value of any type, as the 32-bit words that lanes can exchange.
template <class T> struct Pieces {
  static constexpr int COUNT = (sizeof(T) + 3) / 4;
  u32 words[COUNT];

  static INLINE Pieces of(T value) {
    Pieces pieces = {};
    BUILTIN(memcpy)(pieces.words, &value, sizeof value);
    return pieces;
  }
  INLINE T whole() const {
    T value;
    BUILTIN(memcpy)(&value, words, sizeof value);
    return value;
  }
};

// The value that another lane holds. Lanes count round, so -1 is the last.
template <class T> INLINE T from_lane(T value, int lane) {
  Pieces<T> pieces = Pieces<T>::of(value);
#pragma unroll
  for (int w = 0; w < Pieces<T>::COUNT; w++)
    pieces.words[w] = __shfl_sync(ALL_LANES, pieces.words[w], lane & (WARP - 1));
  return pieces.whole();
}

// Joins the values of the first `count` lanes, in order, for lane 0. `join` sees no other values.
template <class T, class Join> INLINE T warp_fold(T value, int count, Join join) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T above = from_lane(value, lane_index() + distance);
    if (lane_index() + distance < smaller(count, int(WARP))) value = join(value, above);
  }
  return value;
}

// Joins the values of the lanes up to this one, in order. Lanes that are not `real` come last.
template <class T, class Join> INLINE T warp_running_fold(T value, bool real, Join join) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T below = from_lane(value, lane_index() - distance);
    if (real && lane_index() >= distance) value = join(below, value);
  }
  return value;
}
