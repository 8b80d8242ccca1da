// A batched copy in two launches: one for the short ranges, and one for the long (long_ranges.cuh).
//
// It is fast because all lanes stay busy whatever the sizes are. A warp takes up to 32 short
// ranges. It distributes the vectors of all their bodies evenly over its lanes, and then the units
// of all their edges. (transfer.cuh defines bodies, edges and transfers.) Neighbouring lanes get
// neighbouring transfers, so each sector is written by one instruction.
#include "algorithms/batched/long_ranges.cuh"

constexpr int TINY_BYTES = 32; // A range of at most this size has no body.
constexpr int VECTORS_IN_FLIGHT = 2, UNITS_IN_FLIGHT = max_in_flight(6);

// Moves the transfers of all 32 lanes' ranges. Each transfer has N units, and this lane's range has
// `count` transfers. The first `before` are at the range's start, and the others follow a gap of
// `skip` units.
//
// The warp numbers all transfers in order, and each lane must find which range its transfer belongs
// to. A table in shared memory has a row for each range that is not empty, so no two rows start at
// the same transfer. A transfer's row is therefore found by counting the rows that start at or
// before it. One bit mask marks those starts among 32 transfers.
template <int N, int IN_FLIGHT>
INLINE void distribute(const Arguments &arguments, Range<int> own, int count, int before,
                       int skip) {
  u32 filled = __ballot_sync(ALL_LANES, count > 0);
  if (!filled) return;
  WarpRanges &table = ((WarpRanges *)shared_memory())[warp_index()];
  u32 lanes_to_own = ALL_LANES >> (WARP - 1 - lane_index());
  int inclusive = warp_inclusive_sum(count), start = inclusive - count;
  int total = from_lane(inclusive, WARP - 1), last_row = -1;
  if (count > 0) {
    int row = __popc(filled & lanes_to_own) - 1;
    table.cursors[row] = {own.from, own.to};
    table.offsets[row] = {-start * N, start + before, skip - start * N};
  }
  __syncwarp();
#pragma unroll 1
  for (int first = 0; first < total; first += IN_FLIGHT * WARP)
    move_transfers<N, IN_FLIGHT>(arguments, [&](int u) {
      int base = first + u * WARP, wanted = base + lane_index(),
          number = smaller(wanted, total - 1);
      u32 starts = warp_sum(count > 0 && u32(start - base) < WARP ? 1u << (start - base) : 0);
      int row = last_row + __popc(starts & lanes_to_own);
      last_row += __popc(starts);
      RangeCursors cursors = table.cursors[row];
      RangeOffsets offsets = table.offsets[row];
      int offset = number * N +
                   (N == 1 && number < offsets.first_tail ? offsets.head_base : offsets.tail_base);
      return TransferPlace{cursors.from, cursors.to, u32(offset), wanted == number};
    });
  __syncwarp();
}

// Joins neighbouring lanes' ranges that are contiguous in both the source and the destination,
// which is common after a filter. The joined range has no edges in its middle.
INLINE Range<int> join_neighbours(Range<int> own) {
  i64 bytes = own.units * i64(sizeof(Unit)), end = own.to + bytes;
  bool follows = (from_lane(end, lane_index() - 1) == own.to) &
                 (from_lane(own.from + bytes, lane_index() - 1) == own.from);
  u32 followers = __ballot_sync(ALL_LANES, follows && lane_index() > 0);
  if (!followers) return own;
  int last = lane_index() + __ffs(~(followers >> 1 >> lane_index())) - 1;
  u32 joined_bytes = from_lane(u32(end), last) - u32(own.to);
  return {own.from, own.to, followers >> lane_index() & 1 ? 0 : int(joined_bytes / sizeof(Unit))};
}

INLINE void copy_with_warp(const Arguments &arguments, Range<int> own) {
  Split<int> split = {own.units, own.units, 0};
  if (VECTOR_UNITS > 1 && __any_sync(ALL_LANES, own.units * sizeof(Unit) > TINY_BYTES)) {
    if (MOVES_BYTES) own = join_neighbours(own);
    split = split_range(arguments, own);
    distribute<VECTOR_UNITS, VECTORS_IN_FLIGHT>(arguments, own, split.vectors, 0, split.head);
  }
  distribute<1, UNITS_IN_FLIGHT>(arguments, own, split.edges, split.head,
                                 split.vectors * VECTOR_UNITS);
}

KERNEL(THREADS, SHORT_BLOCKS_PER_SM) copy_short_ranges(ARGUMENTS) {
  let_next_launch_start();
  if (blockIdx.x == 0 && threadIdx.x == 0) *arguments.next_queue_length = 0;
  int taken = int(arguments.ranges_per_warp);
  i64 range = i64(blockIdx.x) * (THREADS / WARP * taken) + (warp_index() * taken + lane_index());
  OpenRange opened = {};
  if (lane_index() < taken && range < arguments.length)
    opened = open_range(arguments.from, arguments.to, arguments.sizes, range, guard_for(arguments));
  i64 units = opened.size * UNITS_PER_SIZE;
  bool is_long = opened.size > arguments.long_size;
  enqueue_long_ranges(arguments, {opened.from, opened.to, units}, is_long);
  copy_with_warp(arguments, {opened.from, opened.to, is_long ? 0 : int(units)});
}
