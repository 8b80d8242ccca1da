// reduce_by_key on the host.
#include "host/appended.hpp"
#include "host/entry.hpp"
#include "host/runs.hpp"
#include "prelude/fold.cuh"

HOST_ENTRY {
  Appended<Firsts> firsts = {arguments.firsts, arguments.capacity, guard};
  Appended<Totals> totals = {arguments.totals, arguments.capacity, guard};
  RunFinder runs;
  Total total = {};
  for (i64 i = 0; i < arguments.length; i++) {
    Total value = convert<Total>(get(arguments.in, i, guard));
    if (runs.is_head(arguments, i)) {
      if (i > 0) totals.add(total);
      firsts.add(runs.key);
      total = value;
    } else {
      total = Join{arguments}(total, value);
    }
  }
  if (arguments.length > 0) totals.add(total);
  firsts.finish(arguments.count);
}
