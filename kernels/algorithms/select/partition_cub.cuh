// cub::DevicePartition::If.
#include "cub/narrowed.cuh"

#include <cub/device/device_partition.cuh>

static void run(const Arguments &arguments, const Context &context) {
  with_predicate<In::Item>(arguments.keep, context.guard, [&](auto keep) {
    context.call_cub([&](void *storage, size_t &bytes) {
      return cub::DevicePartition::If(storage, bytes, reader(arguments.in, context.guard),
                                      writer<In::Item>(arguments.out, context.guard),
                                      arguments.count, NumItems(arguments.length), keep,
                                      context.stream);
    });
  });
}
