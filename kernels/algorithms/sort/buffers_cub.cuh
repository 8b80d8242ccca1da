// The operands of CUB's sorts that take only buffers.
//
// CUB cannot sort a buffer onto itself. What is sorted in place has a spare buffer, and is copied
// back if the last pass leaves it there.
#pragma once

#include "cub/adapters.cuh"

#include <cub/util_type.cuh>

template <class T> static cub::DoubleBuffer<CubType<T>> with_spare(Buffer<T> buffer, void *spare) {
  return {(CubType<T> *)buffer.data, (CubType<T> *)spare};
}

template <class T>
static void copy_back(const cub::DoubleBuffer<T> &buffers, i64 length, cudaStream_t stream) {
  if (buffers.selector == 0) return;
  check(cudaMemcpyAsync(buffers.d_buffers[0], buffers.d_buffers[1], length * sizeof(T),
                        cudaMemcpyDeviceToDevice, stream));
}

// Calls `sort_buffers` with the arguments that come before the length in CUB's functions.
template <class A, class Call>
static void with_buffers(const A &arguments, const Context &context, void *storage,
                         Call sort_buffers) {
  Guard guard = context.guard;
  cudaStream_t stream = context.stream;
  NumItems length = arguments.length;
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
