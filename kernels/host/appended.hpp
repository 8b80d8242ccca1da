// Fills an output from the front, on the host.
#pragma once

#include "prelude/iterators.cuh"

// The output may turn out too short. Items past its capacity are then only counted.
template <class To> struct Appended {
  const To &out;
  i64 capacity;
  Guard guard;
  i64 count = 0;

  template <class T> void add(T item) {
    if (count < capacity) put(out, count, item, guard);
    count++;
  }

  // Stores the count, and reports a fault if some items did not fit.
  void finish(i64 *result) const {
    *result = count;
    if (count > capacity) guard.fail(FAULT_SHORT_OUTPUT, count, capacity);
  }
};
