// cub::DeviceRadixSort. All operands are buffers.
//
// CUB cannot sort a buffer onto itself. What is sorted in place has a spare buffer, and is copied
// back if the last pass leaves it there.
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
static void sort(const A &arguments, Guard guard, cudaStream_t stream, void *storage,
                 size_t &bytes) {
  NumItems length = arguments.length;
  auto sort_buffers = [&](auto &&...buffers) {
    constexpr int BITS = 8 * sizeof(In::Item);
    if constexpr (HAS_VALUES && DESCENDING)
      check(Sort::SortPairsDescending(storage, bytes, buffers..., length, 0, BITS, stream));
    else if constexpr (HAS_VALUES)
      check(Sort::SortPairs(storage, bytes, buffers..., length, 0, BITS, stream));
    else if constexpr (DESCENDING)
      check(Sort::SortKeysDescending(storage, bytes, buffers..., length, 0, BITS, stream));
    else
      check(Sort::SortKeys(storage, bytes, buffers..., length, 0, BITS, stream));
  };
  auto in = reader(arguments.in, guard);
  auto keys = with_spare(arguments.out, arguments.spare_keys);
  if constexpr (HAS_VALUES) {
    auto values = with_spare(arguments.values_out, arguments.spare_values);
    if constexpr (KEYS_IN_PLACE && VALUES_IN_PLACE) {
      sort_buffers(keys, values);
    } else {
      keys.selector = KEYS_IN_PLACE, values.selector = VALUES_IN_PLACE;
      sort_buffers(in, keys.Current(), reader(arguments.values, guard), values.Current());
    }
    if (storage) copy_back(values, length, stream);
  } else if constexpr (KEYS_IN_PLACE) {
    sort_buffers(keys);
  } else {
    sort_buffers(in, keys.Current());
  }
  if (storage) copy_back(keys, length, stream);
}

static void run(const Arguments &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    sort(arguments, context.guard, context.stream, storage, bytes);
    return cudaSuccess;
  });
}
