// run_lengths on the host.
#include "host/entry.hpp"
#include "prelude/operators.cuh"

HOST_ENTRY {
  i64 count = 0, head = 0;
  In::Item before{};
  auto end_run_at = [&](i64 end) {
    if (count > 0 && count <= arguments.capacity)
      put(arguments.lengths, count - 1, end - head, guard);
    head = end;
  };
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item item = get(arguments.in, i, guard);
    if (i == 0 || !holds(function_or<SameItems>(arguments), guard, before, item)) {
      end_run_at(i);
      if (count < arguments.capacity) put(arguments.firsts, count, item, guard);
      count++;
    }
    before = item;
  }
  end_run_at(arguments.length);
  *arguments.count = count;
  if (count > arguments.capacity) guard.fail(FAULT_SHORT_OUTPUT, count, arguments.capacity);
}
