// cub::DeviceSegmentedReduce::Reduce. From CCCL 3.2 it has an overload for segments of one length.
// If bounds are checked, an empty segment with no result is reported.
#include "algorithms/segmented_reduce/total_fold.cuh"
#include "cub/partials.cuh"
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

struct PartialOutput {
  using Item = CubPartial;
  Arguments arguments;
  INLINE void put(i64 i, CubPartial partial, Guard &) const {
    Fold{arguments}.store(i, {}, {from_cub<Total>(partial.total), partial.exists});
  }
};

template <class A> static void reduce(const A &arguments, const Context &context) {
  Guard guard = context.guard;
  auto join = operator_for_cub<true>(arguments, guard);
  if constexpr (!HAS_INIT && !IS_SUM && (HAS_FUNCTION || CHECK_BOUNDS))
    reduce_segments(arguments, context, reader(Partials{arguments.in}, guard),
                    writer<CubPartial>(PartialOutput{arguments}, guard),
                    JoinPartials<decltype(join)>{join}, CubPartial{});
  else
    reduce_segments(arguments, context, reader_of<Total>(arguments.in, guard),
                    writer<Total>(arguments.out, guard), join, initial_for_cub(arguments));
}

static void run(const Arguments &arguments, const Context &context) { reduce(arguments, context); }
