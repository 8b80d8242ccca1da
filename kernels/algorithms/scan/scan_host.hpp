// Both scans on the host.
#include "host/entry.hpp"
#include "prelude/fold.cuh"

HOST_ENTRY {
  Partial<Total> running = initial(arguments);
  for (i64 i = 0; i < arguments.length; i++) {
    Total before = running.total;
    running = join_partials(Join{arguments}, running,
                            {convert<Total>(get(arguments.in, i, guard)), true});
    put(arguments.out, i, EXCLUSIVE ? before : running.total, guard);
  }
}
