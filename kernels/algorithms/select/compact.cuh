// What the selecting algorithms share: given which of a tile's items to keep, writes them out in
// order, in the same launch. A tile is loaded into registers and counted; staged, without its gaps,
// in shared memory; and written once its look-back has found where it goes.
//
// It is fast because items stay packed from one wide load, because they leave in whole lines, and
// because on large inputs a block has its next tile loaded before it asks where the last one goes.
#pragma once

#include "device/look_back.cuh"
#include "device/stage.cuh"
#include "device/unstage.cuh"

using Item = In::Item;
using TileItems = Runs<Item, TileShare>;

struct Staging {
  u64 kept_before;
  u32 next_tile;
  u32 warp_counts[WARPS];
  u8 answers[256]; // See predicate.cuh.
  alignas(16) Item items[TILE];
  uint4 overrun[2]; // Touched, and not used, by the last wide access.
};
static_assert(sizeof(Staging) <= SHARED_BYTES);

INLINE Staging &staging() { return *(Staging *)shared_memory(); }

// An algorithm derives from this, adds `choose`, and replaces what else it does differently.
struct Selection {
  const Arguments &arguments;

  struct Loaded {
    TileItems items;
  };
  INLINE Loaded load(TileShare share) const {
    return {get_runs(arguments.in, share, guard_for(arguments))};
  }

  INLINE void stage(u32, const TileItems &items, const Places &places) const {
    stage_tile(staging().items, items, places);
  }

  INLINE void write(u32 tile, u32 kept, i64 start) const {
    if (tile == arguments.tiles - 1 && threadIdx.x == 0) {
      *arguments.count = start + kept;
      if (start + kept > arguments.capacity)
        guard_for(arguments).fail(FAULT_SHORT_OUTPUT, start + kept, arguments.capacity);
    }
    int count = int(larger<i64>(smaller<i64>(kept, arguments.capacity - start), 0));
    write_staged(arguments, staging().items, 0, count, start);
  }
};

INLINE Statuses statuses_of(const Arguments &arguments) {
  return {arguments.descriptors, u64(arguments.epoch)};
}

// In place, later tiles overwrite this one's input as soon as they have its count. So that follows
// a barrier, and is released. The fence is slow, and is left to a warp that does not look back.
INLINE void release_count(const Arguments &arguments, u32 tile, bool running, u64 count) {
  if (threadIdx.x == THREADS - 1) fence(), statuses_of(arguments).publish(tile, running, count);
}

template <class Algorithm, class Loaded>
INLINE Places count_tile(const Algorithm &algorithm, u32 tile, const Loaded &loaded) {
  const Arguments &arguments = algorithm.arguments;
  Choices choices = algorithm.choose(own_share(tile, arguments.length), loaded);
  Places places = rank_in_tile(staging().warp_counts, choices);
  if (arguments.in_place)
    release_count(arguments, tile, tile == 0, places.kept);
  else if (threadIdx.x == 0)
    statuses_of(arguments).publish(tile, tile == 0, places.kept);
  return places;
}

// The number of items that earlier tiles keep.
INLINE i64 look_back(const Arguments &arguments, u32 tile, u32 kept) {
  Statuses statuses = statuses_of(arguments);
  if (warp_index() == 0) {
    u64 before = tile == 0 ? 0 : count_before(statuses, tile);
    if (arguments.in_place) acquire_fence();
    if (lane_index() == 0) {
      if (tile > 0 && !arguments.in_place) statuses.publish(tile, true, before + kept);
      staging().kept_before = before;
    }
  }
  __syncthreads();
  i64 before = staging().kept_before;
  if (tile > 0 && arguments.in_place) release_count(arguments, tile, true, before + kept);
  return before;
}

template <class Algorithm> INLINE void write_tile(const Algorithm &algorithm, u32 tile, u32 kept) {
  algorithm.write(tile, kept, look_back(algorithm.arguments, tile, kept));
}

template <class Algorithm> INLINE void compact_one_tile(const Algorithm &algorithm) {
  u32 tile = blockIdx.x;
  auto loaded = algorithm.load(own_share(tile, algorithm.arguments.length));
  Places places = count_tile(algorithm, tile, loaded);
  algorithm.stage(tile, loaded.items, places);
  write_tile(algorithm, tile, places.kept);
}

// Tiles are drawn in order, so one only ever waits for those that a running block holds. Each block
// draws one too many, and the last to do so leaves the counter at zero.
INLINE u32 draw_tile(const Arguments &arguments) {
  if (threadIdx.x == 0) {
    u32 tile = staging().next_tile = u32(atomicAdd(arguments.tiles_drawn, 1ull));
    if (tile == arguments.tiles + gridDim.x - 1) *arguments.tiles_drawn = 0;
  }
  __syncthreads();
  return staging().next_tile;
}

// A block has two tiles in hand, one in registers and one in shared memory. By the time that it has
// counted the newer, the older has nothing to wait for, so its loads are rarely held up.
template <class Algorithm> INLINE void compact_many_tiles(const Algorithm &algorithm) {
  const Arguments &arguments = algorithm.arguments;
  constexpr u32 NONE = ~0u;
  for (u32 tile = draw_tile(arguments), staged = NONE, staged_kept = 0;;) {
    typename Algorithm::Loaded loaded;
    Places places;
    if (tile < arguments.tiles) {
      loaded = algorithm.load(own_share(tile, arguments.length));
      places = count_tile(algorithm, tile, loaded);
      FOR_EACH_RUN(r, TileShare) forget_origin(places.runs[r]);
    }
    if (staged != NONE) write_tile(algorithm, staged, staged_kept);
    if (tile >= arguments.tiles) return;
    u32 next = draw_tile(arguments); // Its barrier also ends the reading of what was staged.
    algorithm.stage(tile, loaded.items, places);
    staged = tile, staged_kept = places.kept, tile = next;
  }
}

template <class Algorithm> INLINE void compact(const Algorithm &algorithm) {
  if constexpr (MANY_TILES)
    compact_many_tiles(algorithm);
  else
    compact_one_tile(algorithm);
}
