// The top k of each segment. It is fast because it reads the input once, and most items cost only
// one comparison with the block's bound (shortlist.cuh).
//
// Blocks get equal shares of a path on which an item is one step, and a segment's end is `weight`
// steps. A block selects from each segment in its share in turn. If it has only a part of one, it
// saves that part's best k. A second launch selects from those, where the segment ends.
//
//   path     |a a a - -|b b b b b b b b b b - -|c c - -|
//   shares   |   block 0   |   block 1   |   block 2   |
//
// Here all three blocks save their best of b, and block 2 joins those in the second launch.
//
// The planner sizes a block to k and to the mean segment, so a block may be as small as a warp.
#include "algorithms/segmented_top_k/check_size.cuh"

#include "algorithms/order/find_segment.cuh"
#include "algorithms/segmented_top_k/shortlist.cuh"
#include "device/prefetch.cuh"

// A block's part of a segment.
struct Part {
  Segment segment;
  i64 start, end;
  bool is_good;

  // The part is empty if the segment is not in the block's share.
  INLINE Part(const Arguments &arguments, i64 number)
      : segment(unchecked_segment(arguments, number)) {
    i64 share_start = blockIdx.x * arguments.share - number * arguments.weight;
    start = larger(segment.start, share_start);
    end = smaller(segment.end, share_start + arguments.share);
    is_good = check_size(arguments, number, segment);
  }
  INLINE bool has_start() const { return start == segment.start; }
  INLINE bool has_end() const { return end == segment.end; }
};

// The last segment that starts at or before the block's share.
INLINE i64 first_segment(const Arguments &arguments) {
  i64 steps = blockIdx.x * arguments.share;
  if (arguments.segment_length) return steps / (arguments.segment_length + arguments.weight);
  return last_begun<i64>(0, arguments.segment_count - 1, [&](i64 number) {
    return offset_at(arguments, number) <= steps - number * arguments.weight;
  });
}

// Where a block saves its best of the segment that starts in its share, or of the one that enters
// it.
INLINE Ticket *saved(const Arguments &arguments, i64 block, bool has_start) {
  return (Ticket *)arguments.saved + (has_start * i64(gridDim.x) + block) * arguments.k;
}

using BlockList = Shortlist<THREADS, HELD>;

// Bit j is set if a thread's item j of a tile may be within the bound. This is the only work for
// most items, so it compares the keys alone.
INLINE u32 filter_tile(const Arguments &arguments, BlockList &list, i64 first, int count) {
  int own = count - threadIdx.x;
  Key keys[ITEMS] = {};
  Bits bits[ITEMS];
#pragma unroll
  for (int j = 0; j < ITEMS; j++)
    if (j * THREADS < own)
      keys[j] = get(arguments.in, first + threadIdx.x + j * THREADS, guard_for(arguments));
#pragma unroll
  for (int j = 0; j < ITEMS; j++)
    bits[j] = j * THREADS < own ? key_bits<!SMALLEST>(keys[j]) : ~Bits(0);
  u32 present = own > 0 ? ~0u >> (31 - u32(own - 1) / THREADS) : 0;
  if (list.count == 0 && count > list.k()) list.bound_by_tile<GROUPS>(bits, present, count);

  bool ties_qualify = u64(first) <= position_of(list.bound);
  if (!ties_qualify && bits_of(list.bound) == 0) return 0;
  Bits limit = bits_of(list.bound) - !ties_qualify;
  u32 mask = 0;
#pragma unroll
  for (int j = 0; j < ITEMS; j++) add_if(bits[j] <= limit, mask, 1u << j);
  return mask & present;
}

INLINE void select_part(const Arguments &arguments, BlockList &list, Count start, Count end) {
  constexpr int TILE_ITEMS = THREADS * ITEMS;
  list.clear();
  for (Count first = start, next; first < end; first = next) {
    next = first + smaller<Count>(end - first, TILE_ITEMS);
    if (threadIdx.x == 0 && i64(next) + TILE_ITEMS <= arguments.length)
      prefetch(arguments.in, next, TILE_ITEMS);
    list.offer(
        filter_tile(arguments, list, first, int(next - first)),
        [&](int j) { return ticket_at(arguments, first + threadIdx.x + j * THREADS); },
        next == end);
  }
}

// Bad offsets may hide a segment from every share, so the blocks also check all of them in turn.
KERNEL(THREADS, BLOCKS_PER_SM) select_parts(ARGUMENTS) {
  let_next_launch_start();
  for (i64 number = i64(blockIdx.x) * THREADS + threadIdx.x;
       !arguments.segment_length && number < arguments.segment_count;
       number += i64(gridDim.x) * THREADS)
    check_size(arguments, number, unchecked_segment(arguments, number));

  BlockList list = {arguments};
  for (i64 number = first_segment(arguments); number < arguments.segment_count; number++) {
    Part part(arguments, number);
    if (!part.is_good || part.end <= part.segment.start) return;
    if (part.start >= part.end) continue;
    bool has_start = part.has_start(), has_end = part.has_end();
    select_part(arguments, list, part.start, part.end);
    if (has_start && has_end)
      list.write_results(number);
    else
      list.save(saved(arguments, blockIdx.x, has_start));
  }
}

KERNEL(JOIN_THREADS) join_parts(ARGUMENTS) {
  constexpr int JOIN_ITEMS = 8;
  i64 number = first_segment(arguments), k = arguments.k;
  Part part(arguments, number);
  await_previous_launch();
  if (!part.is_good || part.start >= part.end || part.has_start() || !part.has_end()) return;
  i64 first_block = (part.segment.start + number * arguments.weight) / arguments.share;
  i64 total = (blockIdx.x - first_block + 1) * k;
  Shortlist<JOIN_THREADS, JOIN_HELD> list = {arguments};
  list.clear();
  for (i64 first = 0; first < total; first += JOIN_THREADS * JOIN_ITEMS) {
    auto ticket = [&](int j) {
      i64 i = first + threadIdx.x + j * JOIN_THREADS;
      return i < total ? saved(arguments, first_block, i < k)[i] : NO_TICKET;
    };
    u32 mask = 0;
#pragma unroll
    for (int j = 0; j < JOIN_ITEMS; j++) mask |= u32(ticket(j) <= list.bound) << j;
    list.offer(mask, ticket, first + JOIN_THREADS * JOIN_ITEMS >= total);
  }
  list.write_results(number);
}
