// Copies the first k items of each sorted segment (fronts.cuh), by cub::DeviceFor.
#include "algorithms/segmented_top_k/fronts.cuh"
#include "cub/entry.cuh"

#include <cub/device/device_for.cuh>

struct CopyFront {
  Arguments arguments;
  INLINE void operator()(i64 slot) const { copy_front(arguments, slot); }
};

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust(
      [&] { check(cub::DeviceFor::Bulk(arguments.slots, CopyFront{arguments}, context.stream)); });
}
