// What the selecting kernels hold in registers and stage in shared memory: the items, or their
// offsets in the tile.
#pragma once

#include "device/stage.cuh"

template <class In, class Tile> struct StagedItems {
  using Own = typename Tile::WarpStriped;
  using Staged = typename In::Item;
  using Held = ThreadItems<Staged, Own>;

  static INLINE Held load(const In &in, Own own, Guard guard) { return get_tile(in, own, guard); }

  static INLINE void stage(Staged *staged, const Held &items, const Ranks<Tile> &ranks) {
    stage_tile(staged, items, ranks);
  }

  template <int DIRECTION>
  static INLINE void stage(Staged *to, const Held &items, int v, u32 mask) {
    stage_vector<DIRECTION>(to, items.vectors[v], mask);
  }

  // The staged items of a tile, for write_staged.
  static INLINE const Staged *items(const Staged *staged, const In &, u32, Guard) { return staged; }
};

// For items that are mostly computed, such as positions. An offset takes 2 bytes, and a lazy tile
// only what it has loaded, so tiles can be several times as long. An item that is kept is computed
// again as it is written. Any memory that this reads is still in L2, and the compiler drops the
// reads of fields that the output discards. The input must not be able to fault.
template <class In, class Tile> struct StagedOffsets {
  using Own = typename Tile::WarpStriped;
  using Staged = u16;
  using Held = LazyTile<In, Own>;

  static INLINE Held load(const In &in, Own own, Guard guard) { return load_tile(in, own, guard); }

  static INLINE void stage(u16 *staged, const Held &, const Ranks<Tile> &ranks) {
    stage_tile_offsets(staged, ranks);
  }

  template <int DIRECTION> static INLINE void stage(u16 *to, const Held &, int v, u32 mask) {
    stage_offsets<Tile, DIRECTION>(to, v, mask);
  }

  struct Recomputed {
    const u16 *offsets;
    const In &in;
    i64 start;
    Guard guard;
    INLINE auto operator[](int i) const { return get(in, start + offsets[i], guard); }
  };
  static INLINE Recomputed items(const u16 *staged, const In &in, u32 tile, Guard guard) {
    return {staged, in, Tile::start(tile), guard};
  }
};
