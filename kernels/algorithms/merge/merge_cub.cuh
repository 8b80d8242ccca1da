// cub::DeviceMerge::MergeKeys.
#include "algorithms/order/order.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_merge.cuh>

static void run(const Arguments &arguments, const Context &context) {
  Guard guard = context.guard;
  context.call_cub([&](void *storage, size_t &bytes) {
    return cub::DeviceMerge::MergeKeys(
        storage, bytes, reader_as<Key>(arguments.first, guard),
        arguments.length - arguments.second_length, reader_as<Key>(arguments.second, guard),
        arguments.second_length, writer<Key>(arguments.out, guard),
        functor<bool, Key, Key>(order_of(arguments), guard), context.stream);
  });
}
