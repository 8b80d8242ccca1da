// cub::DeviceScan.
#include "cub/fold.cuh"

#include <cub/device/device_scan.cuh>

// CUB takes its accumulator's type from the initial value if there is one, so a sum that is wider
// than its items is always given an initial value.
template <class A> static void scan(const A &arguments, const Context &context) {
  auto in = reader_of<Total>(arguments.in, context.guard);
  auto out = writer<Total>(arguments.out, context.guard);
  auto join = operator_for_cub<false>(arguments, context.guard);
  NumItems length = arguments.length;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (EXCLUSIVE)
      return cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, join,
                                            initial_for_cub(arguments), length, context.stream);
    else if constexpr (HAS_INIT || (IS_SUM && !is_same<In::Item, Total>))
      return cub::DeviceScan::InclusiveScanInit(storage, bytes, in, out, join,
                                                initial_for_cub(arguments), length, context.stream);
    else
      return cub::DeviceScan::InclusiveScan(storage, bytes, in, out, join, length, context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) { scan(arguments, context); }
