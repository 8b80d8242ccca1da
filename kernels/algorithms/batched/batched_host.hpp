#include "algorithms/batched/range.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  for (i64 range = 0; range < arguments.count; range++) {
    Span span = open_range(arguments.from, arguments.to, arguments.sizes, range, guard);
    for (i64 j = 0; j < span.size * UNITS_PER_SIZE; j++)
      write_unit(arguments.to, span.to, j, read_unit(arguments.from, span.from, j, guard), guard);
  }
}
