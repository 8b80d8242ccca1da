// cub::DeviceReduce::ArgMin and ArgMax.
#include "algorithms/argmin/ordered_cub.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_reduce.cuh>

// CUB compares in the value type of this output, which must therefore be the input's.
struct BestOutput {
  using Item = Compared;
  Item_out out;
  INLINE void put(i64 i, Compared best, Guard &guard) const {
    ::put(out, i, bit_cast<In::Item>(best), guard);
  }
};

static void run(const Arguments &arguments, const Context &context) {
  auto items = reader(ComparedInput{arguments.in}, context.guard);
  auto item_out = writer<Compared>(BestOutput{arguments.item_out}, context.guard);
  auto position_out = writer<i64>(arguments.position_out, context.guard);
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (IS_MIN)
      return cub::DeviceReduce::ArgMin(storage, bytes, items, item_out, position_out,
                                       arguments.length, context.stream);
    else
      return cub::DeviceReduce::ArgMax(storage, bytes, items, item_out, position_out,
                                       arguments.length, context.stream);
  });
}
