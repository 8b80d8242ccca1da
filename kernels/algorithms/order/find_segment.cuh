// Searches the offsets of segments, on every target.
#pragma once

#include "prelude/segments.cuh"

// A binary search for the last segment from `first` to `last` that passes `has_begun`. `first` is
// taken to pass, and is not tested.
template <class Number, class Test>
INLINE Number last_begun(Number first, Number last, Test has_begun) {
  while (first < last) {
    Number middle = (first + last + 1) >> 1;
    if (has_begun(middle))
      first = middle;
    else
      last = middle - 1;
  }
  return first;
}

// The same, for a segment that is probably `first` itself, or soon after it.
template <class Number, class Test>
INLINE Number last_begun_nearby(Number first, Number last, Test has_begun) {
  Number step = 1;
  for (; first + step <= last && has_begun(first + step); step *= 2) first += step;
  return last_begun(first, smaller(first + step - 1, last), has_begun);
}

// The segment that holds a position.
template <class A> INLINE i64 segment_at(const A &arguments, i64 position) {
  return last_begun<i64>(0, arguments.segment_count - 1,
                         [&](i64 segment) { return offset_at(arguments, segment) <= position; });
}
