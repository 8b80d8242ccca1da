// A stable merge sort of each segment, in three launches:
//
//   find_cuts   Checks the offsets, and cuts the input into tiles of about equal size (cuts.cuh).
//   sort_tiles  Sorts each tile in shared memory, which is all that short segments need.
//   merge_long  Merges the pieces of the long segments, with all its passes in one launch.
//
// It is fast because the work is shared out by items, not by segments, and each segment gets only
// the rounds and passes that its own length needs. The host never learns those lengths.
#include "algorithms/segmented_sort/passes.cuh"
#include "algorithms/segmented_sort/tile_sort.cuh"
#include "device/grid_barrier.cuh"

// The first blocks find the cuts, and the rest check the offsets. Offsets from a function that has
// looped endlessly are bad too, since they may differ from one read to the next.
KERNEL(CUT_THREADS) find_cuts(ARGUMENTS) {
  let_next_launch_start();
  i64 thread = i64(blockIdx.x) * CUT_THREADS + threadIdx.x;
  i64 checker = thread - arguments.cutters;
  u64 passes = 0;
  if (thread <= arguments.tiles) {
    Cut cut = find_cut(arguments, thread);
    cuts_of(arguments)[thread] = cut, passes = cut.passes;
  } else if (checker >= 0) {
    i64 checkers = i64(gridDim.x) * CUT_THREADS - arguments.cutters;
    for (i64 base = checker; base < arguments.segment_count; base += CHECKED_AT_ONCE * checkers) {
      auto number = [&](int k) {
        return smaller(base + k * checkers, arguments.segment_count - 1);
      };
      Segment segments[CHECKED_AT_ONCE];
#pragma unroll
      for (int k = 0; k < CHECKED_AT_ONCE; k++)
        segments[k] = unchecked_segment(arguments, number(k));
#pragma unroll
      for (int k = 0; k < CHECKED_AT_ONCE; k++)
        if (!check_segment(arguments, number(k), segments[k])) passes = BAD_OFFSETS;
    }
  }
  if (load_relaxed(&arguments.faults->endless_call) == u64(arguments.call)) passes = BAD_OFFSETS;
  passes = warp_maximum(passes);
  if (lane_index() == 0 && passes) atomicMax(arguments.max_passes, passes);
}

KERNEL(SORT_THREADS, SORT_BLOCKS_PER_SM) sort_tiles(ARGUMENTS) {
  await_previous_launch();
  TileSort tile(arguments);
  if (*arguments.max_passes != BAD_OFFSETS) tile.run();
}

// `max_passes` must be left at zero, once every block has read it.
KERNEL(THREADS, BLOCKS_PER_SM) merge_long(ARGUMENTS) {
  GridBarrier barrier = begin_grid_barrier(arguments);
  u64 max_passes = *arguments.max_passes;
  if (max_passes == 0) return;
  int passes = max_passes == BAD_OFFSETS ? 0 : int(max_passes);
  for (int pass = 0; pass < larger(passes, 1); pass++) {
    if (pass > 0) barrier.sync();
    if (pass < passes) split_windows(arguments, pass);
    barrier.sync();
    if (pass < passes) merge_windows(arguments, pass);
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) *arguments.max_passes = 0;
}
