// A bottom-up merge sort. Whatever `less` answers, it stays within its arrays and loses no item.
#include "host/entry.hpp"
#include "prelude/operators.cuh"

struct Entry {
  In::Item key;
  i64 origin;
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

// False if there is no memory for it, and then nothing has been written.
template <class A>
static bool reorder_values(const A &arguments, const Entry *sorted, Guard guard,
                           Services &services) {
  if constexpr (HAS_VALUES) {
    using Value = decltype(get(arguments.values, 0, guard));
    auto values = (Value *)services.scratch(&services, arguments.length * sizeof(Value));
    if (!values) return false;
    for (i64 i = 0; i < arguments.length; i++)
      values[i] = get(arguments.values, sorted[i].origin, guard);
    for (i64 i = 0; i < arguments.length; i++) put(arguments.values, i, values[i], guard);
  }
  return true;
}

HOST_ENTRY {
  i64 length = arguments.length;
  auto entries = (Entry *)services.scratch(&services, 2 * length * sizeof(Entry));
  if (!entries) return;
  for (i64 i = 0; i < length; i++) entries[i] = {get(arguments.in, i, guard), i};
  const Entry *sorted = merge_sort(entries, entries + length, length, [&](In::Item a, In::Item b) {
    return holds(function_or<Ascending>(arguments), guard, a, b);
  });
  if (!reorder_values(arguments, sorted, guard, services)) return;
  for (i64 i = 0; i < length; i++) put(arguments.keys, i, sorted[i].key, guard);
}
