// A histogram in one launch. Just enough blocks to fill the GPU stride over the input's tiles. Each
// counts in its shared memory (counters.cuh), and then adds its counts to the histogram's.
//
// It is fast because a block has an SM's whole shared memory, so that even tens of thousands of
// bins are counted there, and because the histogram is cleared while the first tiles are read. From
// sm_80 on, shared memory adds a warp's increments of one counter in one step, so uneven data is no
// slower.
#include "algorithms/histogram/counters.cuh"
#include "device/grid_barrier.cuh"
#include "device/prefetch.cuh"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::BlockStriped;
using Counters = Either<sizeof(In::Item) == 1, ByteCounters<In::Item>,
                        Either<SLOT_BITS != 0, SampledCounters, BinCounters>>;

INLINE void clear_counters(const Arguments &arguments) {
#pragma unroll 2
  for (u32 i = threadIdx.x; i < u32(arguments.counter_words) / 4; i += THREADS)
    ((uint4 *)shared_memory())[i] = {};
}

// The bytes of a buffer are counted as they lie in their words, whatever their type.
template <class C, class Lazy> INLINE void count_tile(C &counters, const Lazy &tile) {
  if constexpr (sizeof(In::Item) == 1 && is_same<In, Buffer<In::Item>>) {
    FOR_EACH_VECTOR(v, Own) {
      if (!tile.own.has(v, 0)) break;
#pragma unroll
      for (int k = 0; k < VECTOR_ITEMS; k++) counters.add_bits(tile.part.items.vectors[v].bits(k));
    }
  } else {
    tile.for_all([&](int, int, auto item) { counters.add(item); });
  }
}

// The first round also waits for the histogram to be cleared, as late as it can.
template <class C>
INLINE void count_round(C &counters, i64 start, i64 end, GridBarrier &cleared, bool is_first) {
  constexpr bool IS_SAMPLED = is_same<C, SampledCounters>;
  const Arguments &arguments = counters.arguments;
  Guard guard = guard_for(arguments);
  clear_counters(arguments);
  is_first ? cleared.arrive() : __syncthreads();
  if constexpr (IS_SAMPLED) {
    if (start < end) counters.sample(start, end, Tile::ITEMS);
    is_first ? cleared.wait() : __syncthreads();
  }
  // The loop reads only whole vectors, so that no item needs a bounds test. The few items after
  // those go to the first group's last threads, since its first thread is busy with the barrier.
  u32 from_end = THREADS - threadIdx.x;
  if (start == 0 && from_end <= arguments.length % VECTOR_ITEMS)
    counters.add(get(arguments.in, arguments.length - from_end, guard));
  for (i64 first = start + threadIdx.x * VECTOR_ITEMS; first < end; first += arguments.stride)
    count_tile(counters, load_tile(arguments.in, Own::between(first, end), guard));
  is_first && !IS_SAMPLED ? cleared.wait() : __syncthreads();
  counters.flush();
}

// A block works in rounds, which are short enough that no counter overflows.
KERNEL(THREADS, 1) count_items(ARGUMENTS) {
  u32 group = blockIdx.x / u32(arguments.parts);
  i64 whole = arguments.length / VECTOR_ITEMS * VECTOR_ITEMS;
  if (threadIdx.x == 0 && Tile::start(group) < whole)
    prefetch(arguments.in, Tile::start(group), Tile::size(group, whole));
  GridBarrier cleared = begin_grid_barrier(arguments);
  clear_with_grid(arguments.counts, arguments.bins);
  fill_tables(arguments.in, guard_for(arguments));
  Bins bins(arguments, (u32 *)shared_memory() + arguments.counter_words);
  Counters counters = {arguments, bins, (u32 *)shared_memory()};
  for (i64 start = Tile::start(group), end;; start = end) {
    end = smaller(start + arguments.round_items, whole);
    count_round(counters, start, end, cleared, start == Tile::start(group));
    if (end == whole) return;
    __syncthreads();
  }
}
