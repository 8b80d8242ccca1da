// A reduction in one launch. Just enough blocks to fill the GPU stride over the input in whole
// runs; the last block to finish joins the blocks' totals, so there is no second kernel to wait
// for.
#include "device/thread_tile.cuh"
#include "device/warp.cuh"
#include "prelude/fold.cuh"

using ReduceShare = Share<RUN, RUNS, THREADS * RUN>;
constexpr int WARPS = THREADS / WARP, TILE = THREADS * RUNS * RUN;

struct Shared {
  Total warp_totals[WARPS];
  bool is_last;
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

// For a share that has at least one item.
INLINE Total fold_share(const Arguments &arguments, ReduceShare share) {
  Join join = {arguments};
  auto items = get_runs(arguments.in, share, guard_for(arguments));
  Total total = convert<Total>(items.at(0, 0));
  FOR_EACH_ITEM(r, k, ReduceShare) {
    if (r + k > 0 && share.has(r, k)) total = join(total, convert<Total>(items.at(r, k)));
  }
  return total;
}

// Joins the totals of the first `count` threads, for thread 0.
INLINE Total block_fold(Shared &shared, Total total, int count, Join join) {
  total = warp_fold(total, count - warp_index() * WARP, join);
  if (lane_index() == 0) shared.warp_totals[warp_index()] = total;
  __syncthreads();
  if (warp_index() > 0) return total;
  return warp_fold(shared.warp_totals[lane_index() % WARPS], (count + WARP - 1) / WARP, join);
}

INLINE Total fold_own_tiles(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Partial own = {};
  i64 start = i64(blockIdx.x) * TILE;
  for (i64 first = start + threadIdx.x * RUN; first < arguments.length;
       first += i64(gridDim.x) * TILE)
    own = join_partials(
        join, own, {fold_share(arguments, ReduceShare::between(first, arguments.length)), true});
  int busy_threads = int(smaller<i64>((arguments.length - start + RUN - 1) / RUN, THREADS));
  return block_fold(shared, own.total, busy_threads, join);
}

INLINE bool is_last_to_finish(const Arguments &arguments, Shared &shared, Total total) {
  if (threadIdx.x == 0) {
    arguments.block_totals[blockIdx.x] = total;
    fence();
    shared.is_last = atomicAdd(arguments.finished_blocks, 1ull) == gridDim.x - 1;
    if (shared.is_last) *arguments.finished_blocks = 0, fence();
  }
  __syncthreads();
  return shared.is_last;
}

INLINE Total fold_block_totals(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Partial own = {};
  for (u32 block = threadIdx.x; block < gridDim.x; block += THREADS)
    own = join_partials(join, own, {arguments.block_totals[block], true});
  return block_fold(shared, own.total, smaller<int>(gridDim.x, THREADS), join);
}

KERNEL(THREADS) reduce_tiles(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  Total total = fold_own_tiles(arguments, shared);
  if (gridDim.x > 1) {
    if (!is_last_to_finish(arguments, shared, total)) return;
    total = fold_block_totals(arguments, shared);
  }
  if (threadIdx.x > 0) return;
  Partial result =
      join_partials(Join{arguments}, initial(arguments), {total, arguments.length > 0});
  put(arguments.out, 0, result.total, guard_for(arguments));
}
