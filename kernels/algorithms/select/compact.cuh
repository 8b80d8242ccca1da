// The kernel of select, unique and partition: writes the items that are kept, in order, in one
// launch. Each tile goes through four steps:
//
//   1. load   Its items are read into registers.
//   2. count  The algorithm chooses which to keep. They are ranked, and their count is published.
//   3. stage  The kept items are moved to shared memory, with no gaps.
//   4. write  A look-back counts the items that earlier tiles keep. The staged items go next.
//
// It is fast because narrow items stay packed in the registers that a wide load filled, and because
// items are written in whole cache lines. On large inputs a block also loads its next tile before
// it looks back for the previous one, so the memory does not idle.
#pragma once

#include "algorithms/select/select_layout.h"
#include "algorithms/select/staging.cuh"
#include "device/count_between.cuh"
#include "device/look_back.cuh"
#include "device/unstage.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::WarpStriped;
using Item = In::Item;
using Staging = Either<STAGES_OFFSETS != 0, StagedOffsets<In, Tile>, StagedItems<In, Tile>>;
using Items = Staging::Held;

struct Shared {
  SelectHeader header;
  Staging::Staged items[Tile::ITEMS];
  u8 padding[STAGING_GAP_BYTES + STAGING_PADDING];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

INLINE Shared &shared() { return *(Shared *)shared_memory(); }

// Publishes a tile's count when working in place. Later tiles may overwrite this tile's input as
// soon as they see the count, so the store must follow a barrier and be a release. The release's
// fence is slow, so a warp that does not look back executes it.
INLINE void release_count(const Arguments &arguments, u32 tile, bool is_inclusive, u64 count) {
  if (threadIdx.x == THREADS - 1)
    fence(), publish_count(descriptors_for<i64>(arguments), tile, is_inclusive, count);
}

// Gives the whole block the number of items that earlier tiles keep, and publishes this tile's
// inclusive prefix.
INLINE i64 kept_before(const Arguments &arguments, u32 tile, u32 kept) {
  auto descriptors = descriptors_for<i64>(arguments);
  if (warp_index() == 0) {
    u64 before = tile == 0 ? 0 : count_before(descriptors, tile);
    if (arguments.in_place) acquire_fence();
    if (lane_index() == 0) {
      if (tile > 0 && !arguments.in_place) publish_count(descriptors, tile, true, before + kept);
      shared().header.kept_before[0] = before;
    }
  }
  __syncthreads();
  i64 before = shared().header.kept_before[0];
  if (tile > 0 && arguments.in_place) release_count(arguments, tile, true, before + kept);
  return before;
}

// One of the outputs to which the items go.
template <class To> struct Destination {
  const To &out;
  i64 skew, capacity;
  i64 *count;
};

// The steps of a plain select. An algorithm derives from this, adds `choose`, and replaces any step
// that it does differently.
struct Selection {
  const Arguments &arguments;

  // Fills any tables other than the input's.
  INLINE void prepare() const {}

  struct Loaded {
    Items items;
  };
  INLINE Loaded load(Own own) const {
    return {Staging::load(arguments.in, own, guard_for(arguments))};
  }

  using Ranked = Ranks<Tile>;
  INLINE Ranked count(u32 tile, const KeepMasks<Own> &keep) const {
    auto ranks = rank_in_tile<Tile>(shared().header.warp_counts[0], keep);
    if (arguments.in_place)
      release_count(arguments, tile, tile == 0, ranks.kept);
    else if (threadIdx.x == 0)
      publish_count(descriptors_for<i64>(arguments), tile, tile == 0, ranks.kept);
    return ranks;
  }

  INLINE void stage(u32, const Items &items, const Ranked &ranks) const {
    Staging::stage(shared().items, items, ranks);
  }

  INLINE void write(u32 tile, u32 kept) const {
    write_part(destination(), tile, 0, kept, kept_before(arguments, tile, kept));
  }

  INLINE Destination<Out> destination() const {
    return {arguments.out, arguments.skew, arguments.capacity, arguments.count};
  }

  // Writes `count` staged items, from `first` on, behind the `start` that earlier tiles write.
  template <class To>
  INLINE void write_part(Destination<To> to, u32 tile, int first, u32 count, i64 start) const {
    if (tile == arguments.tiles - 1 && threadIdx.x == 0) {
      *to.count = start + count;
      if (start + count > to.capacity)
        guard_for(arguments).fail(FAULT_SHORT_OUTPUT, start + count, to.capacity);
    }
    write_items_from(to, tile, first, count_between(start, to.capacity, count), start);
  }

  template <class To>
  INLINE void write_items_from(Destination<To> to, u32 tile, int first, int count,
                               i64 start) const {
    SkewedOutput<To> out = {to.out, to.skew, guard_for(arguments)};
    auto items = Staging::items(shared().items, arguments.in, tile, out.guard);
    write_staged<Tile, WRITES_VECTORS>(out, items, first, count, start);
  }
};

template <class Algorithm, class Loaded>
INLINE auto count_tile(const Algorithm &algorithm, u32 tile, const Loaded &loaded) {
  Own own = Tile::warp_striped(tile, algorithm.arguments.length);
  return algorithm.count(tile, algorithm.choose(own, loaded));
}

template <class Algorithm> INLINE void compact_one_tile(const Algorithm &algorithm) {
  u32 tile = blockIdx.x;
  auto loaded = algorithm.load(Tile::warp_striped(tile, algorithm.arguments.length));
  auto ranks = count_tile(algorithm, tile, loaded);
  algorithm.stage(tile, loaded.items, ranks);
  algorithm.write(tile, ranks.kept);
}

// Persistent blocks claim tiles in order from a counter, so a tile waits only for tiles that some
// running block holds. Every block ends by claiming a tile that does not exist. The last block to
// do so sets the counter back to zero.
INLINE u32 claim_tile(const Arguments &arguments) {
  if (threadIdx.x == 0) {
    u32 tile = shared().header.next_tile = u32(atomicAdd(arguments.tiles_claimed, 1ull));
    if (tile == arguments.tiles + gridDim.x - 1) *arguments.tiles_claimed = 0;
  }
  __syncthreads();
  return shared().header.next_tile;
}

// A persistent block holds two tiles: a new one in registers, and the previous one staged. It looks
// back for the staged tile only after it has counted the new one. By then the earlier tiles have
// almost always published, so the look-back does not wait.
template <class Algorithm> INLINE void compact_many_tiles(const Algorithm &algorithm) {
  const Arguments &arguments = algorithm.arguments;
  constexpr u32 NONE = ~0u;
  for (u32 tile = claim_tile(arguments), staged = NONE, staged_kept = 0;;) {
    typename Algorithm::Loaded loaded;
    typename Algorithm::Ranked ranks;
    if (tile < arguments.tiles) {
      loaded = algorithm.load(Tile::warp_striped(tile, arguments.length));
      ranks = count_tile(algorithm, tile, loaded);
      ranks.stay_packed();
    }
    if (staged != NONE) algorithm.write(staged, staged_kept);
    if (tile >= arguments.tiles) return;
    // The barrier in claim_tile also ensures that the staged items have all been read.
    u32 next = claim_tile(arguments);
    algorithm.stage(tile, loaded.items, ranks);
    staged = tile, staged_kept = ranks.kept, tile = next;
  }
}

template <class Algorithm> INLINE void compact(const Algorithm &algorithm) {
  fill_tables(algorithm.arguments.in, guard_for(algorithm.arguments));
  algorithm.prepare();
  if constexpr (IS_PERSISTENT)
    compact_many_tiles(algorithm);
  else
    compact_one_tile(algorithm);
}
