// A scan of a warp-striped tile with any associative `join`, which need not be commutative.
//
// Padding comes after all real items. So if `join` cannot fault it is applied to padding too, and
// those results are never used.
#pragma once

#include "device/tiling.cuh"
#include "prelude/partial.cuh"

template <class Tile, class Total, class Join> struct BlockScan {
  using Own = typename Tile::WarpStriped;

  struct Shared {
    Total warp_totals[Tile::WARPS];
    Partial<Total> before_warp[Tile::WARPS];
  };

  Shared &shared;
  Join join;
  Own own;

  template <class Items> INLINE Total reduce_vector(const Items &items, int v) const {
    Total total = convert<Total>(items.operand(v, 0));
#pragma unroll
    for (int k = 1; k < Tile::VECTOR_ITEMS; k++)
      if (may_call(join, own, v, k)) total = join(total, convert<Total>(items.operand(v, k)));
    return total;
  }

  // Sets before[v] to the total of the warp's items that precede vector v, except for the warp's
  // very first vector, which has none. Returns the warp's total, which is right only if the warp
  // has no padding.
  template <class Items>
  INLINE Total scan_in_warp(const Items &items, Total (&before)[Tile::VECTORS]) const {
    Total carried{};
    FOR_EACH_VECTOR(v, Tile) {
      bool is_valid = may_call(join, own, v, 0);
      Total inclusive = warp_inclusive_scan(reduce_vector(items, v), is_valid, join);
      if (v > 0 && is_valid) inclusive = join(carried, inclusive);
      // The shuffle wraps, so lane 0 gets the last lane's total. The next vector starts from it.
      Total below = from_lane(inclusive, lane_index() - 1);
      before[v] = lane_index() == 0 ? carried : below;
      carried = from_lane(below, 0);
    }
    return carried;
  }

  // Scans the warps' totals into `before_warp`. Only the first warp calls this.
  template <class Prefix> INLINE void scan_warp_totals(int tile_size, Prefix prefix) const {
    int lane = lane_index(), whole_warps = tile_size / Tile::WARP_ITEMS;
    Total inclusive =
        warp_inclusive_scan(shared.warp_totals[lane % Tile::WARPS], lane < whole_warps, join);
    Partial<Total> before_tile = from_lane(prefix(from_lane(inclusive, Tile::WARPS - 1)), 0);
    Partial<Total> within = {from_lane(inclusive, lane - 1), lane > 0 && lane <= whole_warps};
    if (lane < Tile::WARPS) shared.before_warp[lane] = join_partials(join, before_tile, within);
  }

  // The whole block calls this. The first warp calls `prefix(total of the tile)`, which must give
  // lane 0 the total of all that precedes the tile. Then each thread calls `use(v, before)` for
  // each of its vectors, where `before` is the total of all that precedes the vector. Both are
  // Partials.
  template <class Items, class Prefix, class Use>
  INLINE void scan(Items &items, int tile_size, Prefix prefix, Use use) const {
    Total before[Tile::VECTORS];
    Total warp_total = scan_in_warp(items, before);
    if (lane_index() == 0) shared.warp_totals[warp_index()] = warp_total;
    __syncthreads();
    if (warp_index() == 0) scan_warp_totals(tile_size, prefix);
    __syncthreads();

    Partial<Total> before_warp = shared.before_warp[warp_index()];
    FOR_EACH_VECTOR(v, Tile) {
      items.vectors[v].stay_packed();
      Partial<Total> within = {before[v], (v > 0 || lane_index() > 0) && may_call(join, own, v, 0)};
      use(v, join_partials(join, before_warp, within));
    }
  }

  // Writes the scan of vector v, given the Partial that `use` got.
  template <bool IS_EXCLUSIVE, class Out, class Items>
  INLINE void put_vector(const Out &out, const Items &items, int v, Partial<Total> running,
                         Guard guard) const {
    using OneVector = ThreadTile<Tile::VECTOR_ITEMS, 1, 0>;
    ThreadItemsOf<Out, OneVector> results = {};
#pragma unroll
    for (int k = 0; k < Tile::VECTOR_ITEMS; k++) {
      Total before = running.total;
      if (may_call(join, own, v, k))
        running = join_partials(join, running, {convert<Total>(items.operand(v, k)), true});
      results.set(0, k, convert<typename Out::Item>(IS_EXCLUSIVE ? before : running.total));
    }
    put_tile(out, own.only(v), results, guard);
  }
};
