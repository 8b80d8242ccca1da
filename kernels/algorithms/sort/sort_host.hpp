// sort on the host. It reads all of a segment before it writes any of it.
#include "algorithms/order/order.cuh"
#include "algorithms/sort/entries.hpp"
#include "host/entry.hpp"
#include "prelude/segments.cuh"

template <class A> static i64 value_size(const A &arguments) {
  if constexpr (HAS_VALUES) return sizeof(get(arguments.values, 0, guard_for(arguments)));
  return 0;
}

template <class A>
static void reorder_values(const A &arguments, Segment segment, const Entry *sorted, void *scratch,
                           Guard guard) {
  if constexpr (HAS_VALUES) {
    auto values = (decltype(get(arguments.values, 0, guard)) *)scratch;
    for (i64 i = 0; i < segment.size(); i++)
      values[i] = get(arguments.values, sorted[i].origin, guard);
    for (i64 i = 0; i < segment.size(); i++)
      put(arguments.values_out, segment.start + i, values[i], guard);
  }
}

// The scratch holds two arrays of entries, and then a copy of the values.
static void sort_segment(const Arguments &arguments, Segment segment, void *scratch, Guard guard) {
  i64 start = segment.start, length = segment.size();
  Entry *entries = (Entry *)scratch, *spare = entries + length;
  for (i64 i = 0; i < length; i++) entries[i] = {get(arguments.in, start + i, guard), start + i};
  merge_sort(entries, spare, length, [&](In::Item a, In::Item b) {
    return holds(order_of<DESCENDING>(arguments), guard, a, b);
  });
  reorder_values(arguments, segment, entries, (Entry *)scratch + 2 * length, guard);
  for (i64 i = 0; i < length; i++) put(arguments.out, start + i, entries[i].key, guard);
}

template <class A> static void sort(const A &arguments, void *scratch, Guard guard) {
  if constexpr (HAS_SEGMENTS) {
    for (i64 number = 0; number < arguments.segment_count; number++) {
      Segment segment = unchecked_segment(arguments, number);
      if (!check_segment(arguments, number, segment)) return;
      sort_segment(arguments, segment, scratch, guard);
    }
  } else {
    sort_segment(arguments, {0, arguments.length}, scratch, guard);
  }
}

HOST_ENTRY_WITH_SCRATCH(arguments.length *(2 * sizeof(Entry) + value_size(arguments))) {
  sort(arguments, scratch, guard);
}
