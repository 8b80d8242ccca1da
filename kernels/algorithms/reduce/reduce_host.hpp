// reduce on the host.
#include "host/entry.hpp"
#include "prelude/fold.cuh"

HOST_ENTRY {
  Partial<Total> result = initial(arguments);
  for (i64 i = 0; i < arguments.length; i++)
    result =
        join_partials(Join{arguments}, result, {convert<Total>(get(arguments.in, i, guard)), true});
  put(arguments.out, 0, result.total, guard);
}
