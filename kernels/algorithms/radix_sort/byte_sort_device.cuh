// A counting sort of a few thousand one-byte integers with no values, in one block.
//
// Such a sort's time is mostly the wait for its keys and for its own code. So all the keys are
// loaded at once, and the code is short.
#include "device/block_sum.cuh"
#include "device/key_bits.cuh"

constexpr int VALUES = 256;

struct Counts {
  u32 ends[VALUES]; // First each value's count, and then where its items end.
  BlockSum<u32, THREADS / WARP> block_sum;
};

INLINE void count_values(const Arguments &arguments, u32 *counts) {
  u32 bits[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    int i = smaller<int>(k * THREADS + threadIdx.x, int(arguments.length) - 1);
    bits[k] = key_bits<DESCENDING != 0>(get(arguments.in, i, guard_for(arguments)));
  }
  if (threadIdx.x < VALUES) counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < ITEMS; k++)
    if (k * THREADS + threadIdx.x < int(arguments.length)) atomicAdd(counts + bits[k], 1u);
  __syncthreads();
}

KERNEL(THREADS, 1) byte_sort(ARGUMENTS) {
  Counts &counts = *(Counts *)shared_memory();
  count_values(arguments, counts.ends);
  u32 count = threadIdx.x < VALUES ? counts.ends[threadIdx.x] : 0;
  u32 end = counts.block_sum.of_earlier_threads(count) + count;
  if (threadIdx.x < VALUES) counts.ends[threadIdx.x] = end;
  __syncthreads();
#pragma unroll 1
  for (u32 i = threadIdx.x; i < u32(arguments.length); i += THREADS) {
    u32 value = 0;
#pragma unroll
    for (int step = VALUES / 2; step > 0; step /= 2)
      if (counts.ends[value + step - 1] <= i) value += step;
    In::Item key = value ^ FLIPPED_BITS<DESCENDING != 0, In::Item>;
    put(arguments.out, i, key, guard_for(arguments));
  }
}
