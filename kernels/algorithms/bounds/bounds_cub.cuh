// cub::DeviceFind::LowerBound and UpperBound. CCCL 3.3 has them with other parameters.
#include "cub/entry.cuh"

#include <cub/version.cuh>

#if CUB_VERSION >= 300400
#include "algorithms/order/order.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_find.cuh>

template <class... T> static cudaError_t find_bounds(void *storage, size_t &bytes, T... operands) {
  if constexpr (IS_UPPER)
    return cub::DeviceFind::UpperBound(storage, bytes, operands...);
  else
    return cub::DeviceFind::LowerBound(storage, bytes, operands...);
}

static void run(const Arguments &arguments, const Context &context) {
  Guard guard = context.guard;
  context.call_cub([&](void *storage, size_t &bytes) {
    return find_bounds(storage, bytes, reader_as<Key>(arguments.sorted, guard),
                       Either<SORTED_FITS_INT, int, int64_t>(arguments.second_length),
                       reader_as<Key>(arguments.needles, guard), NumItems(arguments.length),
                       writer<i64>(arguments.out, guard),
                       functor<bool, Key, Key>(order_of(arguments), guard), context.stream);
  });
}
#else
static void run(const Arguments &, const Context &context) {
  context.entry->lack = "DeviceFind's binary search needs CCCL 3.4 or later";
}
#endif
