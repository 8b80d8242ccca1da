// The size of a range of positions, cut to what a tile can hold.
#pragma once

#include "prelude/items.cuh"

// How many positions lie from `start` to `end`: at most `max`, and 0 if `end` comes first.
INLINE int count_between(i64 start, i64 end, int max) {
  return int(larger<i64>(smaller<i64>(end - start, max), 0));
}

// The nearest count from 0 to `max`. The order of the two bounds matters. CUDA 13.0's ptxas fuses
// the other order, and a test that the result is `max`, into an instruction that gets that wrong.
INLINE int clamp_count(int count, int max) { return smaller(larger(count, 0), max); }
