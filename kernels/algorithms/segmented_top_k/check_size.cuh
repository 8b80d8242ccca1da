// The check of a segment from which top_k takes k items.
#pragma once

// operators.cuh needs this constant, and top_k has no operand that would declare it.
constexpr bool HAS_FUNCTION = false;

#include "prelude/segments.cuh"

// Whether a segment has proper offsets, and at least k items. Reports a fault if not.
INLINE bool check_size(const Arguments &arguments, i64 number, Segment segment) {
  if (!check_segment(arguments, number, segment)) return false;
  if (segment.size() >= arguments.k) return true;
  guard_for(arguments).fail(FAULT_SHORT_SEGMENT, number, segment.size(), arguments.k);
  return false;
}
