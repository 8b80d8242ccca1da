// A scan of a warp-striped tile that starts again at each head. `join` is associative, and need not
// be commutative. It never sees items of two segments, and padding adds nothing to any total.
//
// Only totals pass between lanes. One vote tells each lane how far back its segment reaches.
#pragma once

#include "device/tiling.cuh"
#include "prelude/partial.cuh"

// Which of a thread's items are heads. Padding never is.
template <class Own> struct HeadMask {
  static_assert(Own::VECTORS * Own::VECTOR_ITEMS <= 32);
  u32 bits;

  // From a mask for each vector.
  static INLINE HeadMask of(const u32 (&masks)[Own::VECTORS]) {
    HeadMask heads = {};
    FOR_EACH_VECTOR(v, Own) heads.add(v, 0, masks[v]);
    return heads;
  }
  INLINE bool at(int v, int k) const { return bits >> (v * Own::VECTOR_ITEMS + k) & 1; }
  INLINE bool any_in(int v) const {
    return bits & ((1u << Own::VECTOR_ITEMS) - 1) << v * Own::VECTOR_ITEMS;
  }
  INLINE void add(int v, int k, u32 mask) { bits |= mask << (v * Own::VECTOR_ITEMS + k); }
};

// The total of a span's items from its last head on, or of all of them if it has no head.
template <class Total> struct Tail {
  Total total;
  bool has_head;
};

// `item(v, k)` gives a thread's items as totals. SCANS_PADDING saves the tests for padding, but the
// warp's tail then includes it.
template <bool SCANS_PADDING, class Own, class Total, class Join, class Item>
struct WarpSegmentedScan {
  Own own;
  HeadMask<Own> heads;
  Join join;
  Item item;
  Total before[Own::VECTORS] = {}; // The tail of the warp's items that precede each vector.
  u32 open_vectors = 0;            // Bit v is set if those items have no head.

  INLINE bool has(int v, int k) const { return SCANS_PADDING || own.has(v, k); }

  INLINE Total tail_of_vector(int v) const {
    Total total = item(v, 0);
#pragma unroll
    for (int k = 1; k < Own::VECTOR_ITEMS; k++)
      if (has(v, k)) total = heads.at(v, k) ? item(v, k) : join(total, item(v, k));
    return total;
  }

  // The whole warp calls this first. It returns the tail of the warp's items, if there are any.
  INLINE Tail<Total> scan() {
    Tail<Total> carried = {};
    FOR_EACH_VECTOR(v, Own) {
      u32 busy_lanes = SCANS_PADDING ? ALL_LANES : __ballot_sync(ALL_LANES, has(v, 0));
      if (!busy_lanes) break;
      Total total = tail_of_vector(v);
      u32 head_lanes = __ballot_sync(ALL_LANES, heads.any_in(v));
      u32 heads_so_far = head_lanes << (WARP - 1 - lane_index());
      int reach = has(v, 0) ? smaller<int>(__clz(heads_so_far), lane_index()) : 0;
#pragma unroll
      for (int distance = 1; distance < WARP; distance *= 2) {
        Total below = from_below(total, distance);
        if (distance <= reach) total = join(below, total);
      }
      if (v > 0 && !heads_so_far && has(v, 0)) total = join(carried.total, total);
      Total below = from_below(total, 1);
      before[v] = lane_index() == 0 ? carried.total : below;
      if (!carried.has_head && !(heads_so_far << 1)) open_vectors |= 1u << v;
      carried = {from_lane(total, __popc(busy_lanes) - 1), carried.has_head || head_lanes};
    }
    return carried;
  }

  // Calls `use(k, previous, total)` for each item of vector v, padding included. `total` is the
  // item's inclusive scan, and `previous` is that of the item before it. `before_warp` is the tail
  // of all that precedes the warp.
  template <class Use> INLINE void for_each(int v, Partial<Total> before_warp, Use use) const {
    Partial<Total> running = {before[v], v > 0 || lane_index() > 0};
    if (open_vectors >> v & 1 && has(v, 0)) running = join_partials(join, before_warp, running);
#pragma unroll
    for (int k = 0; k < Own::VECTOR_ITEMS; k++) {
      Total previous = running.total;
      bool restarts = heads.at(v, k) || !running.exists;
      if (may_call(join, own, v, k))
        running = {restarts ? item(v, k) : join(previous, item(v, k)), true};
      use(k, previous, running.total);
    }
  }
};

template <bool SCANS_PADDING = false, class Own, class Join, class Item>
INLINE auto warp_segmented_scan(Own own, HeadMask<Own> heads, Join join, Item item) {
  return WarpSegmentedScan<SCANS_PADDING, Own, decltype(item(0, 0)), Join, Item>{own, heads, join,
                                                                                 item};
}

template <class Total> struct TileTails {
  Tail<Total> before_warp; // Of the tile's earlier warps.
  bool follows_items;      // Whether this warp has items, and there are such warps.
  Tail<Total> whole;

  // The tail of all that precedes this warp, from that of all that precedes the tile.
  template <class Join> INLINE Partial<Total> after(Partial<Total> before_tile, Join join) const {
    if (!follows_items) return before_tile;
    before_tile.exists &= !before_warp.has_head;
    return join_partials(join, before_tile, {before_warp.total, true});
  }
};

// Joins the tails of a tile's warps. The whole block calls this.
template <class Tile, class Total, class Join>
INLINE TileTails<Total> join_warp_tails(Tail<Total> own, int tile_size, Join join) {
  Tail<Total> *tails = static_shared_memory<Tail<Total>[Tile::WARPS]>();
  if (lane_index() == 0) tails[warp_index()] = own;
  __syncthreads();
  int lane = lane_index(), busy_warps = (tile_size + Tile::WARP_ITEMS - 1) / Tile::WARP_ITEMS;
  Tail<Total> tail = tails[lane % Tile::WARPS];
#pragma unroll
  for (int distance = 1; distance < Tile::WARPS; distance *= 2) {
    Tail<Total> below = from_below(tail, distance);
    if (lane >= distance && lane < busy_warps && !tail.has_head)
      tail = {join(below.total, tail.total), below.has_head};
  }
  return {from_lane(tail, warp_index() - 1), warp_index() > 0 && warp_index() < busy_warps,
          from_lane(tail, busy_warps - 1)};
}
