// sort on the host. It reads all of its inputs before it writes.
#include "algorithms/order/order.cuh"
#include "algorithms/sort/entries.hpp"
#include "host/entry.hpp"

template <class A> static i64 value_size(const A &arguments) {
  if constexpr (HAS_VALUES) return sizeof(get(arguments.values, 0, guard_for(arguments)));
  return 0;
}

template <class A>
static void reorder_values(const A &arguments, const Entry *sorted, void *scratch, Guard guard) {
  if constexpr (HAS_VALUES) {
    auto values = (decltype(get(arguments.values, 0, guard)) *)scratch;
    for (i64 i = 0; i < arguments.length; i++)
      values[i] = get(arguments.values, sorted[i].origin, guard);
    for (i64 i = 0; i < arguments.length; i++) put(arguments.values_out, i, values[i], guard);
  }
}

// The scratch holds two arrays of entries, and then a copy of the values.
HOST_ENTRY_WITH_SCRATCH(arguments.length *(2 * sizeof(Entry) + value_size(arguments))) {
  i64 length = arguments.length;
  Entry *entries = (Entry *)scratch, *spare = entries + length;
  for (i64 i = 0; i < length; i++) entries[i] = {get(arguments.in, i, guard), i};
  merge_sort(entries, spare, length, [&](In::Item a, In::Item b) {
    return holds(order_of<DESCENDING>(arguments), guard, a, b);
  });
  reorder_values(arguments, entries, (Entry *)scratch + 2 * length, guard);
  for (i64 i = 0; i < length; i++) put(arguments.out, i, entries[i].key, guard);
}
