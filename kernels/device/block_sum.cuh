// Exclusive sums of counts across a block, in which each thread has one count.
#pragma once

#include "device/warp.cuh"

// A BlockSum lies in shared memory, like the TempStorage of cub::BlockScan. The whole block calls a
// method, with a barrier between one call and the next. A Count is a u32 or a u64, and no wider
// than Widest.
template <class Widest, int WARPS> struct BlockSum {
  Widest warp_sums[WARPS];

  // The sum of the earlier warps' counts. Each warp gives its count in its last lane.
  template <class Count> INLINE Count of_earlier_warps(Count count) {
    if (lane_index() == WARP - 1) warp_sums[warp_index()] = count;
    __syncthreads();
    Count earlier = lane_index() < warp_index() ? Count(warp_sums[lane_index()]) : 0;
    if constexpr (sizeof(Count) == 4)
      return warp_sum(earlier);
    else
      return from_lane(warp_inclusive_sum(earlier), -1);
  }

  template <class Count> INLINE Count of_earlier_threads(Count count) {
    Count inclusive = warp_inclusive_sum(count);
    return of_earlier_warps(inclusive) + inclusive - count;
  }
};
