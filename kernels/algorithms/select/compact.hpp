// The loop of the selecting algorithms on the host.
#pragma once

#include "host/entry.hpp"

// An output that is filled from the front, and that may turn out too short.
template <class To> struct Appended {
  const To &out;
  i64 capacity;
  Guard guard;
  i64 count = 0;

  template <class T> void add(T item) {
    if (count < capacity) put(out, count, item, guard);
    count++;
  }
  void finish(i64 *result) const {
    *result = count;
    if (count > capacity) guard.fail(FAULT_SHORT_OUTPUT, count, capacity);
  }
};

// `keeps(i, item)` is called once for each item, in order.
template <class Keeps> void compact(const Arguments &arguments, Guard guard, Keeps keeps) {
  Appended<Out> kept = {arguments.out, arguments.capacity, guard};
  for (i64 i = 0; i < arguments.length; i++) {
    In::Item item = get(arguments.in, i, guard);
    if (keeps(i, item)) kept.add(item);
  }
  kept.finish(arguments.count);
}
