// Reductions, scans and shuffles across a warp. All 32 lanes must call these together.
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

template <class T> INLINE T warp_inclusive_sum(T value) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T below = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

// A value of any type, as the 32-bit words that lanes can exchange.
template <class T> struct Words {
  static constexpr int COUNT = (sizeof(T) + 3) / 4;
  u32 words[COUNT];

  static INLINE Words of(T value) {
    Words split = {};
    BUILTIN(memcpy)(split.words, &value, sizeof value);
    return split;
  }
  INLINE T value() const {
    T joined;
    BUILTIN(memcpy)(&joined, words, sizeof joined);
    return joined;
  }
};

// A shuffle of any type. Lane numbers wrap around, so -1 is the last lane.
template <class T> INLINE T from_lane(T value, int lane) {
  Words<T> split = Words<T>::of(value);
#pragma unroll
  for (int w = 0; w < Words<T>::COUNT; w++)
    split.words[w] = __shfl_sync(ALL_LANES, split.words[w], lane & (WARP - 1));
  return split.value();
}

// The value of the lane that is `distance` below this one. The lowest lanes get their own.
template <class T> INLINE T from_below(T value, int distance) {
  Words<T> split = Words<T>::of(value);
#pragma unroll
  for (int w = 0; w < Words<T>::COUNT; w++)
    split.words[w] = __shfl_up_sync(ALL_LANES, split.words[w], distance);
  return split.value();
}

// Tells the compiler that a value is the same in all lanes. A branch on it then needs no code for a
// warp that has diverged, and the value may leave the threads' registers.
template <class T> INLINE T uniform(T value) { return from_lane(value, 0); }

// Joins the values of the first `count` lanes in order, and gives lane 0 the result. `join` never
// sees the other lanes' values.
template <class T, class Join> INLINE T warp_reduce(T value, int count, Join join) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T above = from_lane(value, lane_index() + distance);
    if (lane_index() + distance < smaller(count, int(WARP))) value = join(value, above);
  }
  return value;
}

// Gives lane 0 the greatest of the lanes' unsigned values.
template <class T> INLINE T warp_maximum(T value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4) return __reduce_max_sync(ALL_LANES, value);
#endif
  return warp_reduce(value, WARP, [](T a, T b) { return larger(a, b); });
}

// Joins the values of the lanes up to this one, in order. A lane that is not `is_valid` joins
// nothing, and must come after all valid lanes.
template <class T, class Join> INLINE T warp_inclusive_scan(T value, bool is_valid, Join join) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    T below = from_lane(value, lane_index() - distance);
    if (is_valid && lane_index() >= distance) value = join(below, value);
  }
  return value;
}
