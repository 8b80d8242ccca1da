// The size of a range of positions, cut to what a tile can hold.
#pragma once

#include "prelude/items.cuh"

// How many positions lie from `start` to `end`: at most `max`, and 0 if `end` comes first.
INLINE int count_between(i64 start, i64 end, int max) {
  return int(larger<i64>(smaller<i64>(end - start, max), 0));
}
