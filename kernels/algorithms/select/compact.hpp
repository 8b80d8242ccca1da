// The loop of the selecting algorithms on the host.
#pragma once

#include "host/entry.hpp"

// `keeps(i, item)` is called once for each item, in order.
template <class Keeps> void compact(const Arguments &arguments, Guard guard, Keeps keeps) {
  i64 count = 0;
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item item = get(arguments.in, i, guard);
    if (!keeps(i, item)) continue;
    if (count < arguments.capacity) put(arguments.out, count, item, guard);
    count++;
  }
  *arguments.count = count;
  if (count > arguments.capacity) guard.fail(FAULT_SHORT_OUTPUT, count, arguments.capacity);
}
