// The long ranges of a batched copy. The first launch cuts them into slices, and puts those on a
// queue. In the second launch each block copies whole slices, so the blocks get equal work however
// uneven the ranges are.
#pragma once

#include "algorithms/batched/batched_layout.h"
#include "algorithms/batched/transfer.cuh"
#include "device/warp.cuh"

// How a range is cut into slices of 2^shift units. Slices meet where the destination's address is a
// multiple of their size. A huge range gets larger slices, since a single warp must queue them all.
struct Slicing {
  int shift, count;

  // How many units the range's destination starts past a slice boundary.
  INLINE i64 lead(Range<i64> range) const {
    return u64(range.to) / sizeof(Unit) & ((1ll << shift) - 1);
  }
  static INLINE Slicing of(Range<i64> range) {
    Slicing slicing = {larger(int(SLICE_SHIFT), 64 - __clzll((range.units - 1) / MAX_SLICES))};
    slicing.count = int((slicing.lead(range) + range.units - 1) >> slicing.shift) + 1;
    return slicing;
  }
  INLINE QueuedSlice slice(Range<i64> range, i64 index) const {
    i64 start = (index << shift) - lead(range), offset = larger<i64>(start, 0);
    return {range.from, range.to, smaller(start + (1ll << shift), range.units) - offset, offset};
  }
};

// Copies the part of a range that does not fit in the queue. That happens only if destinations
// overlap, or are not memory.
INLINE void copy_unqueued(const Arguments &arguments, Range<i64> range, i64 offset) {
#pragma unroll 1
  for (i64 unit = offset + lane_index(); unit < range.units; unit += WARP)
    store_transfer(arguments, advanced(range.to, unit),
                   load_transfer<1>(arguments, range.from, unit));
}

// Puts one range's slices in the queue from index `first` on. The whole warp calls this.
INLINE void enqueue(const Arguments &arguments, Range<i64> range, i64 first) {
  Slicing slicing = Slicing::of(range);
  int fitting = int(smaller<i64>(slicing.count, larger<i64>(arguments.queue_capacity - first, 0)));
#pragma unroll 1
  for (int index = lane_index(); index < fitting; index += WARP)
    ((QueuedSlice *)arguments.queue)[first + index] = slicing.slice(range, index);
  if (fitting < slicing.count)
    copy_unqueued(arguments, range, slicing.slice(range, fitting).offset);
}

// The whole warp calls this. One atomic reserves queue entries for all of its lanes' long ranges.
INLINE void enqueue_long_ranges(const Arguments &arguments, Range<i64> own, bool is_long) {
  u32 lanes = __ballot_sync(ALL_LANES, is_long);
  if (!lanes) return;
  int count = is_long ? Slicing::of(own).count : 0, inclusive = warp_inclusive_sum(count);
  i64 first = lane_index() == WARP - 1 ? atomicAdd(arguments.queue_length, u64(inclusive)) : 0;
  first = from_lane(first, WARP - 1) + inclusive - count;
  for (; lanes; lanes &= lanes - 1)
    enqueue(arguments, from_lane(own, __ffs(lanes) - 1), from_lane(first, __ffs(lanes) - 1));
}

// The whole block calls this. The load of a thread's edge unit is in flight with its first vectors.
INLINE void copy_slice(const Arguments &arguments, QueuedSlice slice) {
  static_assert(4 * SECTOR_UNITS <= THREADS);
  constexpr int IN_FLIGHT = max_in_flight(4);
  Range<i64> range = {slice.from, slice.to, slice.units};
  i64 skipped = slice.offset * i64(sizeof(Unit));
  Split<i64> split =
      split_range(arguments, Range<i64>{range.from + skipped, range.to + skipped, range.units});
  int thread = threadIdx.x, vectors = int(split.vectors);
  i64 edge = slice.offset + thread + (thread < split.head ? 0 : split.vectors * VECTOR_UNITS);
  Transfer<1> unit = {};
  if (thread < split.edges) unit = load_transfer<1>(arguments, range.from, edge);
#pragma unroll 1
  for (int first = thread; first < vectors; first += IN_FLIGHT * THREADS)
    move_transfers<VECTOR_UNITS, IN_FLIGHT>(arguments, [&](int u) {
      int wanted = first + u * THREADS;
      i64 offset = slice.offset + split.head + i64(smaller(wanted, vectors - 1)) * VECTOR_UNITS;
      return TransferPlace{range.from, range.to, offset, wanted < vectors};
    });
  if (thread < split.edges) store_transfer(arguments, advanced(range.to, edge), unit);
}

// The queue has at least as many entries as the grid has blocks. So a block can load its first
// entry together with the queue's length, before it knows whether that entry is filled.
KERNEL(THREADS, LONG_BLOCKS_PER_SM) copy_long_ranges(ARGUMENTS) {
  await_previous_launch();
  const QueuedSlice *queue = (const QueuedSlice *)arguments.queue;
  QueuedSlice slice = queue[blockIdx.x];
  i64 length = smaller<i64>(*arguments.queue_length, arguments.queue_capacity);
  for (i64 at = blockIdx.x; at < length; at += gridDim.x) {
    copy_slice(arguments, slice);
    if (at + gridDim.x < length) slice = queue[at + gridDim.x];
  }
}
