// What a part of the input leaves unfinished in a segmented reduction: the first segment that ends
// in it, which may have begun earlier, and the items after its last end.
//
//   | first | end | whole segments, already stored | end | last |
//
// Spills are joined as a tree. Where two meet that both have an end, a segment is complete.
#pragma once

#include "device/warp.cuh"

struct Spill {
  Partial<Fold::Total> first, last; // With no end, `last` is the total of all the part's items.
  bool has_end;
  i64 number; // The first segment that ends in the part.
};

INLINE void store_spilled(Fold fold, i64 number, Partial<Fold::Total> total) {
  fold.store(number, unchecked_segment(fold.arguments, number), total);
}

INLINE Spill join_spills(Fold fold, Spill a, Spill b) {
  Partial<Fold::Total> middle = join_partials(fold, a.last, b.has_end ? b.first : b.last);
  if (!b.has_end) return {a.first, middle, a.has_end, a.number};
  if (!a.has_end) return {middle, b.last, true, b.number};
  store_spilled(fold, b.number, middle);
  return {a.first, b.last, true, a.number};
}

// Gives lane 0 the first `count` spills joined, or the first WARP if there are more.
static OUTLINED Spill join_spills_in_warp(Fold fold, const Spill *spills, int count) {
  Spill own = lane_index() < count ? spills[lane_index()] : Spill{};
#pragma unroll 1
  for (int distance = 1; distance < smaller<int>(count, WARP); distance *= 2) {
    Spill next = from_lane(own, lane_index() + distance);
    if (lane_index() % (2 * distance) == 0) own = join_spills(fold, own, next);
  }
  return own;
}

constexpr int WARPS = THREADS / WARP;
INLINE Spill *warp_spills() { return static_shared_memory<Spill[WARPS]>(); }

// Only lane 0 uses its warp's spill.
INLINE Spill &own_spill() { return warp_spills()[warp_index()]; }

// Gives thread 0 the spills of the block's first `count` warps, joined. The whole block calls this.
INLINE Spill join_spills_of_warps(Fold fold, int count) {
  __syncthreads();
  return warp_index() == 0 ? join_spills_in_warp(fold, warp_spills(), count) : Spill{};
}
