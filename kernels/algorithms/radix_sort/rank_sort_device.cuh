// A sort of a few thousand items in the default order. An item's place is the number of keys before
// it, and every block counts that for some items of its own, by comparing them with all the keys.
//
// The work is quadratic, but it is spread over every SM, and no step waits for another. A sort
// within one block would use only one SM.
#include "device/grid_barrier.cuh"
#include "device/key_bits.cuh"

using Key = In::Item;
using Bits = KeyBits<Key>;

static_assert(sizeof(Bits) == BITS_SIZE);

// Keys that are loaded together.
struct alignas(16) Batch {
  Bits bits[BATCH];
};

// Shared memory has room for a rank for each thread, and then the bits of all the keys.
INLINE u32 *ranks() { return (u32 *)shared_memory(); }
INLINE Bits *all_bits() { return (Bits *)(ranks() + THREADS); }

// The last batch is padded with bits that are before no key.
INLINE void stage_bits(const Arguments &arguments) {
  int length = int(arguments.length);
#pragma unroll 4
  for (int i = threadIdx.x; i < length; i += THREADS)
    all_bits()[i] = key_bits<DESCENDING != 0>(get(arguments.in, i, guard_for(arguments)));
  if (threadIdx.x < BATCH) all_bits()[length + threadIdx.x] = ~Bits(0);
}

// Counts the keys before item `own`, among one of `parts` shares of them. An equal key counts if it
// comes earlier in the input, which needs a test only among the block's own items.
INLINE u32 count_before(const Arguments &arguments, int own, int part, int parts) {
  const Bits *bits = all_bits(), own_bits = bits[own];
  int length = int(arguments.length), first = blockIdx.x * int(arguments.block_items);
  int end = smaller(first + int(arguments.block_items), length);
  u32 count = 0;
  auto count_batches = [&](int from, int to, auto is_before) {
#pragma unroll 2
    for (int i = from + part * BATCH; i < to; i += parts * BATCH) {
      Batch batch = *(const Batch *)(bits + i);
#pragma unroll
      for (int j = 0; j < BATCH; j++) add_if(is_before(batch.bits[j]), count, 1);
    }
  };
  count_batches(0, first, [&](Bits other) { return other <= own_bits; });
  count_batches(end, length, [&](Bits other) { return other < own_bits; });
#pragma unroll 1
  for (int i = first + part; i < end; i += parts)
    count += i < own ? bits[i] <= own_bits : bits[i] < own_bits;
  return count;
}

template <class A> INLINE void sort_by_rank(const A &arguments) {
  Guard guard = guard_for(arguments);
  int items = int(arguments.block_items), item = threadIdx.x % items, part = threadIdx.x / items;
  int own = blockIdx.x * items + item;
  bool has_item = own < arguments.length, writes = has_item && part == 0;
  auto own_item = [&](const auto &in) {
    return writes ? get(in, own, guard) : decltype(get(in, 0, guard)){};
  };
  Key key = own_item(arguments.in);
  auto value = [&] {
    if constexpr (HAS_VALUES)
      return own_item(arguments.values);
    else
      return 0;
  }();
  if (part == 0) ranks()[item] = 0;
  stage_bits(arguments);

  // In place, no block may write until all have read.
  GridBarrier has_read = begin_grid_barrier(arguments);
  arguments.overlaps ? has_read.arrive() : __syncthreads();
  if (has_item && part < THREADS / items)
    atomicAdd(ranks() + item, count_before(arguments, own, part, THREADS / items));
  arguments.overlaps ? has_read.wait() : __syncthreads();
  if (!writes) return;
  put(arguments.out, ranks()[item], key, guard);
  if constexpr (HAS_VALUES) put(arguments.values_out, ranks()[item], value, guard);
}

KERNEL(THREADS, 1) rank_sort(ARGUMENTS) { sort_by_rank(arguments); }
