// A three-way partition on the host.
#include "algorithms/select/compact.hpp"

HOST_ENTRY {
  Appended<Second_out> seconds = {arguments.second_out, arguments.second_capacity, guard};
  Appended<Rest_out> rest = {arguments.rest_out, arguments.rest_capacity, guard};
  compact(arguments, guard, [&](i64, In::Item item) {
    if (holds(arguments.keep, guard, item)) return true;
    holds(arguments.second, guard, item) ? seconds.add(item) : rest.add(item);
    return false;
  });
  seconds.finish(arguments.second_count);
  rest.finish(arguments.rest_count);
}
