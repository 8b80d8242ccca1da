// lower_bound and upper_bound on the host.
#include "algorithms/bounds/is_before.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  for (i64 i = 0; i < arguments.length; i++) {
    Key needle = convert<Key>(get(arguments.needles, i, guard));
    i64 low = 0, high = arguments.second_length;
    while (low < high) {
      i64 middle = (low + high) / 2;
      if (is_before(arguments, convert<Key>(get(arguments.sorted, middle, guard)), needle, guard))
        low = middle + 1;
      else
        high = middle;
    }
    put(arguments.out, i, low, guard);
  }
}
