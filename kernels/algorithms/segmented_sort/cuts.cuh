// Where the segmented sort cuts its input into tiles.
//
// A cut lies at a multiple of `tile_items`, or up to `slack` items before that if a segment starts
// there. So short segments are never cut. A segment that is cut is long, and each tile sorts one
// piece of it. Passes then merge its pieces, four runs at a time.
//
//   segments   |a a|b b b|c c c c c c c c c c c c c c c|d d d|
//   multiples  ^           ^           ^           ^
//   tiles      |a a b b b|c c c c c c c|c c c c c c|c c d d d|
#pragma once

#include "algorithms/merge_sort/group.cuh"
#include "algorithms/order/find_segment.cuh"
#include "algorithms/segmented_sort/segmented_sort_layout.h"

// `*arguments.max_passes` is the most passes that a segment needs, or BAD_OFFSETS.
constexpr u64 BAD_OFFSETS = ~0ull;

INLINE Cut *cuts_of(const Arguments &arguments) { return (Cut *)arguments.cuts; }

INLINE i64 multiple_at(const Arguments &arguments, i64 number) {
  return smaller(number * arguments.tile_items, arguments.length);
}

// Where a cut lies in the input.
INLINE i64 position_of(const Arguments &arguments, const Cut &cut, i64 number) {
  i64 multiple = multiple_at(arguments, number);
  return multiple - cut.start <= arguments.slack ? cut.start : multiple;
}

// Finds the segment that holds a multiple of `tile_items`. With bad offsets the result is
// meaningless, and is never used.
INLINE Cut find_cut(const Arguments &arguments, i64 number) {
  i64 multiple = multiple_at(arguments, number);
  if (multiple == arguments.length) return {arguments.segment_count - 1, multiple, multiple};
  i64 found = segment_at(arguments, multiple);
  i64 start = clamp_offset(arguments, offset_at(arguments, found));
  i64 end = clamp_offset(arguments, offset_at(arguments, found + 1));
  int first_tile = int((start + arguments.slack) / arguments.tile_items);
  int later_tiles = int((end - 1) / arguments.tile_items) - first_tile;
  return {found, start, end, first_tile, (33 - __clz(later_tiles)) / 2};
}

// A pass's sources and destinations, as Group takes them.
struct PassPlaces {
  Key *keys_from, *keys_to;
  Value *values_from, *values_to;
};

// Each segment starts in the place from which its own last pass ends in the output.
INLINE PassPlaces places_with(const Arguments &arguments, int passes_left) {
  bool is_odd = passes_left % 2;
  auto to = [&](auto *even, auto *odd) { return is_odd ? odd : passes_left ? even : nullptr; };
  return {is_odd ? arguments.even_keys : arguments.odd_keys,
          to(arguments.even_keys, arguments.odd_keys),
          is_odd ? arguments.even_values : arguments.odd_values,
          to(arguments.even_values, arguments.odd_values)};
}

// Up to WAYS runs of one segment, from `start` to `end`. Each has `run_length` items from `origin`
// on, except that the segment's first run starts with the segment.
struct SegmentRuns {
  const Arguments &arguments;
  i64 start, end;
  int passes_left;
  i64 origin, run_length;

  INLINE i64 position(int run, i64 i) const {
    return (run == 0 ? start : smaller(origin + run * run_length, end)) + i;
  }
  INLINE i64 length(int run) const { return position(run + 1, 0) - position(run, 0); }
  INLINE PassPlaces places() const { return places_with(arguments, passes_left); }
};

INLINE Group<SegmentRuns> group_of(const SegmentRuns &runs) {
  return {runs.arguments, guard_for(runs.arguments), runs};
}
