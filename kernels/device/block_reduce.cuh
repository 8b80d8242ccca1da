// Reductions of a thread's items and of a block's totals. `join` need not have an identity value:
// it only ever sees real items.
#pragma once

#include "device/tiling.cuh"

// Joins a thread's items in order. The thread must have at least one.
template <class Total, class T, class Own, class Join>
INLINE Total thread_reduce(Own own, const ThreadItems<T, Own> &items, Join join) {
  Total total = convert<Total>(items.at(0, 0));
  FOR_EACH_ITEM(v, k, Own) {
    if (v + k > 0 && own.has(v, k)) total = join(total, convert<Total>(items.at(v, k)));
  }
  return total;
}

// Joins the totals of the first `count` threads, and gives thread 0 the result. The whole block
// calls this. `warp_totals` is shared memory.
template <class Total, int WARPS, class Join>
INLINE Total block_reduce(Total (&warp_totals)[WARPS], Total total, int count, Join join) {
  total = warp_reduce(total, count - warp_index() * WARP, join);
  if (lane_index() == 0) warp_totals[warp_index()] = total;
  __syncthreads();
  if (warp_index() > 0) return total;
  return warp_reduce(warp_totals[lane_index() % WARPS], (count + WARP - 1) / WARP, join);
}
