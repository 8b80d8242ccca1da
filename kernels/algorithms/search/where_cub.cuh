// cub::DeviceSelect::FlaggedIf, on a counting iterator.
#include "cub/narrowed.cuh"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

// A C++ caller would count in 32 bits for a buffer of them. Integers wrap, so the items are the
// same.
using Position = Either<is_same<Out, Buffer<i32>> || is_same<Out, Buffer<u32>>, u32, i64>;

static void run(const Arguments &arguments, const Context &context) {
  with_predicate<In::Item>(arguments.predicate, context.guard, [&](auto keep) {
    context.call_cub([&](void *storage, size_t &bytes) {
      return cub::DeviceSelect::FlaggedIf(
          storage, bytes, thrust::counting_iterator<Position>(0),
          reader(arguments.in, context.guard),
          limited_writer<Position>(arguments.out, arguments.capacity, context.guard),
          arguments.count, arguments.length, keep, context.stream);
    });
  });
}
