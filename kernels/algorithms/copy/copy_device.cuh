// out[i] = in[i]. This is also the kernel of sequence, fill and random, which copy a computed
// input.
//
// It runs at the speed of memory because each thread moves whole vectors, and the tiles start where
// the output is aligned. The `head` items before that point are copied singly.
//
// A thread stores each vector as soon as it is computed, to free its registers. If a function makes
// reads of its own, those would then wait for the previous store, so all vectors are computed
// first.
#include "device/prefetch.cuh"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;

KERNEL(THREADS, BLOCKS_PER_SM) copy_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  if (PREFETCHES) prefetch_tile<Tile>(arguments.in, arguments.prefetch_distance, arguments.length);
  fill_tables(arguments.in, guard);
  if (blockIdx.x == 0 && threadIdx.x < arguments.head)
    put(arguments.out, threadIdx.x, get(arguments.in, threadIdx.x, guard), guard);

  auto own = Tile::block_striped(arguments.head + Tile::start(blockIdx.x), arguments.length);
  auto tile = load_tile(arguments.in, own, guard);
  if constexpr (READS_IN_FUNCTION && !HAS_PRELOADS) {
    put_tile(arguments.out, own, tile.all_vectors<Out::Item>(), guard);
  } else {
    FOR_EACH_VECTOR(v, Tile) {
      ThreadItemsOf<Out, decltype(own.only(v))> items = {tile.vector<Out::Item>(v)};
      put_tile(arguments.out, own.only(v), items, guard);
    }
  }
}
