// How a block divides its tile of items among its threads. The block-level parts take a Tiling as a
// template argument, so a program can use them with several.
//
// With 2 warps and 2 vectors a thread, a tile is laid out in one of these ways. Each cell is 32
// vectors, one from each lane, so a warp's accesses are always coalesced.
//
//   warp-striped:   | warp 0, v = 0 | warp 0, v = 1 | warp 1, v = 0 | warp 1, v = 1 |
//   block-striped:  | warp 0, v = 0 | warp 1, v = 0 | warp 0, v = 1 | warp 1, v = 1 |
//
// Kernels that keep their items in order are warp-striped: a warp's items are then contiguous, and
// the warp can scan them without waiting for other warps.
#pragma once

#include "device/load_tile.cuh"
#include "device/store_tile.cuh"
#include "device/warp.cuh"

template <int THREADS_, int VECTOR_ITEMS_, int VECTORS_> struct Tiling {
  static constexpr int THREADS = THREADS_, VECTOR_ITEMS = VECTOR_ITEMS_, VECTORS = VECTORS_;
  static constexpr int WARPS = THREADS / WARP, WARP_ITEMS = WARP * VECTORS * VECTOR_ITEMS;
  static constexpr int ITEMS = WARPS * WARP_ITEMS;

  using WarpStriped = ThreadTile<VECTOR_ITEMS, VECTORS, WARP * VECTOR_ITEMS>;
  using BlockStriped = ThreadTile<VECTOR_ITEMS, VECTORS, THREADS * VECTOR_ITEMS>;

  // The position of a tile's first item, and how many of an input's `length` items the tile has.
  static INLINE i64 start(u32 tile) { return i64(tile) * ITEMS; }
  static INLINE int size(u32 tile, i64 length) {
    return int(smaller<i64>(length - start(tile), ITEMS));
  }

  // Where this thread's first item is within a warp-striped tile.
  static INLINE int warp_striped_offset() {
    return warp_index() * WARP_ITEMS + lane_index() * VECTOR_ITEMS;
  }

  static INLINE WarpStriped warp_striped(u32 tile, i64 length) {
    int remaining = larger(size(tile, length) - warp_striped_offset(), 0);
    return {start(tile) + warp_striped_offset(), smaller(remaining, int(WarpStriped::SPAN))};
  }

  // For the tile that starts at position `first`.
  static INLINE BlockStriped block_striped(i64 first, i64 length) {
    return BlockStriped::between(first + threadIdx.x * VECTOR_ITEMS, length);
  }
};
