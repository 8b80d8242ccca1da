// cub::DeviceSelect::Flagged.
#include "cub/adapters.cuh"

#include <cub/device/device_select.cuh>

static void run(const Arguments &arguments, const Context &context) {
  auto flags = reader(arguments.flags, context.guard);
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (IN_PLACE)
      return cub::DeviceSelect::Flagged(storage, bytes,
                                        writer<In::Item>(arguments.out, context.guard), flags,
                                        arguments.count, arguments.length, context.stream);
    else
      return cub::DeviceSelect::Flagged(
          storage, bytes, reader(arguments.in, context.guard), flags,
          limited_writer<In::Item>(arguments.out, arguments.capacity, context.guard),
          arguments.count, arguments.length, context.stream);
  });
}
