// One tile of a merge of WAYS runs, which is 2 or 4. merge and the merge sorts share this.
//
// A block stages its part of each run in shared memory, and each thread merges ITEMS entries from
// there. ITEMS is odd, so threads store their entries without bank conflicts. Four runs are merged
// in two rounds, which halves a sort's trips through global memory.
//
//   run 0    . . . .|1 4 6|. . . . . .    splits 4 and 7
//   run 1    . . . . .|2 3 5 7 8 9|. .    splits 5 and 11
//   staged   |1 4 6|2 3 5 7 8 9|
//   merged   |1 2 3|4 5 6|7 8 9|          ITEMS for each thread
//
// A tile's splits say where it starts and ends in each run. If there are few tiles, each block
// searches for its own, which saves a launch. Otherwise an earlier launch finds them all at once.
//
// Besides what kernels/device/merge_path.cuh needs, `Runs` has:
//   Entry                                A key, and its value if it has one.
//   stage(run, first, count, to, team)   Calls stage_items for some of a run's items.
//   skew(run, first)                     skew_of that item.
//   write(first, count, entries)         Stores a warp's part of the result.
#pragma once

#include "algorithms/merge/merge_layout.h"
#include "device/count_between.cuh"
#include "device/merge_path.cuh"
#include "prelude/iterators.cuh"

// An entry is as aligned as its size allows, so that it moves in few instructions.
template <class T> constexpr int entry_alignment = sizeof(T) % 16 ? sizeof(T) & -sizeof(T) : 16;
template <class T> struct alignas(entry_alignment<T>) Aligned : T {};

template <class Key> struct KeyAlone { Key key; };

INLINE MergeHeader &merge_header() { return *(MergeHeader *)shared_memory(); }
template <class Entry> INLINE Entry *staged_entries() { return (Entry *)(&merge_header() + 1); }

// The skew of a buffer's item is how many items it lies past a 16-byte boundary.
template <class T> constexpr int MAX_SKEW = 16 % sizeof(T) == 0 ? 16 / sizeof(T) - 1 : 0;
template <class In> INLINE int skew_of(const In &, i64) { return 0; }
template <class T> INLINE int skew_of(const Buffer<T> &buffer, i64 first) {
  return int(u64(buffer.data + first) % 16 / sizeof(T));
}

// Some whole warps of a block, and this thread's number among them.
struct Team {
  int size, rank;
};

// Copies `count` items of an input to the member at `to` and to that of the following entries. If
// that is all of an entry, `to` must have the input's skew. await_copies must follow.
template <class Entry, class In, class T>
INLINE void stage_items(const In &in, i64 first, int count, T *to, Team team, Guard guard) {
  constexpr bool IS_PLAIN = is_same<In, Buffer<T>> && sizeof(T) == alignof(T);
  auto stage_item = [&](int i) {
    T *member = (T *)((u8 *)to + i * sizeof(Entry));
    if constexpr (IS_PLAIN && sizeof(T) >= 4)
      copy_async(member, in.data + first + i);
    else
      *member = convert<T>(get(in, first + i, guard));
  };
  if constexpr (IS_PLAIN && sizeof(T) == sizeof(Entry)) {
    constexpr u32 N = 16 / sizeof(T);
    int head = smaller<int>(count, -skew_of(in, first) & (N - 1)), vectors = (count - head) / N;
#pragma unroll 1
    for (int v = team.rank; v < vectors; v += team.size)
      copy_async((uint4 *)(to + head) + v, (const uint4 *)(in.data + first + head) + v);
    int edge = team.rank + (team.rank < head ? 0 : vectors * N);
    if (edge < count) stage_item(edge);
  } else {
#pragma unroll 4
    for (int i = team.rank; i < count; i += team.size) stage_item(i);
  }
}

// Calls `write(i)` for each of a warp's `count` entries, with neighbouring lanes at neighbouring
// entries. There are at most WARP * N.
template <int N, class Write> INLINE void for_each_of_warp(int count, Write write) {
  if (count >= WARP * N) {
#pragma unroll
    for (int k = 0; k < N; k++) write(k * WARP + lane_index());
  } else {
#pragma unroll 1
    for (int i = lane_index(); i < count; i += WARP) write(i);
  }
}

// Puts a thread's entries in their place in the tile.
template <int N, class Entry> INLINE void restage(Entry *staged, const Entry (&entries)[N]) {
#pragma unroll
  for (int k = 0; k < N; k++) staged[threadIdx.x * N + k] = entries[k];
}

// The part of a merge's result that one block makes. A tile past the end has no items.
struct MergeTile {
  i64 first;
  int count;
  static INLINE MergeTile of(u32 number, i64 length) {
    i64 first = i64(number) * TILE_ITEMS;
    return {first, count_between(first, length, TILE_ITEMS)};
  }
};

template <class Runs, class Report>
INLINE void split_runs(const Runs &runs, i64 diagonal, LaneGroup group, Report report) {
  if constexpr (WAYS == 2)
    split_two_runs<SEARCHES_OWN_SPLITS ? 1 : TILE_ITEMS>(runs, diagonal, group, report);
  else
    split_four_runs(runs, diagonal, group, report);
}

