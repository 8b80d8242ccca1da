// top_k on the host, in one pass. It collects the items that beat the k-th best so far, and sorts
// them whenever it has 2k.

// operators.cuh needs this constant, and top_k has no operand that would declare it.
constexpr bool HAS_FUNCTION = false;

#include "algorithms/sort/entries.hpp"
#include "host/entry.hpp"
#include "prelude/operators.cuh"

static i64 max_entries(const Arguments &arguments) {
  return smaller(2 * arguments.k, arguments.length);
}

template <class A> static void put_value(const A &arguments, i64 i, i64 origin, Guard guard) {
  if constexpr (HAS_VALUES)
    put(arguments.values_out, i, get(arguments.values, origin, guard), guard);
}

HOST_ENTRY_WITH_SCRATCH(2 * max_entries(arguments) * sizeof(Entry)) {
  auto is_better = [](In::Item a, In::Item b) { return precedes<SMALLEST>(a, b); };
  Entry *best = (Entry *)scratch, *spare = best + max_entries(arguments);
  i64 k = arguments.k, count = 0;
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item key = get(arguments.in, i, guard);
    if (i >= 2 * k && !is_better(key, best[k - 1].key)) continue;
    best[count++] = {key, i};
    if (count == 2 * k) merge_sort(best, spare, count, is_better), count = k;
  }
  merge_sort(best, spare, count, is_better);
  for (i64 i = 0; i < k; i++) {
    put(arguments.out, i, best[i].key, guard);
    put_value(arguments, i, best[i].origin, guard);
  }
}
