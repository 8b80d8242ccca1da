// The loop of every scan on the host.
#pragma once

#include "host/entry.hpp"
#include "prelude/fold.cuh"

// Scans the items from `start` to `end`, and starts again wherever `is_head(i)`.
template <class IsHead>
static void scan_items(const Arguments &arguments, i64 start, i64 end, IsHead is_head) {
  Guard guard = guard_for(arguments);
  Partial<Total> running = initial(arguments);
  for (i64 i = start; i < end; i++) {
    if (is_head(i)) running = initial(arguments);
    Total before = running.total;
    running = join_partials(Join{arguments}, running,
                            {convert<Total>(get(arguments.in, i, guard)), true});
    put(arguments.out, i, EXCLUSIVE ? before : running.total, guard);
  }
}

INLINE bool never(i64) { return false; }
