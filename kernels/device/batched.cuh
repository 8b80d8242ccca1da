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

// False if the queue is full, which takes destinations that overlap or are no memory at all.
INLINE bool enqueue(const Arguments &arguments, Stretch<i64> stretch) {
  u64 capacity = arguments.queue_capacity;
  if (arguments.queue_may_fill && load_relaxed(arguments.queue_length) >> SLICE_BITS >= capacity)
    return false;
  u64 slices = (stretch.piece_count<PIECE_UNITS>() + SLICE_PIECES - 1) / SLICE_PIECES;
  u64 length = atomicAdd(arguments.queue_length, 1ull << SLICE_BITS | slices);
  if (length >> SLICE_BITS >= capacity) return false;
  ((Queued *)arguments.queue)[length >> SLICE_BITS] = {stretch, length & SLICE_MASK};
  return true;
}

// The first lane whose running count of pieces is past `piece`.
INLINE int owner_of(int piece, int running_count) {
  int lane = 0;
#pragma unroll
  for (int step = WARP / 2; step > 0; step /= 2)
    if (from_lane(running_count, lane + step - 1) <= piece) lane += step;
  return lane;
}

template <int N, int AT_ONCE> INLINE void deal_out(const Arguments &arguments, Stretch<int> own) {
  int own_count = own.piece_count<N>(), through = warp_running_sum(own_count);
  int total = from_lane(through, WARP - 1);
  for (int first = 0; first < total; first += AT_ONCE * WARP)
    move_pieces<AT_ONCE>(arguments, [&](int u) {
      if (first + u * WARP >= total) return Piece<N, int>{};
      int piece = first + u * WARP + lane_index(), owner = owner_of(piece, through);
      int index = piece - from_lane(through - own_count, owner);
      // A single unit needs no length, only to know that it exists.
      int units = N > 1 ? from_lane(own.units, owner) : piece < total ? index + 1 : 0;
      Stretch<int> stretch = {from_lane(own.from, owner), from_lane(own.to, owner), units};
      return fetch_piece<N>(arguments, stretch, index);
    });
}

static OUTLINED void copy_with_warp(const Arguments &arguments, Stretch<i64> stretch) {
  for (i64 piece = lane_index(); piece < stretch.piece_count<PIECE_UNITS>(); piece += WARP)
    store_piece(arguments, fetch_piece<PIECE_UNITS>(arguments, stretch, piece));
}

KERNEL(THREADS) copy_short_ranges(ARGUMENTS) {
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
INLINE const Queued &find_queued(const Queued *queue, u32 length, u64 slice) {
  while (length > 1) {
    u32 step = (length + WARP - 1) / WARP, probe = lane_index() * step;
    u32 skipped =
        (__popc(__ballot_sync(ALL_LANES, probe < length && queue[probe].first_slice <= slice)) -
         1) *
        step;
    queue += skipped;
    length = smaller(step, length - skipped);
  }
  return *queue;
}

KERNEL(THREADS) copy_long_ranges(ARGUMENTS) {
  u64 length = *arguments.queue_length;
  u32 ranges = u32(smaller<u64>(length >> SLICE_BITS, arguments.queue_capacity));
  for (u64 slice = blockIdx.x; slice < (length & SLICE_MASK); slice += gridDim.x) {
    Queued queued = find_queued((const Queued *)arguments.queue, ranges, slice);
    i64 first = (slice - queued.first_slice) * SLICE_PIECES + threadIdx.x;
    move_pieces<PIECES_A_THREAD>(arguments, [&](int u) {
      return fetch_piece<PIECE_UNITS>(arguments, queued.stretch, first + u * THREADS);
    });
  }
}
