// unique on the host.
#include "algorithms/select/compact.hpp"
#include "prelude/operators.cuh"

HOST_ENTRY {
  In::Item before{};
  compact(arguments, guard, [&](i64 i, In::Item item) {
    bool is_new = i == 0 || !holds(function_or<SameItems>(arguments), guard, before, item);
    before = item;
    return is_new;
  });
}
