// reduce_by_key on the host.
#include "host/entry.hpp"
#include "host/runs.hpp"
#include "prelude/fold.cuh"

HOST_ENTRY {
  RunFinder runs;
  i64 count = 0;
  Total total = {};
  auto end_run = [&] {
    if (count > 0 && count <= arguments.capacity) put(arguments.totals, count - 1, total, guard);
  };
  for (i64 i = 0; i < arguments.length; i++) {
    Total value = convert<Total>(get(arguments.in, i, guard));
    if (runs.is_head(arguments, i)) {
      end_run();
      if (count < arguments.capacity) put(arguments.firsts, count, runs.key, guard);
      count++, total = value;
    } else {
      total = Join{arguments}(total, value);
    }
  }
  end_run();
  *arguments.count = count;
  if (count > arguments.capacity) guard.fail(FAULT_SHORT_OUTPUT, count, arguments.capacity);
}
