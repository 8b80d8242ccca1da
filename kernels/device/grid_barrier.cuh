// A barrier for all the blocks of a cooperative launch. What any thread wrote before its block
// arrived is visible to every thread once its block has waited.
#pragma once

#include "device/machine.cuh"

// The whole block calls each method. It may do other work between `arrive` and `wait`. Only
// thread 0 uses the members, so they may be in shared memory.
struct GridBarrier {
  u64 *arrivals; // Starts at zero, and only rises.
  u32 rounds;    // Starts at zero too.

  INLINE void arrive() {
    __syncthreads();
    if (threadIdx.x == 0) rounds++, fence(), add_relaxed(arrivals, 1ull);
  }

  INLINE void wait() const {
    if (threadIdx.x == 0) {
      while (load_relaxed(arrivals) < rounds * gridDim.x) back_off();
      acquire_fence();
    }
    __syncthreads();
  }

  INLINE void sync() { arrive(), wait(); }
};

// Thread 0 of every block must call this once, even if the launch never uses the barrier.
template <class A> INLINE GridBarrier begin_grid_barrier(const A &arguments) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *arguments.next_arrivals = 0;
  return {arguments.arrivals, 0};
}

// Sets `count` objects to zero. Every thread of the grid calls this.
template <class T> INLINE void clear_with_grid(T *objects, i64 count) {
#pragma unroll 1
  for (i64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    objects[i] = {};
}
