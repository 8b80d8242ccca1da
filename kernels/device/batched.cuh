// A batched copy in two launches, which keeps all lanes busy whatever the sizes are.
//
// In the first, a warp takes 32 ranges and deals their pieces out evenly over its lanes; when all
// 32 are tiny it deals out single units, so that one instruction covers each sector. Long ranges go
// on a queue instead. The second launch cuts those into slices for the whole grid.
#include "device/piece.cuh"
#include "device/warp.cuh"

constexpr int TINY_BYTES = 64, PIECES_A_THREAD = 4, SLICE_PIECES = THREADS * PIECES_A_THREAD;

// The queue's length is one word, ranges above slices, so that one atomic reserves both and the
// queue is in the order of its slices.
constexpr int SLICE_BITS = 37;
constexpr u64 SLICE_MASK = (1ull << SLICE_BITS) - 1;

struct Queued {
  Stretch<i64> stretch;
  u64 first_slice;
};
static_assert(sizeof(Queued) == QUEUED_BYTES);

INLINE u64 slice_count(Stretch<i64> stretch) {
  return (stretch.piece_count<PIECE_UNITS>() + SLICE_PIECES - 1) / SLICE_PIECES;
}

// False if the queue is full, which takes destinations that overlap or are no memory at all.
INLINE bool enqueue(const Arguments &arguments, Stretch<i64> stretch) {
  u64 capacity = arguments.queue_capacity;
  if (arguments.queue_may_fill && load_relaxed(arguments.queue_length) >> SLICE_BITS >= capacity)
    return false;
  u64 length = atomicAdd(arguments.queue_length, 1ull << SLICE_BITS | slice_count(stretch));
  if (length >> SLICE_BITS >= capacity) return false;
  ((Queued *)arguments.queue)[length >> SLICE_BITS] = {stretch, length & SLICE_MASK};
  return true;
}

// Each lane's range, in shared memory, where any lane reaches it with one wide load.
struct alignas(16) Cursors {
  i64 from, to;
};
struct alignas(8) Extent {
  int units, pieces_before;
};
struct Table {
  Cursors cursors[WARP];
  Extent extents[WARP];
};
static_assert(sizeof(Table) * (THREADS / WARP) <= SHARED_BYTES);

// Empty ranges are left out of the table, so that each row starts at a piece of its own. The row of
// a piece is then the number of starts up to it, and one mask has those for 32 pieces.
template <int N, int AT_ONCE> INLINE void deal_out(const Arguments &arguments, Stretch<int> own) {
  Table &table = ((Table *)shared_memory())[warp_index()];
  u32 lanes_to_own = ALL_LANES >> (WARP - 1 - lane_index());
  int count = own.piece_count<N>(), through = warp_running_sum(count), start = through - count;
  int total = from_lane(through, WARP - 1);
  int own_row = __popc(__ballot_sync(ALL_LANES, count > 0) & lanes_to_own) - 1, last_row = -1;
  if (count > 0)
    table.cursors[own_row] = {own.from, own.to}, table.extents[own_row] = {own.units, start};
  __syncwarp();
  for (int first = 0; first < total; first += AT_ONCE * WARP)
    move_pieces<AT_ONCE>(arguments, [&](int u) {
      int base = first + u * WARP;
      u32 starts = warp_sum(count > 0 && u32(start - base) < WARP ? 1u << (start - base) : 0);
      int row = last_row + __popc(starts & lanes_to_own);
      last_row += __popc(starts);
      Cursors cursors = table.cursors[row];
      Extent extent = table.extents[row];
      return fetch_piece<N>(arguments, Stretch<int>{cursors.from, cursors.to, extent.units},
                            base + lane_index() - extent.pieces_before);
    });
}

static OUTLINED void copy_with_warp(const Arguments &arguments, Stretch<i64> stretch) {
  for (i64 piece = lane_index(); piece < stretch.piece_count<PIECE_UNITS>(); piece += WARP)
    store_piece(arguments, fetch_piece<PIECE_UNITS>(arguments, stretch, piece));
}

KERNEL(THREADS, BLOCKS_PER_SM) copy_short_ranges(ARGUMENTS) {
  i64 range = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (range == 0) *arguments.next_queue_length = 0;
  Span span = {};
  if (range < arguments.count)
    span = open_range(arguments.from, arguments.to, arguments.sizes, range, guard_for(arguments));
  Stretch<i64> stretch = {span.from, span.to, span.size * UNITS_PER_SIZE};

  bool is_long = span.size > LONG_SIZE;
  u32 unqueued = __ballot_sync(ALL_LANES, is_long && !enqueue(arguments, stretch));
  for (; unqueued; unqueued &= unqueued - 1)
    copy_with_warp(arguments, from_lane(stretch, __ffs(unqueued) - 1));

  Stretch<int> own = {span.from, span.to, is_long ? 0 : int(stretch.units)};
  if (PIECE_UNITS == 1 || __all_sync(ALL_LANES, own.units * sizeof(Unit) <= TINY_BYTES))
    deal_out<1, 4>(arguments, own);
  else
    deal_out<PIECE_UNITS, 2>(arguments, own);
}

// The last entry that starts at or before `slice`. Each step looks at 32 entries at once.
INLINE const Queued *find_queued(const Queued *queue, u32 length, u64 slice) {
  while (length > 1) {
    u32 step = (length + WARP - 1) / WARP, probe = lane_index() * step;
    u32 skipped =
        (__popc(__ballot_sync(ALL_LANES, probe < length && queue[probe].first_slice <= slice)) -
         1) *
        step;
    queue += skipped;
    length = smaller(step, length - skipped);
  }
  return queue;
}

INLINE void copy_slices(const Arguments &arguments, Stretch<i64> stretch, i64 first, i64 end) {
  for (i64 piece = first * SLICE_PIECES + threadIdx.x; first < end; first++, piece += SLICE_PIECES)
    move_pieces<PIECES_A_THREAD>(arguments, [&](int u) {
      return fetch_piece<PIECE_UNITS>(arguments, stretch, piece + u * THREADS);
    });
}

// A block's slices are neighbours, so it searches the queue once and then walks along it.
KERNEL(THREADS, BLOCKS_PER_SM) copy_long_ranges(ARGUMENTS) {
  u64 length = *arguments.queue_length, slices = length & SLICE_MASK;
  u64 slice = slices * blockIdx.x / gridDim.x, end = slices * (blockIdx.x + 1) / gridDim.x;
  if (slice == end) return;
  const Queued *queue = (const Queued *)arguments.queue;
  u32 ranges = u32(smaller<u64>(length >> SLICE_BITS, arguments.queue_capacity));
  for (const Queued *at = find_queued(queue, ranges, slice); at < queue + ranges && slice < end;
       at++) {
    Queued queued = *at;
    u64 stop = smaller(end, queued.first_slice + slice_count(queued.stretch));
    copy_slices(arguments, queued.stretch, slice - queued.first_slice, stop - queued.first_slice);
    slice = stop;
  }
}
