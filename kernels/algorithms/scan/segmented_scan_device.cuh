// The scans with segments, in one pass over memory. Tiles are equal parts of the items and segments
// (kernels/device/segment_tiles.cuh). While a tile's items load, its threads read its segments and
// flag their first items. From there on the work is the same for any sizes of segments.
//
// If there are few tiles, each block searches for its own splits, which saves a launch. Otherwise
// an earlier launch finds them all at once.
#include "algorithms/scan/scan_from_heads.cuh"
#include "device/head_flags.cuh"
#include "device/segment_tiles.cuh"

// A tile has room for the items that aligned_split may add.
INLINE i64 steps_before(i64 tile) { return tile * (Tile::ITEMS - WARP); }

KERNEL(SPLIT_THREADS) split_tiles(ARGUMENTS) {
  if constexpr (!SEARCHES_OWN_SPLITS) {
    let_next_launch_start();
    i64 tile = i64(blockIdx.x) * (SPLIT_THREADS / WARP) + warp_index();
    SegmentSplit split[1];
    find_segment_splits<1>(arguments, {steps_before(tile)}, split);
    if (lane_index() == 0 && tile <= arguments.tiles)
      ((SegmentSplit *)arguments.splits)[tile] = split[0];
  }
}

INLINE void prefetch_later_tile(const Arguments &arguments) {
  i64 tile = blockIdx.x + arguments.prefetch_distance;
  if (SEARCHES_OWN_SPLITS || threadIdx.x > 0 || tile >= arguments.tiles) return;
  const SegmentSplit *splits = (const SegmentSplit *)arguments.splits + tile;
  prefetch(arguments.in, splits->item, count_between(splits[0].item, splits[1].item, Tile::ITEMS));
  prefetch(arguments.segments, splits->segment,
           count_between(splits[0].segment, splits[1].segment, Tile::ITEMS));
}

// The whole block calls this, and gets the splits at its tile's start and end.
INLINE const SegmentSplit *own_splits(const Arguments &arguments) {
  if (!SEARCHES_OWN_SPLITS)
    return await_previous_launch(), (const SegmentSplit *)arguments.splits + blockIdx.x;
  SegmentSplit *splits = static_shared_memory<SegmentSplit[2]>(), split[1];
  if (int side = warp_index(); side < 2) {
    find_segment_splits<1>(arguments, {steps_before(blockIdx.x + side)}, split);
    if (lane_index() == 0) splits[side] = split[0];
  }
  return splits;
}

// The segment after a tile's last end may start in the tile too.
INLINE i64 end_of_segments(const Arguments &arguments, const SegmentSplit *splits) {
  return smaller(splits[1].segment + 1, arguments.segment_count);
}

// Flags the first item of each segment that starts in the tile. Returns true if this thread's
// segments may have a bad offset.
INLINE bool flag_starts(const Arguments &arguments, const SegmentSplit *splits, int size,
                        u8 *flags) {
  using Batch = SegmentBatch<THREADS>;
  SegmentSplit start = splits[0];
  int count = count_between(start.segment, end_of_segments(arguments, splits), Tile::ITEMS + 1);
  bool has_fault = count > Tile::ITEMS;
#pragma unroll 1
  for (int s = threadIdx.x; s < count; s += Batch::SPAN) {
    Batch batch(arguments, start.segment + s, count - s);
#pragma unroll
    for (Segment segment : batch.segments) {
      has_fault |= segment.end < segment.start;
      u64 offset = segment.start - u64(start.item);
      if (offset < u64(size) & segment.start != segment.end) flags[u32(offset)] = 1;
    }
  }
  return has_fault;
}

KERNEL(THREADS, BLOCKS_PER_SM) scan_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  u8 *flags = (u8 *)shared_memory();
  HeadFlags<Own> own_flags = {flags + Tile::warp_striped_offset()};
  own_flags.clear();
  fill_tables(arguments.in, guard);
  const SegmentSplit *splits = own_splits(arguments);
  __syncthreads();

  i64 first = splits[0].item;
  int size = count_between(first, splits[1].item, Tile::ITEMS);
  Own own = Own::between(first + Tile::warp_striped_offset(), first + size);
  auto loaded = load_tile(arguments.in, own, guard);
  prefetch_later_tile(arguments);
  bool has_fault = flag_starts(arguments, splits, size, flags);
  __syncthreads();
  auto items = items_of(loaded);
  scan_from_heads(arguments, own, size, items, own_flags.read());
  if (has_fault)
    check_segments(arguments, splits[0].segment + threadIdx.x, end_of_segments(arguments, splits),
                   THREADS);
  check_outer_offsets(arguments);
}
