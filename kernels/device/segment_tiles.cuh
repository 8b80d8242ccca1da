// Balances work on segments by their items and their number together, so that a tile takes about
// the same time whether it lies within one segment or has thousands of empty ones.
//
// Think of the items and the segments' ends as merged into one path. An item is one step on it, and
// an end is WEIGHT steps. Tiles are equal parts of that path, and a search of the offsets finds
// their splits. With offsets 0, 3, 3, 4, 9 and a weight of 1:
//
//   | x x x end end | x end x x x | x x end |
//  0, 0            3, 2          7, 3      9, 4     items, segments
#pragma once

#include "device/count_between.cuh"
#include "device/warp.cuh"
#include "prelude/segments.cuh"

// How many items, and how many segments' ends, come before a point of the path.
struct alignas(16) SegmentSplit {
  i64 item, segment;
};

// Moves a split back to a multiple of WARP items, so that a tile's accesses are wide and aligned.
// The split stays if that would pass WARP ends or more, which takes empty segments. So a tile may
// have up to WARP - 1 more items than it has steps.
template <class A> INLINE SegmentSplit aligned_split(const A &arguments, SegmentSplit split) {
  i64 aligned = split.item & -WARP, index = split.segment - lane_index();
  u32 passed = __ballot_sync(ALL_LANES, index > 0 && offset_at(arguments, index) > aligned);
  return passed == ALL_LANES ? split : SegmentSplit{aligned, split.segment - __popc(passed)};
}

// The splits after N numbers of steps. The whole warp calls this, and tests WARP offsets at a time.
//
// With bad offsets a later split may have fewer items or segments than an earlier one. But splits
// lie within the input and the offsets, and the tiles between them still cover every segment.
template <int WEIGHT, int N, class A>
INLINE void find_segment_splits(const A &arguments, const i64 (&steps)[N],
                                SegmentSplit (&splits)[N]) {
  constexpr int WARP_BITS = 5;
  i64 count = arguments.segment_count, ends[N] = {};
  auto offset = [&](i64 index) {
    return clamp_offset(arguments, offset_at(arguments, smaller(index, count)));
  };
#pragma unroll 1
  for (int shift = (63 - __clzll(count | 1)) / WARP_BITS * WARP_BITS; shift >= 0;
       shift -= WARP_BITS) {
    bool is_before[N];
#pragma unroll
    for (int n = 0; n < N; n++) {
      i64 index = ends[n] + (i64(lane_index() + 1) << shift);
      is_before[n] = index <= count & offset(index) + WEIGHT * index <= steps[n];
    }
#pragma unroll
    for (int n = 0; n < N; n++)
      ends[n] += i64(__popc(__ballot_sync(ALL_LANES, is_before[n]))) << shift;
  }
#pragma unroll
  for (int n = 0; n < N; n++) {
    i64 item = smaller(larger<i64>(steps[n] - WEIGHT * ends[n], 0), offset(ends[n] + 1));
    splits[n] = aligned_split(arguments, {item, ends[n]});
    if (steps[n] >= arguments.length + WEIGHT * count) splits[n] = {arguments.length, count};
  }
}

// The segments that one thread loads at once, so that it waits for memory once for all of them.
// They are STRIDE apart, from number `first` on. Those that are not among the next `left` read as
// empty.
template <int STRIDE> struct SegmentBatch {
  static constexpr int SIZE = 4, SPAN = SIZE * STRIDE;
  Segment segments[SIZE] = {};
  int left;

  template <class A> INLINE SegmentBatch(const A &arguments, i64 first, int left_) : left(left_) {
#pragma unroll
    for (int b = 0; b < SIZE; b++)
      if (has(b)) segments[b] = unchecked_segment(arguments, first + b * STRIDE);
  }
  INLINE bool has(int b) const { return b * STRIDE < left; }
};

// Offsets that never fall lie within the input if the first and the last are right. So a kernel
// only notes whether any of a tile's fall. If so, or if the tile has more segments than steps, some
// threads call this to find and report the fault.
template <class A>
OUTLINED void check_segments(const A &arguments, i64 first, i64 end, i64 stride) {
#pragma unroll 1
  for (i64 number = first; number < end; number += stride) checked_segment(arguments, number);
}

// Checks that the offsets start at 0 and end at the input's length. Every thread of a kernel calls
// this, and the first block's last two do the work.
template <class A> INLINE void check_outer_offsets(const A &arguments) {
  i64 count = arguments.segment_count;
  int side = threadIdx.x - (blockDim.x - 2);
  if (blockIdx.x == 0 && side >= 0 && count > 0) checked_segment(arguments, side * (count - 1));
}
