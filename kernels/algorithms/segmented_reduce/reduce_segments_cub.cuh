// cub::DeviceSegmentedReduce::Reduce. From CCCL 3.2 it has an overload for segments of one length.
#pragma once

#include "cub/segments.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>

template <class Input, class Output, class Operator, class Initial>
static void reduce_segments(const Arguments &arguments, const Context &context, Input in,
                            Output out, Operator join, Initial initial) {
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (CUB_VERSION >= 300200 && HAS_SEGMENT_LENGTH && LENGTH_FITS_INT)
      return cub::DeviceSegmentedReduce::Reduce(storage, bytes, in, out, arguments.segment_count,
                                                int(arguments.segment_length), join, initial,
                                                context.stream);
    else
      return cub::DeviceSegmentedReduce::Reduce(storage, bytes, in, out, arguments.segment_count,
                                                begin_offsets(arguments), end_offsets(arguments),
                                                join, initial, context.stream);
  });
}
