// A stable merge sort. sort_tiles sorts a tile in each block's shared memory, which gives the first
// runs. Each later pass merges groups of WAYS neighbouring runs (merge/merge_tile.cuh).
//
// It is fast because a large input takes few passes: its first runs are long, and a pass merges
// four. A small input's pass is a single launch, which starts while the one before it is still
// running.
#include "algorithms/merge_sort/group.cuh"
#include "device/prefetch.cuh"

// Runs of `run_length` items, from position `start` on.
struct EvenRuns {
  const Arguments &arguments;
  i64 start;

  INLINE i64 position(int run, i64 i) const { return start + run * arguments.run_length + i; }
  INLINE i64 length(int run) const {
    return larger<i64>(smaller(arguments.length - position(run, 0), arguments.run_length), 0);
  }
  INLINE const Arguments &places() const { return arguments; }
};

INLINE Group<EvenRuns> group_at(const Arguments &arguments, i64 start) {
  return {arguments, guard_for(arguments), {arguments, start}};
}

// The block has a thread for every SORT_ITEMS of `run_length`.
KERNEL(MAX_SORT_THREADS) sort_tiles(ARGUMENTS) {
  let_next_launch_start();
  i64 position = blockIdx.x * arguments.run_length;
  auto tile = group_at(arguments, position);
  auto less = [&](Key a, Key b) { return tile.less(a, b); };
  int count = int(tile.length(0)), first = threadIdx.x * SORT_ITEMS;
  Entry *staged = staged_entries<Entry>(), entries[SORT_ITEMS];
  int skew = skew_of(arguments.in, position) & MAX_SKEW<Entry>;
  stage_input(arguments, position, count, staged + skew);
  i64 later = position + arguments.prefetch_distance * arguments.run_length;
  if (threadIdx.x == 0 && later + count <= arguments.length) prefetch(arguments.in, later, count);
  await_copies();
  __syncthreads();
#pragma unroll
  for (int k = 0; k < SORT_ITEMS; k++) entries[k] = staged[skew + first + k];
  sort_entries(
      entries, SORT_ITEMS, [&](int k) { return k < count - first; }, less);
  __syncthreads();
  restage(staged, entries);
  merge_rounds(staged, count, count, less);
  __syncwarp();
  int own = warp_index() * WARP * SORT_ITEMS;
  tile.write<SORT_ITEMS>(own, count - own, staged + own);
}

// Calls `use(group, tile)` for the tile of this number in a pass.
template <class Use> INLINE void with_tile(const Arguments &arguments, u32 number, Use use) {
  await_previous_launch();
  let_next_launch_start();
  u32 tiles = u32(arguments.tiles_per_group);
  i64 size = WAYS * arguments.run_length, start = number / tiles * size;
  use(group_at(arguments, start),
      MergeTile::of(number % tiles, smaller(size, arguments.length - start)));
}

KERNEL(SPLIT_THREADS) split_tiles(ARGUMENTS) {
  if constexpr (!SEARCHES_OWN_SPLITS)
    with_tile(arguments, tile_to_split(arguments),
              [&](const auto &group, MergeTile tile) { store_splits(arguments, group, tile); });
}

KERNEL(THREADS, BLOCKS_PER_SM) merge_tiles(ARGUMENTS) {
  with_tile(arguments, blockIdx.x,
            [&](const auto &group, MergeTile tile) { merge_tile(arguments, group, tile); });
}
