// cub::DeviceRadixSort.
#include "algorithms/sort/buffers_cub.cuh"

#include <cub/device/device_radix_sort.cuh>

static void run(const Arguments &arguments, const Context &context) {
  using Sort = cub::DeviceRadixSort;
  constexpr int BITS = 8 * sizeof(In::Item);
  NumItems length = arguments.length;
  cudaStream_t stream = context.stream;
  context.call_cub([&](void *storage, size_t &bytes) {
    with_buffers(arguments, context, storage, [&](auto &&...buffers) {
      if constexpr (HAS_VALUES && DESCENDING)
        check(Sort::SortPairsDescending(storage, bytes, buffers..., length, 0, BITS, stream));
      else if constexpr (HAS_VALUES)
        check(Sort::SortPairs(storage, bytes, buffers..., length, 0, BITS, stream));
      else if constexpr (DESCENDING)
        check(Sort::SortKeysDescending(storage, bytes, buffers..., length, 0, BITS, stream));
      else
        check(Sort::SortKeys(storage, bytes, buffers..., length, 0, BITS, stream));
    });
    return cudaSuccess;
  });
}
