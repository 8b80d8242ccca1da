// A reduction in one launch. Just enough blocks to fill the GPU stride over the input's tiles, and
// each writes one total. The last block to finish joins those totals.
//
// It is fast because every load is a whole vector, a block synchronizes only once it has read all
// its tiles, and there is no second kernel to wait for.
#include "device/block_reduce.cuh"
#include "prelude/fold.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;

struct Shared {
  Total warp_totals[Tile::WARPS];
  bool is_last;
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

INLINE Total reduce_own_tiles(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Partial<Total> running = {};
  i64 start = Tile::start(blockIdx.x);
  for (i64 first = start + threadIdx.x * VECTOR_ITEMS; first < arguments.length;
       first += Tile::start(gridDim.x)) {
    auto own = Tile::BlockStriped::between(first, arguments.length);
    Total total =
        thread_reduce<Total>(own, get_tile(arguments.in, own, guard_for(arguments)), join);
    running = join_partials(join, running, {total, true});
  }
  int busy_threads =
      int(smaller<i64>((arguments.length - start + VECTOR_ITEMS - 1) / VECTOR_ITEMS, THREADS));
  return block_reduce(shared.warp_totals, running.total, busy_threads, join);
}

// Stores this block's total, and returns whether this block is the last to do so. The last block
// resets the counter to zero for the next launch.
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

INLINE Total reduce_block_totals(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Partial<Total> running = {};
  for (u32 block = threadIdx.x; block < gridDim.x; block += THREADS)
    running = join_partials(join, running, {arguments.block_totals[block], true});
  return block_reduce(shared.warp_totals, running.total, smaller<int>(gridDim.x, THREADS), join);
}

KERNEL(THREADS) reduce_tiles(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  Total total = reduce_own_tiles(arguments, shared);
  if (gridDim.x > 1) {
    if (!is_last_to_finish(arguments, shared, total)) return;
    total = reduce_block_totals(arguments, shared);
  }
  if (threadIdx.x > 0) return;
  auto result = join_partials(Join{arguments}, initial(arguments), {total, arguments.length > 0});
  put(arguments.out, 0, result.total, guard_for(arguments));
}
