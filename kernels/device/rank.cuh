// Finds the place of each kept item within its tile. Several runs' counts share one warp scan.
#pragma once

#include "device/tile.cuh"

// Bit k of runs[r] is set if that item is kept.
struct Choices {
  u32 runs[RUNS];
};

INLINE Choices without_padding(TileShare share, Choices choices) {
  if (!share.has_all()) FOR_EACH_RUN(r, TileShare) choices.runs[r] &= (1u << share.count(r)) - 1;
  return choices;
}

// `keeps(r, k)` may say anything about padding.
template <class Keeps> INLINE Choices choose_where(TileShare share, Keeps keeps) {
  Choices choices = {};
  FOR_EACH_ITEM(r, k, TileShare) if (keeps(r, k)) choices.runs[r] |= 1u << k;
  return without_padding(share, choices);
}

// For each run, its choices and the number of kept items before it in the tile, in one register.
struct Places {
  static_assert(RUN <= 16 && TILE <= 1 << 16);
  u32 runs[RUNS];
  u32 kept; // By the whole tile.
  INLINE u32 chosen(int r) const { return runs[r] & 0xffff; }
  INLINE u32 rank(int r) const { return runs[r] >> 16; }
};

// Gives each run the number of kept items before it in its warp, and returns the warp's count.
INLINE u32 rank_in_warp(const Choices &choices, u32 (&ranks)[RUNS]) {
  constexpr int BITS = WARP * RUN < 256 ? 8 : 10, PER_SCAN = 32 / BITS;
  constexpr u32 MASK = (1u << BITS) - 1;
  u32 count = 0;
#pragma unroll
  for (int group = 0; group < RUNS; group += PER_SCAN) {
    u32 own = 0;
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < RUNS; j++)
      own |= __popc(choices.runs[group + j]) << j * BITS;
    u32 through = warp_running_sum(own), all = __shfl_sync(ALL_LANES, through, WARP - 1);
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < RUNS; j++) {
      ranks[group + j] = count + ((through - own) >> j * BITS & MASK);
      count += all >> j * BITS & MASK;
    }
  }
  return count;
}

// The whole block calls this.
INLINE Places rank_in_tile(u32 (&warp_counts)[WARPS], const Choices &choices) {
  u32 ranks[RUNS], own_count = rank_in_warp(choices, ranks);
  if (lane_index() == 0) warp_counts[warp_index()] = own_count;
  __syncthreads();
  u32 count = lane_index() < WARPS ? warp_counts[lane_index()] : 0;
  u32 before = warp_sum(lane_index() < warp_index() ? count : 0);
  Places places;
  FOR_EACH_RUN(r, TileShare) places.runs[r] = (before + ranks[r]) << 16 | choices.runs[r];
  places.kept = warp_sum(count);
  return places;
}
