// unique on the host.
#include "algorithms/select/compact.hpp"
#include "prelude/operators.cuh"

template <class A> static void keep_value(const A &arguments, i64 i, i64 place, Guard guard) {
  if constexpr (HAS_VALUES)
    if (place < arguments.capacity)
      put(arguments.values_out, place, get(arguments.values, i, guard), guard);
}

HOST_ENTRY {
  In::Item before{};
  i64 kept = 0;
  compact(arguments, guard, [&](i64 i, In::Item item) {
    bool is_new = i == 0 || !holds(function_or<SameItems>(arguments), guard, before, item);
    before = item;
    if (is_new) keep_value(arguments, i, kept++, guard);
    return is_new;
  });
}
