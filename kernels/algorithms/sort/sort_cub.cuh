// cub::DeviceMergeSort.
#include "algorithms/order/order.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_merge_sort.cuh>

using Sort = cub::DeviceMergeSort;

template <class A> static void sort(const A &arguments, const Context &context) {
  using Key = In::Item;
  Guard guard = context.guard;
  auto in = reader(arguments.in, guard);
  auto keys = writer<Key>(arguments.out, guard);
  auto less = functor<bool, Key, Key>(order_of<DESCENDING>(arguments), guard);
  NumItems length = arguments.length;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (HAS_VALUES) {
      auto values = writer<typename decltype(arguments.values)::Item>(arguments.values_out, guard);
      // CUB has no StableSortPairsCopy. SortPairsCopy is stable too: both kinds share one merge
      // sort.
      if constexpr (KEYS_IN_PLACE && VALUES_IN_PLACE)
        return Sort::StableSortPairs(storage, bytes, keys, values, length, less, context.stream);
      else
        return Sort::SortPairsCopy(storage, bytes, in, reader(arguments.values, guard), keys,
                                   values, length, less, context.stream);
    } else if constexpr (KEYS_IN_PLACE) {
      return Sort::StableSortKeys(storage, bytes, keys, length, less, context.stream);
    } else {
      return Sort::StableSortKeysCopy(storage, bytes, in, keys, length, less, context.stream);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) { sort(arguments, context); }
