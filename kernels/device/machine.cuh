// All PTX and all shared memory are behind these few functions, so that the tests can supply their
// own and run the kernels on a CPU.
#pragma once

#include "prelude/items.cuh"

#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

// Lets a function that is not inlined point into the arguments, without a copy of them a thread.
#define ARGUMENTS const __grid_constant__ Arguments arguments

constexpr int WARP = 32;
constexpr u32 ALL_LANES = 0xffffffff;

#ifdef __CUDACC__

// The launch's dynamic shared memory, aligned to 16 bytes.
INLINE void *shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return dynamic_shared;
}

// For data that is read once: it is the first to leave the cache. Unlike the read-only cache, this
// path is coherent, so the same kernel may overwrite the data later.
INLINE uint4 load_streaming(const uint4 *from) { return __ldcs(from); }

// One store to global memory. A plain assignment may be split into narrow ones, if the compiler
// sees the same bytes stored narrowly on another path.
template <class T> INLINE void store_whole(T *to, T value) { __stwb(to, value); }

INLINE u64 load_relaxed(const u64 *from) {
  u64 value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}

INLINE void store_relaxed(u64 *to, u64 value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}

// Before a relaxed store, makes it a release; after a relaxed load, makes it an acquire.
INLINE void fence() { asm volatile("fence.acq_rel.gpu;" : : : "memory"); }

// Every loop that waits for another block or for the host calls this.
INLINE void back_off() { __nanosleep(100); }

INLINE u64 nanoseconds() {
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

INLINE u64 cycles() { return u64(clock64()); }

// Makes a value look new, so that the compiler keeps it and not all that it has derived from it.
// Grids have one dimension, so this changes nothing; an empty asm would not get past ptxas.
INLINE void forget_origin(u32 &value) { value ^= blockIdx.z; }

#endif
