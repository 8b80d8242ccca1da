#include "cub/adapters.cuh"

#include <cub/device/device_partition.cuh>

static void run(const Arguments &arguments, const Context &context) {
  context.run([&](void *storage, size_t &bytes) {
    return cub::DevicePartition::If(
        storage, bytes, reader(arguments.in, context.guard),
        writer<In::Item>(arguments.out, context.guard), arguments.count, int64_t(arguments.length),
        functor<bool, In::Item>(arguments.keep, context.guard), context.stream);
  });
}
