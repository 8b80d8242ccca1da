// thrust::mismatch, which waits for its result.
#include "algorithms/equal/agreement.cuh"
#include "cub/adapters.cuh"

#include <thrust/execution_policy.h>
#include <thrust/mismatch.h>

// With no tolerance, numbers of one type are compared in that type, as C++ would compare them.
struct CubAgreement {
  Agreement agreement;
  template <class A, class B> INLINE bool operator()(A a, B b) const {
    if constexpr (IS_EXACT && is_same<Left::Item, Right::Item> && is_number<Left::Item>)
      return a == b || (a != a && b != b);
    else
      return agreement(from_cub<Left::Item>(a), from_cub<Right::Item>(b));
  }
};

// Gives Thrust gpush's scratch, since it would otherwise call cudaMalloc within the timed work. It
// needs a few bytes for each block of one launch.
struct ScratchAllocator {
  using value_type = char;
  static constexpr size_t BYTES = 1 << 20, ALIGNMENT = 256;
  char *scratch;
  size_t used = 0, live = 0;

  char *allocate(size_t bytes) {
    size_t start = used;
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (used > BYTES) throw std::bad_alloc();
    live++;
    return scratch + start;
  }
  void deallocate(char *, size_t) {
    if (--live == 0) used = 0;
  }
};

static void find_mismatch(const Arguments &arguments, const Context &context, void *scratch) {
  ScratchAllocator allocator = {(char *)scratch};
  auto left = reader(arguments.left, context.guard);
  auto found = thrust::mismatch(thrust::cuda::par(allocator).on(context.stream), left,
                                left + arguments.length, reader(arguments.right, context.guard),
                                CubAgreement{agreement_for(arguments)});
  i64 position = found.first - left;
  *arguments.host_mismatch = position < arguments.length ? position : arguments.initial;
}

static void run(const Arguments &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    bytes = ScratchAllocator::BYTES;
    if (storage) find_mismatch(arguments, context, storage);
    return cudaSuccess;
  });
}
