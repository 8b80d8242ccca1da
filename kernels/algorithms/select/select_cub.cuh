// cub::DeviceSelect::If.
#include "cub/narrowed.cuh"

#include <cub/device/device_select.cuh>

template <class Predicate>
static void select_by(const Arguments &arguments, const Context &context, Predicate keep) {
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (IN_PLACE)
      return cub::DeviceSelect::If(storage, bytes, writer<In::Item>(arguments.out, context.guard),
                                   arguments.count, arguments.length, keep, context.stream);
    else
      return cub::DeviceSelect::If(
          storage, bytes, reader(arguments.in, context.guard),
          limited_writer<In::Item>(arguments.out, arguments.capacity, context.guard),
          arguments.count, arguments.length, keep, context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) {
  with_predicate<In::Item>(arguments.keep, context.guard,
                           [&](auto keep) { select_by(arguments, context, keep); });
}