// In a launch that finds splits: the tile of this thread's group of lanes.
INLINE u32 tile_to_split(const Arguments &arguments) {
  return u32((u64(blockIdx.x) * blockDim.x + threadIdx.x) >> (__ffs(int(arguments.lanes)) - 1));
}

// Stores the splits of a tile's end.
template <class Runs>
INLINE void store_splits(const Arguments &arguments, const Runs &runs, MergeTile tile) {
  split_runs(runs, tile.count > 0 ? tile.first + tile.count : 0, {int(arguments.lanes)},
             [&](int run, i64 taken) {
               if (tile.count > 0)
                 arguments.splits[i64(tile_to_split(arguments)) * WAYS + run] = taken;
             });
}

// Notes in the header which of a run's items a tile has. A bad order may put `end` before `first`.
template <class Runs>
INLINE void note_splits(const Runs &runs, MergeTile tile, int run, i64 first, i64 end) {
  MergeHeader &header = merge_header();
  header.splits[0][run] = first;
  header.counts[run] = count_between(first, end, tile.count);
  header.skews[run] = runs.skew(run, first);
}

// Fills in the header with a tile's splits. The whole block calls this.
template <class Runs>
INLINE void find_splits(const Arguments &arguments, const Runs &runs, MergeTile tile) {
  MergeHeader &header = merge_header();
  if constexpr (SEARCHES_OWN_SPLITS) {
    for (int side = warp_index(); side < 2; side += THREADS / WARP)
      split_runs(runs, tile.first + side * tile.count, {WARP},
                 [&](int run, i64 taken) { header.splits[side][run] = taken; });
    __syncthreads();
  }
  if (int run = threadIdx.x; run < WAYS) {
    const i64 *ends =
        SEARCHES_OWN_SPLITS ? header.splits[1] : arguments.splits + i64(blockIdx.x) * WAYS;
    i64 first = SEARCHES_OWN_SPLITS ? header.splits[0][run]
                : tile.first == 0   ? 0
                                    : ends[run - WAYS];
    note_splits(runs, tile, run, first, ends[run]);
  }
  __syncthreads();
}

// Each run is staged by its own warps. After a bad order the counts may add up to more than the
// tile's, but never to less.
template <class Runs>
INLINE void stage_runs(const Runs &runs, int count, StagedRun (&staged)[WAYS]) {
  using Entry = typename Runs::Entry;
  constexpr u32 TEAM_SIZE = THREADS / WAYS > WARP ? THREADS / WAYS : WARP;
  const MergeHeader &header = merge_header();
  int start = 0;
#pragma unroll
  for (int run = 0; run < WAYS; run++) {
    start += (header.skews[run] - start) & MAX_SKEW<Entry>;
    staged[run] = {start, smaller(header.counts[run], count)};
    start += staged[run].count, count -= staged[run].count;
  }
#pragma unroll 1
  for (int run = threadIdx.x / TEAM_SIZE; run < WAYS; run += THREADS / TEAM_SIZE) {
    StagedRun own = staged[0];
#pragma unroll
    for (int other = 1; other < WAYS; other++) own = run == other ? staged[other] : own;
    runs.stage(run, header.splits[0][run], own.count, staged_entries<Entry>() + own.start,
               {TEAM_SIZE, int(threadIdx.x % TEAM_SIZE)});
  }
  await_copies();
  __syncthreads();
}

// Merges two staged runs for this thread, if it has a part in that, and stages the results.
template <class Runs>
INLINE void merge_round(const Runs &runs, StagedRun first, StagedRun second, int diagonal) {
  using Entry = typename Runs::Entry;
  Entry entries[ITEMS];
  merge_entries(staged_entries<Entry>(), first, second,
                smaller(diagonal, first.count + second.count), entries,
                [&](auto a, auto b) { return runs.less(a, b); });
  __syncthreads();
  restage(staged_entries<Entry>(), entries);
}

// Makes a tile whose splits are in the header.
template <class Runs> INLINE void merge_noted_tile(const Runs &runs, MergeTile tile) {
  StagedRun staged[WAYS];
  stage_runs(runs, tile.count, staged);
  int diagonal = threadIdx.x * ITEMS;
  if constexpr (WAYS == 2) {
    merge_round(runs, staged[0], staged[1], diagonal);
  } else {
    // The second pair's merge starts at a new thread. The tile leaves one thread spare for that.
    StagedRun low = {0, staged[0].count + staged[1].count};
    StagedRun high = {(low.count + ITEMS - 1) / ITEMS * ITEMS, tile.count - low.count};
    bool is_high = diagonal >= high.start;
    merge_round(runs, is_high ? staged[2] : staged[0], is_high ? staged[3] : staged[1],
                is_high ? diagonal - high.start : diagonal);
    if (low.count > 0 && high.count > 0) {
      __syncthreads();
      merge_round(runs, low, high, diagonal);
    }
  }
  __syncwarp();
  int first = warp_index() * WARP * ITEMS;
  runs.write(tile.first + first, tile.count - first,
             staged_entries<typename Runs::Entry>() + first);
}

template <class Runs>
INLINE void merge_tile(const Arguments &arguments, const Runs &runs, MergeTile tile) {
  find_splits(arguments, runs, tile);
  merge_noted_tile(runs, tile);
}
