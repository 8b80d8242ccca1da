// A batched copy on the host: one range after another.
#include "algorithms/batched/range.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  for (i64 range = 0; range < arguments.length; range++) {
    OpenRange opened = open_range(arguments.from, arguments.to, arguments.sizes, range, guard);
    for (i64 j = 0; j < opened.size * UNITS_PER_SIZE; j++)
      write_unit(arguments.to, opened.to, j, read_unit(arguments.from, opened.from, j, guard),
                 guard);
  }
}
