// An odd-even transposition sort, for integers that are out of order only within their short bins
// (block_sort.cuh). It exchanges neighbours in registers, so a step costs one minimum or maximum
// for each key.
#pragma once

#include "algorithms/radix_sort/columns.cuh"

template <class T> INLINE T earlier_key(T a, T b) {
  return DESCENDING ? larger(a, b) : smaller(a, b);
}
template <class T> INLINE T later_key(T a, T b) {
  return DESCENDING ? smaller(a, b) : larger(a, b);
}

// One whole warp calls this, for at most WARP * N keys in shared memory. No bin has more than
// `max_bin_items` of them. Each lane takes N neighbouring keys, and N is odd to avoid bank
// conflicts.
//
// A bin needs as many steps as it has keys, and one more if it crosses to the next lane.
template <int N, class T> INLINE void sort_nearly_sorted(T *staged, int count, u32 max_bin_items) {
  T keys[N], *own = staged + lane_index() * N;
  int own_count = count - lane_index() * N;
#pragma unroll
  for (int k = 0; k < N; k++)
    keys[k] = k < own_count ? own[k] : DESCENDING ? lowest<T> : highest<T>;
#pragma unroll 1
  for (u32 steps = 0; steps <= max_bin_items; steps += 2) {
#pragma unroll
    for (int pair = 0; pair < N - 1; pair++) {
      int k = 2 * pair % (N - 1) + (2 * pair >= N - 1);
      T left = keys[k], right = keys[k + 1];
      keys[k] = earlier_key(left, right), keys[k + 1] = later_key(left, right);
    }
    T before = from_lane(keys[N - 1], lane_index() - 1),
      after = from_lane(keys[0], lane_index() + 1);
    if (lane_index() > 0) keys[0] = later_key(before, keys[0]);
    if (lane_index() < WARP - 1) keys[N - 1] = earlier_key(keys[N - 1], after);
  }
#pragma unroll
  for (int k = 0; k < N; k++)
    if (k < own_count) own[k] = keys[k];
}
