// Ranks the kept items of a warp-striped tile. An item's rank is the number of kept items before
// it. The counts of several vectors are packed into one word, so they share one warp scan.
#pragma once

#include "device/tiling.cuh"

// Which of a thread's items to keep: bit k of masks[v] is set for item k of vector v.
template <class Own> struct KeepMasks { u32 masks[Own::VECTORS]; };

template <class Own> INLINE KeepMasks<Own> without_padding(Own own, KeepMasks<Own> keep) {
  if (!own.has_all()) FOR_EACH_VECTOR(v, Own) keep.masks[v] &= (1u << own.count(v)) - 1;
  return keep;
}

// The mask of one vector's items for which `keeps(k)` is true.
template <class Own, class Keeps> INLINE u32 mask_where(Keeps keeps) {
  u32 mask = 0;
#pragma unroll
  for (int k = 0; k < Own::VECTOR_ITEMS; k++) add_if(convert<bool>(keeps(k)), mask, 1u << k);
  return mask;
}

// Keeps the items for which `keeps(v, k)` is true. Its answers for padding are ignored.
template <class Own, class Keeps> INLINE KeepMasks<Own> keep_where(Own own, Keeps keeps) {
  KeepMasks<Own> keep;
  FOR_EACH_VECTOR(v, Own) keep.masks[v] = mask_where<Own>([&](int k) { return keeps(v, k); });
  return without_padding(own, keep);
}

// The ranks of a thread's kept items. For each vector, one register holds both its mask and the
// rank of its first kept item.
template <class Tile> struct Ranks {
  static_assert(Tile::VECTOR_ITEMS <= 16 && Tile::ITEMS <= 1 << 16);
  u32 packed[Tile::VECTORS];
  u32 kept; // How many items the whole tile keeps.
  INLINE u32 mask(int v) const { return packed[v] & 0xffff; }
  INLINE u32 rank(int v) const { return packed[v] >> 16; }

  // Keeps the compiler from holding the masks and the ranks in registers of their own.
  INLINE void stay_packed() { FOR_EACH_VECTOR(v, Tile) hide_from_optimizer(packed[v]); }
};

// Gives each vector the number of kept items before it in its warp, and returns the warp's count.
template <class Own>
INLINE u32 rank_in_warp(const KeepMasks<Own> &keep, u32 (&ranks)[Own::VECTORS]) {
  constexpr int BITS = WARP * Own::VECTOR_ITEMS < 256 ? 8 : 10, PER_SCAN = 32 / BITS;
  constexpr u32 MASK = (1u << BITS) - 1;
  u32 count = 0;
#pragma unroll
  for (int group = 0; group < Own::VECTORS; group += PER_SCAN) {
    u32 counts = 0;
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < Own::VECTORS; j++)
      counts |= __popc(keep.masks[group + j]) << j * BITS;
    u32 inclusive = warp_inclusive_sum(counts), all = __shfl_sync(ALL_LANES, inclusive, WARP - 1);
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < Own::VECTORS; j++) {
      ranks[group + j] = count + ((inclusive - counts) >> j * BITS & MASK);
      count += all >> j * BITS & MASK;
    }
  }
  return count;
}

// The whole block calls this. `warp_counts` is shared memory.
template <class Tile, int MAX_WARPS>
INLINE Ranks<Tile> rank_in_tile(u32 (&warp_counts)[MAX_WARPS],
                                const KeepMasks<typename Tile::WarpStriped> &keep) {
  static_assert(Tile::WARPS <= MAX_WARPS);
  u32 in_warp[Tile::VECTORS], own_count = rank_in_warp(keep, in_warp);
  if (lane_index() == 0) warp_counts[warp_index()] = own_count;
  __syncthreads();
  u32 count = lane_index() < Tile::WARPS ? warp_counts[lane_index()] : 0;
  u32 before = warp_sum(lane_index() < warp_index() ? count : 0);
  Ranks<Tile> ranks;
  FOR_EACH_VECTOR(v, Tile) ranks.packed[v] = (before + in_warp[v]) << 16 | keep.masks[v];
  ranks.kept = warp_sum(count);
  return ranks;
}
