// What the selecting algorithms share: given which of a tile's items to keep, writes them out in
// order, in the same launch.
//
// It is fast because items stay packed in registers from one wide load; several runs' counts share
// one warp scan; the tile is compacted into shared memory while its look-back is in flight; and
// from there it leaves in whole, aligned lines.
#pragma once

#include "device/look_back.cuh"
#include "device/tile.cuh"

using Item = In::Item;
using TileItems = Runs<Item, TileShare>;

// Bit k of runs[r] is set if that item is kept.
struct Choices {
  u32 runs[RUNS];
};

struct Staging {
  u64 kept_before;
  u32 warp_counts[WARPS];
  alignas(16) Item items[TILE];
  uint4 overrun[2]; // Read, and not used, by the last wide store.
};
static_assert(sizeof(Staging) <= SHARED_BYTES);

// `keeps(r, k)` may say anything about padding.
template <class Keeps> INLINE Choices choose(TileShare share, Keeps keeps) {
  Choices choices = {};
  FOR_EACH_ITEM(r, k, TileShare) if (keeps(r, k)) choices.runs[r] |= 1u << k;
  if (!share.has_all()) FOR_EACH_RUN(r, TileShare) choices.runs[r] &= (1u << share.count(r)) - 1;
  return choices;
}

// Gives each run the number of kept items before it in its warp, and returns the warp's count.
INLINE u32 rank_in_warp(const Choices &choices, u32 (&ranks)[RUNS]) {
  constexpr int BITS = WARP * RUN < 256 ? 8 : 10, PER_SCAN = 32 / BITS;
  constexpr u32 MASK = (1u << BITS) - 1;
  u32 count = 0;
#pragma unroll
  for (int group = 0; group < RUNS; group += PER_SCAN) {
    u32 own = 0;
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < RUNS; j++)
      own |= __popc(choices.runs[group + j]) << j * BITS;
    u32 through = warp_running_sum(own), all = __shfl_sync(ALL_LANES, through, WARP - 1);
#pragma unroll
    for (int j = 0; j < PER_SCAN && group + j < RUNS; j++) {
      ranks[group + j] = count + ((through - own) >> j * BITS & MASK);
      count += all >> j * BITS & MASK;
    }
  }
  return count;
}

// The same within the tile.
INLINE u32 rank_in_tile(Staging &staging, const Choices &choices, u32 (&ranks)[RUNS]) {
  u32 own_count = rank_in_warp(choices, ranks);
  if (lane_index() == 0) staging.warp_counts[warp_index()] = own_count;
  __syncthreads();
  u32 count = lane_index() < WARPS ? staging.warp_counts[lane_index()] : 0;
  u32 before = warp_sum(lane_index() < warp_index() ? count : 0);
  FOR_EACH_RUN(r, TileShare) ranks[r] += before;
  return warp_sum(count);
}

template <int DIRECTION = 1> INLINE void stage_run(Item *to, Run<Item, RUN> run, u32 chosen) {
  if (RUN > 4 && !chosen) return;
  run.stay_packed();
#pragma unroll
  for (int k = 0; k < RUN; k++)
    if (chosen >> k & 1) *to = run.at(k), to += DIRECTION;
}

// In place, later tiles overwrite this one's input as soon as they have its count, so every field
// of every kept item must be safe in shared memory before that is published.
template <class Stage>
INLINE i64 stage_and_look_back(const Arguments &arguments, Staging &staging, u32 kept,
                               Stage stage) {
  Statuses statuses = {arguments.descriptors, u64(arguments.epoch)};
  int tile = blockIdx.x;
  if (!arguments.in_place && threadIdx.x == 0) statuses.publish(tile, tile == 0, kept);
  stage();
  if (arguments.in_place) {
    __syncthreads();
    if (threadIdx.x == 0) fence(), statuses.publish(tile, tile == 0, kept);
  }
  if (warp_index() == 0) {
    u64 before = tile == 0 ? 0 : count_before(statuses, tile);
    if (arguments.in_place) fence(), __syncwarp();
    if (lane_index() == 0) {
      if (tile > 0) statuses.publish(tile, true, before + kept);
      staging.kept_before = before;
    }
  }
  __syncthreads();
  return staging.kept_before;
}

// Threads are shifted so that a warp's stores fall in as few lines as they can.
template <class T>
INLINE void write_items(const Arguments &arguments, const T *staged, int first, int count,
                        i64 start) {
  int lead = u32(start + arguments.skew) % WARP;
  for (int i = int(threadIdx.x) - lead; i < count; i += THREADS)
    if (i >= 0) put(arguments.out, start + i, staged[first + i], guard_for(arguments));
}

// Small items leave as aligned 16-byte runs, with the few at either end on their own.
template <class T>
INLINE void write_runs(const Arguments &arguments, const T *staged, int first, int count,
                       i64 start) {
  using OneRun = Share<16 / sizeof(T), 1, 0>;
  constexpr u32 N = OneRun::RUN;
  Guard guard = guard_for(arguments);
  int head = smaller<int>(count, -u32(start + arguments.skew) % N), runs = (count - head) / N;
  int edge = threadIdx.x + (int(threadIdx.x) < head ? 0 : runs * N);
  if (edge < count) put(arguments.out, start + edge, staged[first + edge], guard);
  const uint4 *chunks = (const uint4 *)staged + (first + head) / N;
  for (int r = threadIdx.x; r < runs; r += THREADS) {
    uint4 run = straddle(chunks[r], chunks[r + 1], (first + head) % N * sizeof(T));
    store_runs(arguments.out, OneRun{start + head + r * i64(N), N}, bit_cast<Runs<T, OneRun>>(run),
               guard);
  }
}

// Writes `count` staged items, from `first` on, to the output from `start` on.
template <class T>
INLINE void write_staged(const Arguments &arguments, const T *staged, int first, int count,
                         i64 start) {
  if constexpr (WRITE_RUNS)
    write_runs(arguments, staged, first, count, start);
  else
    write_items(arguments, staged, first, count, start);
}

INLINE void write_kept(const Arguments &arguments, const Item *staged, u32 kept, i64 start) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
    *arguments.count = start + kept;
    if (start + kept > arguments.capacity)
      guard_for(arguments).fail(FAULT_SHORT_OUTPUT, start + kept, arguments.capacity);
  }
  int count = int(larger<i64>(smaller<i64>(kept, arguments.capacity - start), 0));
  write_staged(arguments, staged, 0, count, start);
}

INLINE void compact(const Arguments &arguments, const TileItems &items, const Choices &choices) {
  Staging &staging = *(Staging *)shared_memory();
  u32 ranks[RUNS];
  u32 kept = rank_in_tile(staging, choices, ranks);
  i64 start = stage_and_look_back(arguments, staging, kept, [&] {
    FOR_EACH_RUN(r, TileShare) stage_run(staging.items + ranks[r], items.runs[r], choices.runs[r]);
  });
  write_kept(arguments, staging.items, kept, start);
}

// Asks a predicate about each real item.
template <class Predicate>
INLINE Choices choose_by(const Predicate &keep, TileShare share, const TileItems &items,
                         Guard guard) {
  return choose(share, [&](int r, int k) {
    return may_call(keep, share, r, k) && holds(keep, guard, items.at(r, k));
  });
}
