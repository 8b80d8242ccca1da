// A reduction of every segment, in one launch. Just enough warps to fill the GPU each take an equal
// part of the items and segments (kernels/device/segment_tiles.cuh), and walk through it in tiles.
//
// In a tile where segments end, the warp scans the items and stages the running totals. Each lane
// then takes a segment, and finds its total at its last item. Any other tile is only reduced.
// Segments that cross from one warp's part to the next are joined at the end (spill.cuh).
//
// It is fast because no warp waits for another until then, every access is coalesced whatever the
// segments' sizes, and each warp searches the offsets only once. The order of the joins depends
// only on the offsets and the device, so sums of floats are the same in every run.
//
// The program defines `Fold`, which joins two Totals, or two Subtotals, in order. It has:
//   in_any_order()                 If IS_COMMUTATIVE, a join for totals whose items interleave.
//   subtotal(item, offset)         The total of one item, which is `offset` items into its tile.
//   widen(subtotal, first)         The same total as a Total. The tile starts at `first`.
//   store(number, segment, total)  Writes a segment's result from a Partial.
#pragma once

#include "algorithms/segmented_reduce/spill.cuh"
#include "device/head_flags.cuh"
#include "device/segment_tiles.cuh"

using Tile = Tiling<WARP, VECTOR_ITEMS, VECTORS>;
using Own = Tile::WarpStriped;
using Items = ThreadItemsOf<In, Own>;
using Subtotal = Fold::Subtotal;

using Totals = Vector<Subtotal, VECTOR_ITEMS, false>;
using Batch = SegmentBatch<WARP>;

struct WarpShared {
  alignas(16) u8 flags[Tile::ITEMS];
  alignas(16) Subtotal totals[Tile::ITEMS];
};
static_assert(sizeof(WarpShared) * WARPS == SHARED_BYTES);

// One warp's walk through its part.
struct Walk {
  const Arguments &arguments;
  Fold fold;
  WarpShared &shared;
  SegmentSplit at; // The start of the tile.
  int items_left, segments_left;
  Partial<Fold::Total> carry = {}; // For lane 0: the total of the items since the last end.
  bool has_end = false, falls = false;

  INLINE int own_offset() const { return lane_index() * VECTOR_ITEMS; }
  INLINE HeadFlags<Own> own_flags() const { return {shared.flags + own_offset()}; }
  INLINE int tile_size() const { return smaller<int>(items_left, Tile::ITEMS); }
  INLINE bool is_last_tile() const { return items_left <= Tile::ITEMS; }

  INLINE auto subtotals(const Items &items) const {
    return [&](int v, int k) {
      return fold.subtotal(items.operand(v, k), own_offset() + v * Own::STRIDE + k);
    };
  }

  // For a whole tile within one segment.
  INLINE void reduce_tile(const Items &items) {
    auto item = subtotals(items);
    Subtotal total = item(0, 0);
    FOR_EACH_ITEM(v, k, Own) if (v + k > 0) total = fold(total, item(v, k));
    total = warp_reduce(total, WARP, fold.in_any_order());
    carry = join_partials(fold, carry, {fold.widen(total, at.item), true});
  }

  // Flags the item after each segment that ends in the tile, and returns how many do. The last tile
  // takes all that are left, so that bad offsets are noticed.
  INLINE int flag_ends() {
    i64 tile_end = is_last_tile() ? highest<i64> : at.item + Tile::ITEMS;
#pragma unroll 1
    for (int first = 0;; first += Batch::SPAN) {
      Batch batch(arguments, at.segment + first + lane_index(),
                  segments_left - first - lane_index());
#pragma unroll
      for (int b = 0; b < Batch::SIZE; b++) {
        Segment segment = batch.segments[b];
        falls |= segment.end < segment.start;
        bool ends_here = batch.has(b) & segment.end <= tile_end;
        u32 offset = u32(segment.end) - u32(at.item);
        if (ends_here & offset < tile_size() & segment.end != segment.start)
          shared.flags[offset] = 1;
        u32 ends = __ballot_sync(ALL_LANES, ends_here);
        if (ends != ALL_LANES) return first + b * WARP + __popc(ends);
      }
    }
  }

  // The total of those of a segment's items that are in the tile, in which it ends.
  INLINE Partial<Fold::Total> total_in_tile(Segment segment) const {
    u32 last = u32(segment.end) - u32(at.item) - 1;
    if (last >= tile_size() | segment.end == segment.start) return {};
    return {fold.widen(shared.totals[last], at.item), true};
  }

