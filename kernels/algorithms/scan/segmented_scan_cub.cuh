// cub::DeviceSegmentedScan.
#include "cub/entry.cuh"

#include <cub/version.cuh>

#if CUB_VERSION >= 300300
#include "cub/fold.cuh"
#include "cub/segments.cuh"

#include <cub/device/device_segmented_scan.cuh>

template <class A> static void scan(const A &arguments, const Context &context) {
  using Scan = cub::DeviceSegmentedScan;
  auto in = reader_of<Total>(arguments.in, context.guard);
  auto out = writer<Total>(arguments.out, context.guard);
  auto join = operator_for_cub<false>(arguments, context.guard);
  auto begins = begin_offsets(arguments), ends = end_offsets(arguments);
  int64_t count = arguments.segment_count;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (EXCLUSIVE)
      return Scan::ExclusiveSegmentedScan(storage, bytes, in, out, begins, ends, count, join,
                                          initial_for_cub(arguments), context.stream);
    else if constexpr (HAS_INIT || (IS_SUM && !is_same<In::Item, Total>))
      return Scan::InclusiveSegmentedScanInit(storage, bytes, in, out, begins, ends, count, join,
                                              initial_for_cub(arguments), context.stream);
    else
      return Scan::InclusiveSegmentedScan(storage, bytes, in, out, begins, ends, count, join,
                                          context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) { scan(arguments, context); }
#else
static void run(const Arguments &, const Context &context) {
  context.entry->lack = "DeviceSegmentedScan needs CCCL 3.3 or later";
}
#endif
