// All PTX and all access to shared memory go through these few functions. The tests replace them,
// to run the kernels on a CPU.
#pragma once

#include "prelude/items.cuh"

#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

// A kernel's one parameter. As a grid constant it can be passed by reference to a function that is
// not inlined, without each thread making a local copy.
#define ARGUMENTS const __grid_constant__ Arguments arguments

constexpr int WARP = 32;
constexpr u32 ALL_LANES = 0xffffffff;

#ifdef __CUDACC__

// The launch's dynamic shared memory, aligned to 16 bytes.
INLINE void *shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return dynamic_shared;
}

// The block's one object of this type, beside the dynamic shared memory.
template <class T> INLINE T &static_shared_memory() {
  __shared__ T object;
  return object;
}

// One load instruction from global memory. Unlike a load through the read-only cache it is
// coherent, so the same kernel may overwrite the data later. A streaming load measured 5% slower on
// large inputs.
template <class T> INLINE T load_whole(const T *from) { return __ldca(from); }

// load_if and Appender use predicated instructions. A plain `if` gives the same machine code, but a
// kernel has dozens of them, and branches take longer to compile. T is u32 or u64.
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

// Adds a constant if `wanted`. For a plain `if` the compiler may spend a select and an addition.
INLINE void add_if(u32 wanted, u32 &sum, u32 constant) {
  asm(ONLY_IF("%2", "@p add.u32 %0, %0, %1;") : "+r"(sum) : "r"(constant), "r"(wanted));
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

// A hint to load these bytes into L2, which does nothing before sm_90. The address and the size are
// multiples of 16.
INLINE void prefetch_bytes(const u8 *from, u32 bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(from), "r"(bytes));
#endif
}

// Starts a copy of 4, 8 or 16 aligned bytes from global to shared memory, which takes no register.
// The thread must call await_copies before the barrier after which they are read.
template <class T> INLINE void copy_async(T *to, const T *from) {
#if __CUDA_ARCH__ >= 800
  u32 address = u32(__cvta_generic_to_shared(to));
  if constexpr (sizeof(T) == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 :
                 : "r"(address), "l"(from)
                 : "memory");
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                 :
                 : "r"(address), "l"(from), "n"(sizeof(T))
                 : "memory");
#else
  *to = *from;
#endif
}

INLINE void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

// Programmatic dependent launch. A launch of the kind LAUNCH_OVERLAPPING may start once every block
// of the previous launch has called let_next_launch_start. It must call await_previous_launch
// before it reads what that launch wrote, and before it ends.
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

// Picks four of the eight bytes of `low` and `high`. Hexadecimal digit n of `order` says which of
// them, from 0 to 7, becomes byte n of the result.
INLINE u32 permute_bytes(u32 low, u32 high, u32 order) {
  u32 result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(order));
  return result;
}

// Extracts the k-th 8- or 16-bit integer of a word. A dot product does that in one instruction, and
// runs outside the ALU pipe, which is the busiest in kernels on such items.
template <class T> INLINE i32 extract_integer(u32 word, int k) {
  using Word = Either<is_signed<T>, i32, u32>;
  i32 item = sizeof(T) == 1 ? __dp4a(Word(word), Word(1 << 8 * k), Word(0))
                            : __dp2a_lo(Word(word), Word(1 << 8 * k), Word(0));
  __builtin_assume(item >= lowest<T>);
  __builtin_assume(item <= highest<T>);
  return item;
}

// One store instruction to global memory. The compiler may split a plain assignment into narrow
// stores, if another path stores the same bytes narrowly.
template <class T> INLINE void store_whole(T *to, T value) { __stwb(to, value); }

INLINE u64 load_relaxed(const u64 *from) {
  u64 value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}

INLINE void store_relaxed(u64 *to, u64 value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}

INLINE u32 load_relaxed(const u32 *from) {
  u32 value;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
  return value;
}

INLINE void store_relaxed(u32 *to, u32 value) {
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(to), "r"(value) : "memory");
}

// atomicAdd in global memory, with no result. In a kernel that has a fence, the compiler would wait
// for atomicAdd's result even if it is not used.
INLINE void add_relaxed(u32 *to, u32 value) {
  asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" : : "l"(to), "r"(value) : "memory");
}

INLINE void add_relaxed(u64 *to, u64 value) {
  asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}

// The lanes whose `word` has the same byte number k as this lane's. The whole warp calls it. It
// votes on each bit, since the time of match.any grows with the number of distinct values.
INLINE u32 match_byte(u32 word, int k) {
  auto same_bit = [&](int bit) {
    u32 lanes;
    asm volatile(ONLY_IF("%1", "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0;")
                 : "=r"(lanes)
                 : "r"(word & 1u << (8 * k + bit)));
    return lanes;
  };
  u32 peers = same_bit(0) & same_bit(1);
#pragma unroll
  for (int bit = 2; bit < 8; bit += 2)
    asm("lop3.b32 %0, %0, %1, %2, 0x80;"
        : "+r"(peers)
        : "r"(same_bit(bit)), "r"(same_bit(bit + 1)));
  return peers;
}

// A relaxed store after this fence is a release, and a relaxed load before it is an acquire.
INLINE void fence() { asm volatile("fence.acq_rel.gpu;" : : : "memory"); }

// Only the acquire half of fence(). It is cheaper, since it does not wait for this thread's stores.
// PTX has it from CUDA 12.8 on.
INLINE void acquire_fence() {
#if __CUDA_ARCH__ >= 900 && 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ >= 1208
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

// Hides where a value came from. The compiler then keeps this one register live, and not the many
// values that it has derived from it. blockIdx.z is always 0, so the value does not change. An
// empty asm statement would not do, since ptxas never sees it.
INLINE void hide_from_optimizer(u32 &value) { value ^= blockIdx.z; }

#endif
