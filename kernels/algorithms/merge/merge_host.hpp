// merge on the host.
#include "algorithms/order/order.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  i64 second_length = arguments.second_length, first_length = arguments.length - second_length;
  for (i64 i = 0, j = 0; i + j < arguments.length;) {
    Key a = i < first_length ? convert<Key>(get(arguments.first, i, guard)) : Key{};
    Key b = j < second_length ? convert<Key>(get(arguments.second, j, guard)) : Key{};
    bool takes_second =
        i == first_length || (j < second_length && holds(order_of(arguments), guard, b, a));
    put(arguments.out, i + j, takes_second ? b : a, guard);
    (takes_second ? j : i)++;
  }
}
