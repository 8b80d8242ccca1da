// The long ranges of a batched copy are cut into slices, which wait on a queue for a second launch.
// There each block takes a slice, so the whole grid shares the work however uneven the ranges are.
#pragma once

#include "algorithms/batched/piece.cuh"
#include "device/warp.cuh"

// The units of a range from `offset` on. `stretch` has the cursors of the whole range.
struct alignas(16) Queued {
  Stretch<i64> stretch;
  i64 offset;
};
static_assert(sizeof(Queued) == QUEUED_BYTES);

// Slices meet where the destination's address is a multiple of their size, 2^shift units. That
// grows with a huge range, since one warp queues them all.
struct Slicing {
  int shift, count;

  INLINE i64 lead(Stretch<i64> range) const {
    return u64(range.to) / sizeof(Unit) & ((1ll << shift) - 1);
  }
  static INLINE Slicing of(Stretch<i64> range) {
    Slicing slicing = {larger(int(SLICE_SHIFT), 64 - __clzll((range.units - 1) / MAX_SLICES))};
    slicing.count = int((slicing.lead(range) + range.units - 1) >> slicing.shift) + 1;
    return slicing;
  }
  INLINE Queued slice(Stretch<i64> range, i64 index) const {
    i64 start = (index << shift) - lead(range), offset = larger<i64>(start, 0);
    return {{range.from, range.to, smaller(start + (1ll << shift), range.units) - offset}, offset};
  }
};

// The queue is only full if destinations overlap, or store nothing.
INLINE void copy_unqueued(const Arguments &arguments, Stretch<i64> range, i64 offset) {
#pragma unroll 1
  for (i64 unit = offset + lane_index(); unit < range.units; unit += WARP)
    store_parcel(arguments, advanced(range.to, unit), load_parcel<1>(arguments, range.from, unit));
}

// The whole warp calls this, for one range, whose slices have the places from `first` on.
INLINE void enqueue(const Arguments &arguments, Stretch<i64> range, i64 first) {
  Slicing slicing = Slicing::of(range);
  int fitting = int(smaller<i64>(slicing.count, larger<i64>(arguments.queue_capacity - first, 0)));
#pragma unroll 1
  for (int index = lane_index(); index < fitting; index += WARP)
    ((Queued *)arguments.queue)[first + index] = slicing.slice(range, index);
  if (fitting < slicing.count)
    copy_unqueued(arguments, range, slicing.slice(range, fitting).offset);
}

// The whole warp calls this, and makes one reservation for all of its long ranges.
INLINE void hand_over(const Arguments &arguments, Stretch<i64> own, bool is_long) {
  u32 lanes = __ballot_sync(ALL_LANES, is_long);
  if (!lanes) return;
  int count = is_long ? Slicing::of(own).count : 0, through = warp_running_sum(count);
  i64 first = lane_index() == WARP - 1 ? atomicAdd(arguments.queue_length, u64(through)) : 0;
  first = from_lane(first, WARP - 1) + through - count;
  for (; lanes; lanes &= lanes - 1)
    enqueue(arguments, from_lane(own, __ffs(lanes) - 1), from_lane(first, __ffs(lanes) - 1));
}

// A thread's edge unit, if it has one, is in flight with its first pieces.
INLINE void copy_slice(const Arguments &arguments, Queued slice) {
  static_assert(4 * SECTOR_UNITS <= THREADS);
  constexpr int AT_ONCE = at_once(4);
  Stretch<i64> range = slice.stretch;
  i64 skipped = slice.offset * i64(sizeof(Unit));
  Cut<i64> cut =
      cut_up(arguments, Stretch<i64>{range.from + skipped, range.to + skipped, range.units});
  int thread = threadIdx.x, pieces = int(cut.pieces);
  i64 edge = slice.offset + thread + (thread < cut.head ? 0 : cut.pieces * PIECE_UNITS);
  Parcel<1> unit = {};
  if (thread < cut.edges) unit = load_parcel<1>(arguments, range.from, edge);
#pragma unroll 1
  for (int first = thread; first < pieces; first += AT_ONCE * THREADS)
    move_parcels<PIECE_UNITS, AT_ONCE>(arguments, [&](int u) {
      int wanted = first + u * THREADS;
      i64 offset = slice.offset + cut.head + i64(smaller(wanted, pieces - 1)) * PIECE_UNITS;
      return Place{range.from, range.to, offset, wanted < pieces};
    });
  if (thread < cut.edges) store_parcel(arguments, advanced(range.to, edge), unit);
}

// The queue has room for a slice a block, so the first is read without waiting for the length.
KERNEL(THREADS, LONG_BLOCKS_PER_SM) copy_long_ranges(ARGUMENTS) {
  await_previous_launch();
  const Queued *queue = (const Queued *)arguments.queue;
  Queued slice = queue[blockIdx.x];
  i64 length = smaller<i64>(*arguments.queue_length, arguments.queue_capacity);
  for (i64 at = blockIdx.x; at < length; at += gridDim.x) {
    copy_slice(arguments, slice);
    if (at + gridDim.x < length) slice = queue[at + gridDim.x];
  }
}
