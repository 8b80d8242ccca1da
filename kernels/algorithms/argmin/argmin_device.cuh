// argmin and argmax in one launch. Just enough blocks to fill the GPU stride over the input's
// tiles, and each writes its best candidate. The last block to finish chooses among those.
//
// It runs at the speed of a plain minimum because the loop tracks no item's position. A thread
// only keeps its best vector, and looks for the item in that once, at the end.
#include "algorithms/argmin/candidate.cuh"
#include "device/block_reduce.cuh"
#include "device/last_block.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::BlockStriped;
using Items = Vector<Item, VECTOR_ITEMS>;
static_assert(sizeof(Candidate) == CANDIDATE_BYTES);

// Item k in the form that is cheapest to compare.
template <class V> INLINE auto key_at(const V &items, int k) {
  if constexpr (is_tuple<Item>)
    return items.at(k);
  else
    return comparable(items.operand(k));
}
using Key = decltype(key_at(Items{}, 0));

INLINE Key best_key(const Items &items, Guard guard) {
  Key best = key_at(items, 0);
#pragma unroll
  for (int k = 1; k < VECTOR_ITEMS; k++)
    best = Extreme<IS_MIN != 0>{}(guard, best, key_at(items, k));
  return best;
}

struct BestVector {
  Items items;
  Key key;
  i64 first; // Negative until the thread has read a vector.

  INLINE Candidate candidate() const {
    Candidate best = {};
#pragma unroll
    for (int k = VECTOR_ITEMS - 1; k >= 0; k--)
      if (!beats(key, key_at(items, k))) best = {items.at(k), first + k};
    return best;
  }
};

// The loop reads only whole vectors. The first threads of each block take the few items after
// those. The other threads take the last item, so that every thread has a candidate.
INLINE Candidate best_of_own_items(const Arguments &arguments) {
  Guard guard = guard_for(arguments);
  i64 whole = arguments.length / VECTOR_ITEMS * VECTOR_ITEMS;
  Candidate last = candidate_at(arguments, smaller<i64>(whole + threadIdx.x, arguments.length - 1));
  BestVector best = {{}, {}, -1};
  for (i64 first = Tile::start(blockIdx.x) + threadIdx.x * VECTOR_ITEMS; first < whole;
       first += Tile::start(gridDim.x)) {
    Own own = Own::between(first, whole);
    auto items = get_tile(arguments.in, own, guard);
    FOR_EACH_VECTOR(v, Own) {
      Key key = best_key(items.vectors[v], guard);
      if (own.has(v, 0) && ((v == 0 && best.first < 0) || beats(key, best.key)))
        best = {items.vectors[v], key, own.position(v, 0)};
    }
  }
  return best.first < 0 ? last : Better{}(best.candidate(), last);
}

// Gives thread 0 the block's best candidate.
INLINE Candidate best_of_block(Candidate own) {
  return block_reduce(*(Candidate(*)[Tile::WARPS])shared_memory(), own, THREADS, Better{});
}

KERNEL(THREADS) find_best(ARGUMENTS) {
  fill_tables(arguments.in, guard_for(arguments));
  Candidate best = best_of_block(best_of_own_items(arguments));
  if (gridDim.x > 1) {
    auto block_bests = (Candidate *)arguments.block_bests;
    if (threadIdx.x == 0) block_bests[blockIdx.x] = best;
    if (!is_last_block(arguments.finished_blocks)) return;
    for (u32 block = threadIdx.x; block < gridDim.x; block += THREADS)
      best = Better{}(best, block_bests[block]);
    best = best_of_block(best);
  }
  if (threadIdx.x == 0) store_result(arguments, best);
}
