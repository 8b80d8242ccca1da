// Copies the first k items of each sorted segment to the output, on every target.
#pragma once

#include "algorithms/segmented_top_k/check_size.cuh"

// Fills one slot of the output. `copied` is k, the number of slots for each segment. If it is 0
// instead, each segment has one slot, which only checks the segment.
template <class A> INLINE void copy_front(const A &arguments, i64 slot) {
  i64 each = larger<i64>(arguments.copied, 1), number = slot / each;
  Segment segment = unchecked_segment(arguments, number);
  if (!check_size(arguments, number, segment) || !arguments.copied) return;
  Guard guard = guard_for(arguments);
  i64 position = segment.start + (slot - number * each);
  put(arguments.out, slot, get(arguments.in, position, guard), guard);
  if constexpr (HAS_VALUES)
    put(arguments.values_out, slot, get(arguments.values, position, guard), guard);
}
