// The tile of the kernels that keep their items in order: selects and scans.
#pragma once

#include "device/thread_tile.cuh"
#include "device/warp.cuh"

constexpr int WARPS = THREADS / WARP, WARP_ITEMS = WARP * RUNS * RUN, TILE = WARPS * WARP_ITEMS;

// A warp's runs are neighbours, so it goes through its items without hearing from other warps.
using TileShare = Share<RUN, RUNS, WARP * RUN>;

INLINE i64 tile_start(u32 tile) { return i64(tile) * TILE; }
INLINE int tile_length(u32 tile, i64 length) {
  return int(smaller<i64>(length - tile_start(tile), TILE));
}
INLINE int offset_in_tile() { return warp_index() * WARP_ITEMS + lane_index() * RUN; }

INLINE TileShare own_share(u32 tile, i64 length) {
  int left = larger(tile_length(tile, length) - offset_in_tile(), 0);
  return {tile_start(tile) + offset_in_tile(), smaller(left, int(TileShare::SPAN))};
}
