// The loop of the selecting algorithms on the host.
#pragma once

#include "host/appended.hpp"
#include "host/entry.hpp"

// `keeps(i, item)` is called once for each item, in order.
template <class Keeps> void compact(const Arguments &arguments, Guard guard, Keeps keeps) {
  Appended<Out> kept = {arguments.out, arguments.capacity, guard};
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item item = get(arguments.in, i, guard);
    if (keeps(i, item)) kept.add(item);
  }
  kept.finish(arguments.count);
}
