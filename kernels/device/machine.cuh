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

// One load from global memory. Unlike the read-only cache, this path is coherent, so the same
// kernel may overwrite the data later. Marking it as read once measures 5% slower on large inputs.
template <class T> INLINE T load_whole(const T *from) { return __ldca(from); }

// The next two are what an `if` would compile to in the end. But a kernel has dozens of each, and
// as branches they take longer to compile. T is u32 or u64.
#define ONLY_IF(test, instructions) "{ .reg .pred p; setp.ne.u32 p, " test ", 0; " instructions " }"

template <class T> INLINE T load_if(u32 wanted, const T *from) {
  T value = 0;
  if constexpr (sizeof(T) == 4)
    asm volatile(ONLY_IF("%2", "@p ld.global.b32 %0, [%1];")
                 : "+r"(value)
                 : "l"(from), "r"(wanted)
                 : "memory");
  else
    asm volatile(ONLY_IF("%2", "@p ld.global.b64 %0, [%1];")
                 : "+l"(value)
                 : "l"(from), "r"(wanted)
                 : "memory");
  return value;
}

// Stores words one after another in shared memory, forwards or backwards.
template <class T, int DIRECTION> struct Appender {
  static constexpr int STEP = DIRECTION * int(sizeof(T));
  u32 address;
  INLINE Appender(T *to) : address(u32(__cvta_generic_to_shared(to))) {}

  INLINE void add_if(u32 wanted, T value) {
    if constexpr (sizeof(T) == 4)
      asm volatile(ONLY_IF("%2", "@p st.shared.b32 [%0], %1; @p add.s32 %0, %0, %3;")
                   : "+r"(address)
                   : "r"(value), "r"(wanted), "n"(STEP)
                   : "memory");
    else
      asm volatile(ONLY_IF("%2", "@p st.shared.b64 [%0], %1; @p add.s32 %0, %0, %3;")
                   : "+r"(address)
                   : "l"(value), "r"(wanted), "n"(STEP)
                   : "memory");
  }
};

// A hint to load these bytes into L2. Both numbers are multiples of 16.
INLINE void prefetch_bytes(const u8 *from, u32 bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(from), "r"(bytes));
#endif
}

// A launch that overlaps the one before it may start once all of that one's blocks have allowed it.
// It must wait before it reads anything that they write, and before it ends.
INLINE void let_next_launch_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

INLINE void await_previous_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

// Byte n of the result is the one of these eight that hexadecimal digit n of `order` names, from 0
// to 7.
INLINE u32 permute_bytes(u32 low, u32 high, u32 order) {
  u32 result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(order));
  return result;
}

// Number k of the small integers in a word. A dot product does that in one instruction, and spares
// the unit that compares and shifts, which is the busiest in a kernel on such items.
template <class T> INLINE i32 part_of(u32 word, int k) {
  using Word = Either<is_signed<T>, i32, u32>;
  if constexpr (sizeof(T) == 1)
    return __dp4a(Word(word), Word(1 << 8 * k), Word(0));
  else
    return __dp2a_lo(Word(word), Word(1 << 8 * k), Word(0));
}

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

// The second of those alone, which does not wait for this thread's stores.
INLINE void acquire_fence() {
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.acquire.gpu;" : : : "memory");
#else
  fence();
#endif
}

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
