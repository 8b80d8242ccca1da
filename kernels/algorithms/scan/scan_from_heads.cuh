// One tile of a scan that starts again at each head, once the heads are known. The scans by offsets
// and by keys share it.
//
// The tail of a tile with a head does not depend on earlier tiles. Such a tile publishes it at once
// as an inclusive prefix, so a look-back needs no flag of its own, and stops at the nearest head.
#pragma once

#include "device/look_back.cuh"
#include "device/prefetch.cuh"
#include "device/segmented_scan.cuh"
#include "prelude/fold.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::WarpStriped;

// The first warp calls this. Lane 0 gets the tail of all earlier tiles.
INLINE Total look_back_to_head(const Arguments &arguments, Tail<Total> tail) {
  auto descriptors = descriptors_for<Total>(arguments);
  int tile = blockIdx.x;
  if (lane_index() == 0) publish_total(descriptors, tile, tail.has_head || tile == 0, tail.total);
  if (tile == 0) return {};
  Total before = total_before(descriptors, tile, Join{arguments});
  if (lane_index() == 0 && !tail.has_head)
    publish_total(descriptors, tile, true, Join{arguments}(before, tail.total));
  return before;
}

// A tile of no items has only the ends of segments, so the item after it is a head.
INLINE void scan_from_heads(const Arguments &arguments, Own own, int tile_size,
                            ThreadItemsOf<In, Own> &items, HeadMask<Own> heads) {
  Join join = {arguments};
  Partial<Total> init = initial(arguments);
  auto warp = warp_segmented_scan(own, heads, join, [&](int v, int k) {
    Total item = convert<Total>(items.operand(v, k));
    return init.exists && heads.at(v, k) ? join(init.total, item) : item;
  });
  auto tails = join_warp_tails<Tile>(warp.scan(), tile_size, join);
  Total &before_tile = static_shared_memory<Total>();
  if (warp_index() == 0) {
    Total before =
        look_back_to_head(arguments, {tails.whole.total, tails.whole.has_head || tile_size == 0});
    if (lane_index() == 0) before_tile = before;
  }
  __syncthreads();
  Partial<Total> before_warp = tails.after({before_tile, blockIdx.x > 0}, join);
  FOR_EACH_VECTOR(v, Own) {
    ThreadItemsOf<Out, ThreadTile<VECTOR_ITEMS, 1, 0>> results = {};
    items.vectors[v].stay_packed();
    warp.for_each(v, before_warp, [&](int k, Total previous, Total total) {
      results.set(0, k,
                  convert<Out::Item>(!EXCLUSIVE       ? total
                                     : heads.at(v, k) ? init.total
                                                      : previous));
    });
    put_tile(arguments.out, own.only(v), results, guard_for(arguments));
  }
}
