// cub::DeviceSegmentedSort.
#include "algorithms/sort/buffers_cub.cuh"
#include "cub/segments.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_segmented_sort.cuh>

// CUB writes out of bounds if segments overlap. So with bounds checks the offsets are checked
// first, and if any is bad, every segment reads as empty.
struct CheckSegment {
  Arguments arguments;
  INLINE void operator()(i64 number) const {
    if (!check_segment(arguments, number, unchecked_segment(arguments, number)))
      *arguments.has_bad_offsets = 1;
  }
};

struct CheckedOffsets {
  using Item = NumItems;
  Arguments arguments;
  INLINE NumItems get(i64 i, Guard &) const {
    return *arguments.has_bad_offsets ? 0 : offset_at(arguments, i);
  }
};

static void check_offsets(const Arguments &arguments, cudaStream_t stream) {
  check(cudaMemsetAsync(arguments.has_bad_offsets, 0, sizeof(int), stream));
  check(cub::DeviceFor::Bulk(arguments.segment_count, CheckSegment{arguments}, stream));
}

template <class A> static auto offsets_from(const A &arguments, bool is_end) {
  if constexpr (CHECK_BOUNDS)
    return reader(CheckedOffsets{arguments}, guard_for(arguments)) + is_end;
  else
    return segment_bounds(arguments, is_end);
}

static void run(const Arguments &arguments, const Context &context) {
  using Sort = cub::DeviceSegmentedSort;
  i64 length = arguments.length, count = arguments.segment_count;
  auto begins = offsets_from(arguments, false), ends = offsets_from(arguments, true);
  cudaStream_t stream = context.stream;
  context.call_cub([&](void *storage, size_t &bytes) {
    if (storage && CHECK_BOUNDS) check_offsets(arguments, stream);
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
