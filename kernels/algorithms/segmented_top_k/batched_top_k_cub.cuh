// cub::DeviceBatchedTopK, for segments of one length. Its results are in no order, with ties broken
// at random. It is tuned at compile time to the length, ROW_ITEMS, and to K.
#include "cub/entry.cuh"

#include <cub/version.cuh>

#if CUB_VERSION >= 300500
#include "cub/adapters.cuh"

#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#include <cuda/stream>

template <int ITEMS, class Iterator> struct RowStart {
  Iterator items;
  INLINE Iterator operator()(i64 row) const { return items + row * ITEMS; }
};

// An iterator of each row's first item.
template <int ITEMS, class Iterator> static auto rows_of(Iterator items) {
  return cuda::transform_iterator(cuda::counting_iterator<i64>(0),
                                  RowStart<ITEMS, Iterator>{items});
}

template <class A> static void top_k(const A &arguments, const Context &context) {
  namespace execution = cuda::execution;
  using TopK = cub::DeviceBatchedTopK;
  auto environment = cuda::std::execution::env{
      cuda::stream_ref{context.stream},
      execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                         execution::output_ordering::unsorted)};
  auto in = rows_of<ROW_ITEMS>(reader(arguments.in, context.guard));
  auto out = rows_of<K>(writer<In::Item>(arguments.out, context.guard));
  cuda::args::constant<ROW_ITEMS> size;
  cuda::args::constant<K> k;
  NumItems rows = arguments.segment_count;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (HAS_VALUES) {
      using Value = typename decltype(arguments.values)::Item;
      auto values = rows_of<ROW_ITEMS>(reader(arguments.values, context.guard));
      auto values_out = rows_of<K>(writer<Value>(arguments.values_out, context.guard));
      if constexpr (SMALLEST)
        return TopK::MinPairs(storage, bytes, in, out, values, values_out, size, k, rows,
                              environment);
      else
        return TopK::MaxPairs(storage, bytes, in, out, values, values_out, size, k, rows,
                              environment);
    } else if constexpr (SMALLEST) {
      return TopK::MinKeys(storage, bytes, in, out, size, k, rows, environment);
    } else {
      return TopK::MaxKeys(storage, bytes, in, out, size, k, rows, environment);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) { top_k(arguments, context); }
#else
static void run(const Arguments &, const Context &context) {
  context.entry->lack = "DeviceBatchedTopK needs CCCL 3.5 or later";
}
#endif
