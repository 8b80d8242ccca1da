// cub::DevicePartition::If, with two predicates.
#include "cub/narrowed.cuh"

#include <cub/device/device_partition.cuh>

// The array of two counts that CUB writes. It writes the second after the first, and that also sets
// the count of the rest. Indexing gives a copy that knows which count it stands for.
struct Counts {
  i64 *first, *second, *rest, length;
  int part;

  INLINE Counts operator[](int i) const { return {first, second, rest, length, i}; }
  INLINE void operator=(i64 count) const {
    *(part == 0 ? first : second) = count;
    if (part == 1) *rest = length > 0 ? length - *first - count : 0;
  }
};

template <class First, class Next>
static void partition_by(const Arguments &arguments, const Context &context, First first,
                         Next second) {
  auto to = [&](const auto &out, i64 capacity) {
    return limited_writer<In::Item>(out, capacity, context.guard);
  };
  context.call_cub([&](void *storage, size_t &bytes) {
    return cub::DevicePartition::If(
        storage, bytes, reader(arguments.in, context.guard), to(arguments.out, arguments.capacity),
        to(arguments.second_out, arguments.second_capacity),
        to(arguments.rest_out, arguments.rest_capacity),
        Counts{arguments.count, arguments.second_count, arguments.rest_count, arguments.length},
        NumItems(arguments.length), first, second, context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) {
  with_predicate<In::Item>(arguments.keep, context.guard, [&](auto first) {
    with_predicate<In::Item>(arguments.second, context.guard,
                             [&](auto second) { partition_by(arguments, context, first, second); });
  });
}
