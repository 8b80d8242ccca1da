// Reductions of a thread's items and of a block's totals. `join` need not have an identity value:
// it only ever sees real items.
#pragma once

#include "device/tiling.cuh"

// Joins the items of a lazy tile in order. It must have at least one vector, and only whole ones.
template <class Total, class In, class Own, class Join>
INLINE Total thread_reduce(const LazyTile<In, Own> &tile, Join join) {
  Total total;
  tile.for_all([&](int v, int k, auto item) {
    total = v + k == 0 ? convert<Total>(item) : join(total, convert<Total>(item));
  });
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
