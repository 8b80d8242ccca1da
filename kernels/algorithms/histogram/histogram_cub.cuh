// cub::DeviceHistogram::HistogramEven and HistogramRange.
#include "algorithms/histogram/edge_search.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>

template <class A> struct CheckEdge {
  A arguments;
  INLINE void operator()(int i) const { EdgeSearch<A>{arguments}.check_rises_to(i + 1); }
};

template <class A>
static cudaError_t count_items(const A &arguments, const Context &context, void *storage,
                               size_t &bytes) {
  auto samples = reader_as<Sample>(arguments.in, context.guard);
  int bins = int(arguments.bins);
  NumItems length = arguments.length;
  if constexpr (HAS_EDGES) {
    if constexpr (CHECK_BOUNDS)
      if (storage) check(cub::DeviceFor::Bulk(bins, CheckEdge<A>{arguments}, context.stream));
    return cub::DeviceHistogram::HistogramRange(storage, bytes, samples, arguments.counts, bins + 1,
                                                arguments.levels, length, context.stream);
  } else {
    return cub::DeviceHistogram::HistogramEven(storage, bytes, samples, arguments.counts, bins + 1,
                                               Level(arguments.min), Level(arguments.max), length,
                                               context.stream);
  }
}

// CUB's storage is a histogram for each block. Older versions index all of it with an int.
static void run(const Arguments &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    cudaError_t status = count_items(arguments, context, storage, bytes);
    if (CUB_VERSION < 300600 && !storage && bytes / sizeof(Count) > highest<i32>)
      context.entry->lack = "a histogram of so many bins needs CCCL 3.6 or later";
    return status;
  });
}
