// A stable, bottom-up merge sort on the host. Even if `less` is no valid order, it stays within its
// arrays and loses no item.
#include "host/entry.hpp"
#include "prelude/operators.cuh"

struct Entry {
  In::Item key;
  i64 origin; // The key's position in the input.
};

template <class Less>
static void merge(const Entry *from, Entry *to, i64 middle, i64 end, Less less) {
  for (i64 i = 0, left = 0, right = middle; i < end; i++) {
    bool takes_right = left == middle || (right < end && less(from[right].key, from[left].key));
    to[i] = from[takes_right ? right++ : left++];
  }
}

// Returns whichever of the two arrays ends up sorted.
template <class Less> static Entry *merge_sort(Entry *from, Entry *to, i64 length, Less less) {
  for (i64 width = 1; width < length; width *= 2) {
    for (i64 start = 0; start < length; start += 2 * width)
      merge(from + start, to + start, smaller(width, length - start),
            smaller(2 * width, length - start), less);
    Entry *merged = to;
    to = from;
    from = merged;
  }
  return from;
}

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
    for (i64 i = 0; i < arguments.length; i++) put(arguments.values, i, values[i], guard);
  }
}

// The scratch holds two arrays of entries, and then a copy of the values.
HOST_ENTRY_WITH_SCRATCH(arguments.length *(2 * sizeof(Entry) + value_size(arguments))) {
  i64 length = arguments.length;
  auto entries = (Entry *)scratch;
  for (i64 i = 0; i < length; i++) entries[i] = {get(arguments.in, i, guard), i};
  const Entry *sorted = merge_sort(entries, entries + length, length, [&](In::Item a, In::Item b) {
    return holds(function_or<Ascending>(arguments), guard, a, b);
  });
  reorder_values(arguments, sorted, entries + 2 * length, guard);
  for (i64 i = 0; i < length; i++) put(arguments.keys, i, sorted[i].key, guard);
}
