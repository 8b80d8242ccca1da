// Stores the first position whose item passes a predicate, or the input's length, in one launch.
// Its input `in` is the predicate's answers.
//
// It stops early because blocks claim their tiles in order from a counter. A block that finds an
// item closes the counter, and all earlier tiles have been claimed by then. A search of the whole
// input is fast because every load is a whole vector.
//
// Blocks read beyond the item that is found, and a fault there must not be reported. So a block
// catches its faults in shared memory, and treats a tile with a fault as a find. If that tile turns
// out to be the first, one thread searches it again in order, and reports what it meets.
#include "algorithms/search/search_layout.h"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::BlockStriped;

// `progress` counts claimed tiles in its low bits, and finished blocks in its high bits. Between
// them is a bit that refuses all later claims.
constexpr u64 CLOSED = 1ull << 47, ONE_FINISHED = 1ull << 48;

// `best` holds the first find so far. It has the position's complement, so that it can start at
// zero and only grow. Its lowest bit says whether the position is the start of a tile with a fault.
INLINE u64 encode_find(i64 position, bool has_fault) { return ~u64(position) << 1 | has_fault; }
INLINE i64 position_of(u64 find) { return i64(~find >> 1); }

// The offset from `own.first` of this thread's first item that passes, or at least `own.remaining`.
INLINE int search_own_items(const Arguments &arguments, Own own, Guard guard) {
  int offset = Own::SPAN;
  load_tile(arguments.in, own, guard).for_all([&](int v, int k, auto passes) {
    if (convert<bool>(passes)) offset = smaller(offset, v * Own::STRIDE + k);
  });
  return offset;
}

// Searches tiles until one has a find, which thread 0 then records, or until none is left.
INLINE void search_tiles(const Arguments &arguments, FindShared &shared) {
  for (;;) {
    if (threadIdx.x == 0) shared.tile = atomicAdd(arguments.progress, 1ull);
    __syncthreads();
    i64 start = i64(shared.tile % CLOSED) * Tile::ITEMS;
    if (shared.tile & CLOSED || start >= arguments.length) return;

    Own own = Tile::block_striped(start, arguments.length);
    int offset = search_own_items(arguments, own, Guard{&shared.latch, u64(arguments.call)});
    bool has_found = offset < own.remaining;
    if (has_found) atomicMin(&shared.offset, u32(own.first - start + offset));
    if (!__syncthreads_or(has_found || shared.latch.claimed)) continue;

    if (threadIdx.x > 0) return;
    bool has_fault = shared.latch.claimed;
    atomicOr(arguments.progress, CLOSED);
    atomicMax(arguments.best, encode_find(has_fault ? start : start + shared.offset, has_fault));
    return;
  }
}

static OUTLINED i64 search_tile_in_order(const Arguments &arguments, i64 start) {
  Guard guard = guard_for(arguments);
  i64 i = start, end = smaller(start + Tile::ITEMS, arguments.length);
#pragma unroll 1
  while (i < end && !convert<bool>(get(arguments.in, i, guard))) i++;
  return i;
}

KERNEL(THREADS) find_first(ARGUMENTS) {
  FindShared &shared = *(FindShared *)shared_memory();
  if (threadIdx.x == 0) shared.offset = Tile::ITEMS, shared.latch = {0, 0, &shared.report};
  fill_tables(arguments.in, guard_for(arguments));
  search_tiles(arguments, shared);
  if (threadIdx.x > 0) return;

  // The last block to finish stores the result, and clears the counters for later launches.
  fence();
  if (atomicAdd(arguments.progress, ONE_FINISHED) / ONE_FINISHED < gridDim.x - 1) return;
  fence();
  u64 find = load_relaxed(arguments.best);
  *arguments.progress = *arguments.next_best = 0;
  i64 position = find ? position_of(find) : arguments.length;
  *arguments.position = find & 1 ? search_tile_in_order(arguments, position) : position;
}
