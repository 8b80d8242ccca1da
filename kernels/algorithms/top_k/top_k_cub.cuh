// cub::DeviceTopK, whose results are in no order, with ties broken at random.
#include "cub/entry.cuh"

#include <cub/version.cuh>

#if CUB_VERSION >= 300200
#include "cub/adapters.cuh"

#include <cub/device/device_topk.cuh>
#include <cuda/stream>

template <class A> static void top_k(const A &arguments, const Context &context) {
  namespace execution = cuda::execution;
  using TopK = cub::DeviceTopK;
  auto environment = cuda::std::execution::env{
      cuda::stream_ref{context.stream}, execution::require(execution::determinism::not_guaranteed,
                                                           execution::output_ordering::unsorted)};
  auto in = reader(arguments.in, context.guard);
  auto out = writer<In::Item>(arguments.out, context.guard);
  NumItems length = arguments.length, k = arguments.k;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (HAS_VALUES) {
      using Value = typename decltype(arguments.values)::Item;
      auto values = reader(arguments.values, context.guard);
      auto values_out = writer<Value>(arguments.values_out, context.guard);
      if constexpr (SMALLEST)
        return TopK::MinPairs(storage, bytes, in, out, values, values_out, length, k, environment);
      else
        return TopK::MaxPairs(storage, bytes, in, out, values, values_out, length, k, environment);
    } else if constexpr (SMALLEST) {
      return TopK::MinKeys(storage, bytes, in, out, length, k, environment);
    } else {
      return TopK::MaxKeys(storage, bytes, in, out, length, k, environment);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) { top_k(arguments, context); }
#else
static void run(const Arguments &, const Context &context) {
  context.entry->lack = "DeviceTopK needs CCCL 3.2 or later";
}
#endif
