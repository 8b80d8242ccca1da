// A reduction in one launch. Just enough blocks to fill the GPU stride over the input's tiles, and
// each writes one total. The last block to finish joins those totals.
//
// It is fast because every load is a whole vector, a block synchronizes only once it has read all
// its tiles, and there is no second kernel to wait for.
#include "device/block_reduce.cuh"
#include "device/last_block.cuh"
#include "prelude/fold.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;

struct Shared {
  Total warp_totals[Tile::WARPS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

// Joins a thread's items of one tile to its running total.
//
// A minimum or maximum of tuples seldom changes after the first items. So it tests the first field
// alone, and skips the costly rest for most items.
template <class Lazy>
INLINE Total add_tile(Partial<Total> running, const Lazy &tile, Join join, Guard guard) {
  if constexpr (!HAS_FUNCTION && !IS_SUM && is_tuple<Total>) {
    Total best = running.exists ? running.total : convert<Total>(tile.operand(0, 0));
    tile.for_all([&](int, int, auto item) {
      auto key = field<0>(item);
      auto best_key = convert<decltype(key)>(field<0>(best));
      if (__builtin_expect(!precedes<IS_MIN != 0>(best_key, key), false))
        best = join(best, convert<Total>(item));
    });
    return best;
  } else if constexpr (HAS_NARROW_SUBTOTALS) {
    i32 total = thread_reduce<i32>(tile, [&](i32 a, i32 b) { return DefaultJoin{}(guard, a, b); });
    return join_partials(join, running, {convert<Total>(total), true}).total;
  } else {
    return join_partials(join, running, {thread_reduce<Total>(tile, join), true}).total;
  }
}

// The loop reads only whole vectors, so that no item needs a bounds test. The first threads of the
// first block take the few items after those, which are joined last.
INLINE Total reduce_own_tiles(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Guard guard = guard_for(arguments);
  i64 start = Tile::start(blockIdx.x), whole = arguments.length / VECTOR_ITEMS * VECTOR_ITEMS;
  int rest = blockIdx.x == 0 && warp_index() == 0 ? int(arguments.length - whole) : 0;
  Total last = {};
  if (threadIdx.x < rest) last = convert<Total>(get(arguments.in, whole + threadIdx.x, guard));

  Partial<Total> running = {};
  for (i64 first = start + threadIdx.x * VECTOR_ITEMS; first < whole;
       first += Tile::start(gridDim.x)) {
    auto tile = load_tile(arguments.in, Tile::BlockStriped::between(first, whole), guard);
    running = {add_tile(running, tile, join, guard), true};
  }
  int busy_threads = int(smaller<i64>((whole - start) / VECTOR_ITEMS, THREADS));
  Total total = block_reduce(shared.warp_totals, running.total, busy_threads, join);
  if (rest == 0) return total;
  last = warp_reduce(last, rest, join);
  return threadIdx.x == 0 && busy_threads > 0 ? join(total, last) : last;
}

INLINE Total reduce_block_totals(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  Partial<Total> running = {};
  for (u32 block = threadIdx.x; block < gridDim.x; block += THREADS)
    running = join_partials(join, running, {arguments.block_totals[block], true});
  return block_reduce(shared.warp_totals, running.total, smaller<int>(gridDim.x, THREADS), join);
}

KERNEL(THREADS, BLOCKS_PER_SM) reduce_tiles(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  fill_tables(arguments.in, guard_for(arguments));
  Total total = reduce_own_tiles(arguments, shared);
  if (gridDim.x > 1) {
    if (threadIdx.x == 0) arguments.block_totals[blockIdx.x] = total;
    if (!is_last_block(arguments.finished_blocks)) return;
    total = reduce_block_totals(arguments, shared);
  }
  if (threadIdx.x > 0) return;
  auto result = join_partials(Join{arguments}, initial(arguments), {total, arguments.length > 0});
  put(arguments.out, 0, result.total, guard_for(arguments));
}
