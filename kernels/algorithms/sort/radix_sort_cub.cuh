// cub::DeviceRadixSort, of integer keys. All operands are buffers.
//
// CUB cannot sort a buffer onto itself. What is sorted in place has a spare buffer, and is copied
// back if the last pass leaves it there. The values are always sorted in place.
#include "cub/adapters.cuh"

#include <cub/device/device_radix_sort.cuh>

using Sort = cub::DeviceRadixSort;

template <class T> static cub::DoubleBuffer<CubType<T>> with_spare(Buffer<T> buffer, void *spare) {
  return {(CubType<T> *)buffer.data, (CubType<T> *)spare};
}

template <class T>
static void copy_back(const cub::DoubleBuffer<T> &buffers, i64 length, cudaStream_t stream) {
  if (buffers.selector == 0) return;
  check(cudaMemcpyAsync(buffers.d_buffers[0], buffers.d_buffers[1], length * sizeof(T),
                        cudaMemcpyDeviceToDevice, stream));
}

template <class A>
static void sort(const A &arguments, cudaStream_t stream, void *storage, size_t &bytes) {
  constexpr int BITS = 8 * sizeof(In::Item);
  const In::Item *in = arguments.in.data;
  auto keys = with_spare(arguments.keys, arguments.spare_keys);
  NumItems length = arguments.length;
  if constexpr (HAS_VALUES) {
    auto values = with_spare(arguments.values, arguments.spare_values);
    if constexpr (IN_PLACE) {
      check(Sort::SortPairs(storage, bytes, keys, values, length, 0, BITS, stream));
    } else {
      check(Sort::SortPairs(storage, bytes, in, keys.Current(), values.Current(),
                            values.Alternate(), length, 0, BITS, stream));
      values.selector = 1;
    }
    if (storage) copy_back(values, length, stream);
  } else if constexpr (IN_PLACE) {
    check(Sort::SortKeys(storage, bytes, keys, length, 0, BITS, stream));
  } else {
    check(Sort::SortKeys(storage, bytes, in, keys.Current(), length, 0, BITS, stream));
  }
  if (storage) copy_back(keys, length, stream);
}

static void run(const Arguments &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    sort(arguments, context.stream, storage, bytes);
    return cudaSuccess;
  });
}
