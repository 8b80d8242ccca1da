// CUDA's keywords, types and intrinsics, for a host compiler. Compiled after interface.h.

#define __global__ __attribute__((visibility("default")))
#define __device__
#define __host__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __grid_constant__
#define __launch_bounds__(...)

// The driver sets this when it loads the module.
__global__ const SimtMachine *simt;

#define threadIdx (simt->thread)
#define blockIdx (simt->block)
#define blockDim (simt->block_size)
#define gridDim (simt->grid_size)

// Default parameters that record the caller's file and line, for the report of a deadlock.
#define SIMT_SITE const char *file = __builtin_FILE(), int line = __builtin_LINE()

struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(long long bits) { return bits ? __builtin_clzll(bits) : 64; }
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ull * a * b >> 32; }

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (1ull * high << 32 | low) >> shift % 32;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (1ull * high << 32 | low) << shift % 32 >> 32;
}

inline void __syncthreads(SIMT_SITE) { simt->sync_block(0, {file, line}); }
inline int __syncthreads_count(int vote, SIMT_SITE) { return simt->sync_block(vote, {file, line}); }
inline int __syncthreads_or(int vote, SIMT_SITE) { return !!simt->sync_block(vote, {file, line}); }
inline int __syncthreads_and(int vote, SIMT_SITE) { return !simt->sync_block(!vote, {file, line}); }

inline unsigned __ballot_sync(unsigned lanes, int vote, SIMT_SITE) {
  return simt->sync_warp(SIMT_BALLOT, lanes, vote, 0, {file, line});
}

inline int __any_sync(unsigned lanes, int vote, SIMT_SITE) {
  return __ballot_sync(lanes, vote, file, line) != 0;
}

inline int __all_sync(unsigned lanes, int vote, SIMT_SITE) {
  return __ballot_sync(lanes, !vote, file, line) == 0;
}

inline void __syncwarp(unsigned lanes = ~0u, SIMT_SITE) { __ballot_sync(lanes, 0, file, line); }

inline unsigned __match_any_sync(unsigned lanes, long long value, SIMT_SITE) {
  return simt->sync_warp(SIMT_MATCH, lanes, value, 0, {file, line});
}

#if __CUDA_ARCH__ >= 800
#define SIMT_REDUCTION(name, operation)                                                            \
  template <class T> T name(unsigned lanes, T value, SIMT_SITE) {                                  \
    static_assert(sizeof(T) == 4);                                                                 \
    return T(simt->sync_warp(operation, lanes, value, 0, {file, line}));                           \
  }
SIMT_REDUCTION(__reduce_add_sync, SIMT_SUM)
SIMT_REDUCTION(__reduce_min_sync, SIMT_MINIMUM)
SIMT_REDUCTION(__reduce_max_sync, SIMT_MAXIMUM)
#endif

// A lane whose source is outside the warp keeps its own value.
template <class T> T simt_shuffle(unsigned lanes, T value, unsigned source, SimtSite site) {
  static_assert(sizeof(T) <= 8 && __is_trivially_copyable(T));
  long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = simt->sync_warp(SIMT_SHUFFLE, lanes, bits, source < 32 ? source : threadIdx.x % 32, site);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

#define SIMT_SHUFFLE_FROM(name, source)                                                            \
  template <class T> T name(unsigned lanes, T value, unsigned operand, SIMT_SITE) {                \
    return simt_shuffle(lanes, value, source, {file, line});                                       \
  }
SIMT_SHUFFLE_FROM(__shfl_sync, operand % 32)
SIMT_SHUFFLE_FROM(__shfl_up_sync, threadIdx.x % 32 - operand)
SIMT_SHUFFLE_FROM(__shfl_down_sync, threadIdx.x % 32 + operand)
SIMT_SHUFFLE_FROM(__shfl_xor_sync, threadIdx.x % 32 ^ operand)

// This is atomic because only one thread runs at a time. It yields first, to vary who wins a race.
template <class T, class Update> T simt_update(T *address, SimtSite site, Update update) {
  simt->yield(site);
  T old = *address;
  *address = update(old);
  if (*address != old) simt->note_progress();
  return old;
}

#define SIMT_ATOMIC(name, result)                                                                  \
  template <class T> T name(T *address, decltype(T()) value, SIMT_SITE) {                          \
    return simt_update(address, {file, line}, [=](T old) { return result; });                      \
  }
SIMT_ATOMIC(atomicExch, value)
SIMT_ATOMIC(atomicAdd, old + value)
SIMT_ATOMIC(atomicSub, old - value)
SIMT_ATOMIC(atomicAnd, (old & value))
SIMT_ATOMIC(atomicOr, old | value)
SIMT_ATOMIC(atomicXor, old ^ value)
SIMT_ATOMIC(atomicMin, value < old ? value : old)
SIMT_ATOMIC(atomicMax, value > old ? value : old)

template <class T> T atomicCAS(T *address, decltype(T()) expected, decltype(T()) value, SIMT_SITE) {
  return simt_update(address, {file, line}, [=](T old) { return old == expected ? value : old; });
}

inline void __threadfence() {}
inline void __threadfence_system() {}