  // Writes the results of the next `count` segments. The first may have begun in an earlier tile,
  // or in another warp's part.
  INLINE void store_totals(int count) const {
#pragma unroll 1
    for (int s = lane_index(); s < count; s += Batch::SPAN) {
      Batch batch(arguments, at.segment + s, count - s);
#pragma unroll
      for (int b = 0; b < Batch::SIZE; b++) {
        if (!batch.has(b)) break;
        Partial<Fold::Total> total = total_in_tile(batch.segments[b]);
        bool is_first = b == 0 && s == 0;
        if (is_first) total = join_partials(fold, carry, total);
        if (is_first && !has_end)
          own_spill().first = total;
        else
          fold.store(at.segment + s + b * WARP, batch.segments[b], total);
      }
    }
  }

  // Padding comes after the items whose totals are used. So it is scanned too, unless that can
  // fault.
  INLINE void stage_totals(const Items &items, Own own) const {
    auto warp =
        warp_segmented_scan<!Fold::CAN_FAULT>(own, own_flags().read(), fold, subtotals(items));
    own_flags().clear();
    warp.scan();
    FOR_EACH_VECTOR(v, Own) {
      Totals totals;
      warp.for_each(v, {}, [&](int k, Subtotal, Subtotal total) { totals.set(k, total); });
      ((Chunks<Totals> *)shared.totals)[v * WARP + lane_index()] = bit_cast<Chunks<Totals>>(totals);
    }
  }

  INLINE void scan_tile(const Items &items, Own own) {
    int count = flag_ends();
    __syncwarp();
    stage_totals(items, own);
    __syncwarp();
    store_totals(count);
    at.segment += count, segments_left -= count, has_end |= count > 0;
    Segment rest = {count > 0 ? offset_at(arguments, at.segment) : at.item, at.item + tile_size()};
    if (count > 0) carry.exists = false;
    if (lane_index() == 0) carry = join_partials(fold, carry, total_in_tile(rest));
    __syncwarp();
  }

  // How many items come before the next end.
  INLINE int items_to_next_end() const {
    return segments_left > 0
               ? count_between(at.item, offset_at(arguments, at.segment + 1), items_left)
               : items_left;
  }

  INLINE void run() {
    own_flags().clear();
    __syncwarp();
    for (int to_end = items_to_next_end();;
         at.item += Tile::ITEMS, items_left -= Tile::ITEMS, to_end -= Tile::ITEMS) {
      Own own = {at.item + own_offset(), clamp_count(items_left - own_offset(), Own::SPAN)};
      Items items = get_tile(arguments.in, own, guard_for(arguments));
      if (Fold::IS_COMMUTATIVE && to_end > Tile::ITEMS) {
        reduce_tile(items);
        continue;
      }
      scan_tile(items, own);
      if (is_last_tile()) return;
      to_end = items_to_next_end();
    }
  }
};

// Leaves the warp's spill in own_spill().
INLINE void reduce_own_part(const Arguments &arguments, Fold fold) {
  int steps = int(arguments.warp_steps);
  i64 first_step = (i64(blockIdx.x) * WARPS + uniform(warp_index())) * steps;
  SegmentSplit splits[2];
  find_segment_splits<SEGMENT_WEIGHT>(arguments, {first_step, first_step + steps}, splits);
  SegmentSplit start = uniform(splits[0]), end = uniform(splits[1]);
  int max = steps + 2 * WARP;
  Walk walk = {arguments,
               fold,
               ((WarpShared *)shared_memory())[warp_index()],
               start,
               count_between(start.item, end.item, max),
               count_between(start.segment, end.segment, max)};
  if (lane_index() == 0) own_spill() = {{}, {}, false, start.segment};
  if (walk.segments_left == max)
    check_segments(arguments, start.segment + lane_index(), end.segment, WARP);
  walk.run();
  if (lane_index() == 0) own_spill().last = walk.carry, own_spill().has_end = walk.has_end;
  __syncwarp();
  if (__any_sync(ALL_LANES, walk.falls))
    check_segments(arguments, own_spill().number + lane_index(), walk.at.segment, WARP);
}

KERNEL(THREADS, BLOCKS_PER_SM) reduce_segments(ARGUMENTS) {
  Fold fold = {arguments};
  fill_tables(arguments.in, guard_for(arguments));
  reduce_own_part(arguments, fold);
  __syncthreads();
  if (warp_index() == 0) finish_first_segment(fold, join_spills_of_warps(fold));
  check_outer_offsets(arguments);
}
