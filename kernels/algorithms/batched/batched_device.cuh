// A batched copy in two launches, which keeps all lanes busy whatever the sizes are.
//
// In the first, a warp takes up to 32 ranges, and deals out evenly over its lanes first the pieces
// of their bodies and then the units of their edges, so that one instruction covers each sector.
// Long ranges are left to the second.
#include "algorithms/batched/long_ranges.cuh"

constexpr int TINY_BYTES = 32; // A range of no more is all edge.
constexpr int PIECES_AT_ONCE = 2, UNITS_AT_ONCE = at_once(6);

// Each lane's range, in shared memory, where any lane reaches it with wide loads. The parcel that
// is dealt as number i has the offset i * N + `early` if i is below `turn`, and else i * N +
// `late`.
struct alignas(16) Cursors {
  i64 from, to;
};
struct alignas(16) Offsets {
  int early, turn, late;
};
struct Table {
  Cursors cursors[WARP];
  Offsets offsets[WARP];
};
static_assert(sizeof(Table) * (THREADS / WARP) <= SHARED_BYTES);

// Moves `count` parcels of each lane's range: `before` of them from its start, and the others from
// `skip` units further on.
//
// Empty ranges are left out of the table, so that each row starts at a parcel of its own. The row
// of a parcel is then the number of starts up to it, and one mask has those for 32 parcels.
template <int N, int AT_ONCE>
INLINE void deal_out(const Arguments &arguments, Stretch<int> own, int count, int before,
                     int skip) {
  u32 filled = __ballot_sync(ALL_LANES, count > 0);
  if (!filled) return;
  Table &table = ((Table *)shared_memory())[warp_index()];
  u32 lanes_to_own = ALL_LANES >> (WARP - 1 - lane_index());
  int through = warp_running_sum(count), start = through - count;
  int total = from_lane(through, WARP - 1), last_row = -1;
  if (count > 0) {
    int row = __popc(filled & lanes_to_own) - 1;
    table.cursors[row] = {own.from, own.to};
    table.offsets[row] = {-start * N, start + before, skip - start * N};
  }
  __syncwarp();
#pragma unroll 1
  for (int first = 0; first < total; first += AT_ONCE * WARP)
    move_parcels<N, AT_ONCE>(arguments, [&](int u) {
      int base = first + u * WARP, wanted = base + lane_index(), dealt = smaller(wanted, total - 1);
      u32 starts = warp_sum(count > 0 && u32(start - base) < WARP ? 1u << (start - base) : 0);
      int row = last_row + __popc(starts & lanes_to_own);
      last_row += __popc(starts);
      Cursors cursors = table.cursors[row];
      Offsets offsets = table.offsets[row];
      int offset = dealt * N + (N == 1 && dealt < offsets.turn ? offsets.early : offsets.late);
      return Place{cursors.from, cursors.to, u32(offset), wanted == dealt};
    });
  __syncwarp();
}

// Ranges that continue one another on both sides, as kept neighbours do after a filter, become one,
// which has no edges between them.
INLINE Stretch<int> join_neighbours(Stretch<int> own) {
  i64 bytes = own.units * i64(sizeof(Unit)), end = own.to + bytes;
  bool follows = (from_lane(end, lane_index() - 1) == own.to) &
                 (from_lane(own.from + bytes, lane_index() - 1) == own.from);
  u32 followers = __ballot_sync(ALL_LANES, follows && lane_index() > 0);
  if (!followers) return own;
  int last = lane_index() + __ffs(~(followers >> 1 >> lane_index())) - 1;
  u32 joined_bytes = from_lane(u32(end), last) - u32(own.to);
  return {own.from, own.to, followers >> lane_index() & 1 ? 0 : int(joined_bytes / sizeof(Unit))};
}

INLINE void copy_with_warp(const Arguments &arguments, Stretch<int> own) {
  Cut<int> cut = {own.units, own.units, 0};
  if (PIECE_UNITS > 1 && __any_sync(ALL_LANES, own.units * sizeof(Unit) > TINY_BYTES)) {
    if (MOVES_BYTES) own = join_neighbours(own);
    cut = cut_up(arguments, own);
    deal_out<PIECE_UNITS, PIECES_AT_ONCE>(arguments, own, cut.pieces, 0, cut.head);
  }
  deal_out<1, UNITS_AT_ONCE>(arguments, own, cut.edges, cut.head, cut.pieces * PIECE_UNITS);
}

KERNEL(THREADS, SHORT_BLOCKS_PER_SM) copy_short_ranges(ARGUMENTS) {
  let_next_launch_start();
  if (blockIdx.x == 0 && threadIdx.x == 0) *arguments.next_queue_length = 0;
  int taken = int(arguments.ranges_a_warp);
  i64 range = i64(blockIdx.x) * (THREADS / WARP * taken) + (warp_index() * taken + lane_index());
  Span span = {};
  if (lane_index() < taken && range < arguments.count)
    span = open_range(arguments.from, arguments.to, arguments.sizes, range, guard_for(arguments));
  i64 units = span.size * UNITS_PER_SIZE;
  bool is_long = span.size > arguments.long_size;
  hand_over(arguments, {span.from, span.to, units}, is_long);
  copy_with_warp(arguments, {span.from, span.to, is_long ? 0 : int(units)});
}
