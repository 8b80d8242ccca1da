// One pass over the long segments. The input is divided into windows, a whole number of which make
// `tile_items`. A tile of the pass is a long segment's part of a window. Only the two segments at
// the nearest cuts can have one, so blocks pass quickly over the windows that have none.
#pragma once

#include "algorithms/segmented_sort/cuts.cuh"

static_assert(WAYS == 4);

struct Window {
  const Arguments &arguments;
  u32 number;

  INLINE u32 tile() const { return number / WINDOWS_PER_TILE; }
  INLINE i64 start() const { return number * arguments.window_items; }
  INLINE i64 end() const { return start() + arguments.window_items; }

  // The splits of the window's start, in the group of runs that it lies within.
  INLINE i64 *splits() const { return arguments.splits + i64(number) * WAYS; }

  // The group that has a segment's part of this window.
  INLINE SegmentRuns runs(const Cut &cut, int pass) const {
    i64 earlier_tiles = larger(int(tile()) - cut.first_tile, 0) & i64(-WAYS << 2 * pass);
    i64 origin = (cut.first_tile + earlier_tiles) * arguments.tile_items;
    i64 run_length = arguments.tile_items << 2 * pass;
    return {arguments,
            earlier_tiles ? origin : cut.start,
            smaller(origin + WAYS * run_length, cut.end),
            cut.passes - pass - 1,
            origin,
            run_length};
  }
};

// Finds the splits of each window's start, each by a group of lanes. The whole grid calls this.
INLINE void split_windows(const Arguments &arguments, int pass) {
  LaneGroup lanes = {int(arguments.lanes)};
  for (u32 number = tile_to_split(arguments); __any_sync(ALL_LANES, number < arguments.windows);
       number += gridDim.x * THREADS / lanes.lanes) {
    Window window = {arguments, smaller<u32>(number, arguments.windows - 1)};
    const Cut *cuts = cuts_of(arguments) + window.tile();
    Cut cut = cuts[window.start() >= cuts[0].end];
    bool is_merged = number < arguments.windows && pass < cut.passes && cut.start < window.start();
    SegmentRuns runs = window.runs(cut, pass);
    split_runs(group_of(runs), is_merged ? window.start() - runs.start : 0, lanes,
               [&](int run, i64 taken) {
                 if (is_merged) window.splits()[run] = taken;
               });
  }
}

INLINE void merge_window(Window window, const Cut &cut, int pass) {
  SegmentRuns runs = window.runs(cut, pass);
  i64 start = larger(window.start(), runs.start), end = smaller(window.end(), runs.end);
  MergeTile tile = {start - runs.start, int(end - start)};
  if (int run = threadIdx.x; run < WAYS)
    note_splits(group_of(runs), tile, run, start == runs.start ? 0 : window.splits()[run],
                end == runs.end ? runs.length(run) : window.splits()[WAYS + run]);
  __syncthreads();
  merge_noted_tile(group_of(runs), tile);
}

// The whole grid calls this.
INLINE void merge_windows(const Arguments &arguments, int pass) {
  for (Window window = {arguments, blockIdx.x}; window.number < arguments.windows;
       window.number += gridDim.x) {
    const Cut *cuts = cuts_of(arguments) + window.tile();
    int sides = cuts[0].segment == cuts[1].segment ? 1 : 2;
#pragma unroll 1
    for (int side = 0; side < sides; side++) {
      const Cut &cut = cuts[side];
      if (pass < cut.passes && cut.start < window.end() && cut.end > window.start())
        merge_window(window, cut, pass);
    }
  }
}
