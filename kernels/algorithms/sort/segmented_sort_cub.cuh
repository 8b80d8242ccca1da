// cub::DeviceSegmentedSort.
#include "algorithms/sort/buffers_cub.cuh"
#include "cub/segments.cuh"

#include <cub/device/device_segmented_sort.cuh>

static void run(const Arguments &arguments, const Context &context) {
  using Sort = cub::DeviceSegmentedSort;
  i64 length = arguments.length, count = arguments.segment_count;
  auto begins = begin_offsets(arguments), ends = end_offsets(arguments);
  cudaStream_t stream = context.stream;
  context.call_cub([&](void *storage, size_t &bytes) {
    with_buffers(arguments, context, storage, [&](auto &&...buffers) {
      if constexpr (HAS_VALUES && DESCENDING)
        check(Sort::StableSortPairsDescending(storage, bytes, buffers..., length, count, begins,
                                              ends, stream));
      else if constexpr (HAS_VALUES)
        check(
            Sort::StableSortPairs(storage, bytes, buffers..., length, count, begins, ends, stream));
      else if constexpr (DESCENDING)
        check(Sort::StableSortKeysDescending(storage, bytes, buffers..., length, count, begins,
                                             ends, stream));
      else
        check(
            Sort::StableSortKeys(storage, bytes, buffers..., length, count, begins, ends, stream));
    });
    return cudaSuccess;
  });
}
