// Reads the operand `segments`, on every target. Segment s runs from offset s to offset s + 1.
//
// The host never sees the offsets, so they may be anything. A program must pass each segment to
// check_segment at least once, and must stay within its buffers whatever the other offsets hold.
#pragma once

#include "prelude/iterators.cuh"
#include "prelude/operators.cuh"

struct Segment {
  i64 start, end;
  INLINE i64 size() const { return end - start; }
};

// Offset number `index`, which is from 0 to the number of segments. Its value is not checked.
template <class A> INLINE i64 offset_at(const A &arguments, i64 index) {
  Guard guard = guard_for(arguments);
  return lua::to_integer(guard, comparable(get(arguments.segments, index, guard)));
}

// The position in the input, or its end, that is nearest to an offset.
template <class A> INLINE i64 clamp_offset(const A &arguments, i64 offset) {
  return smaller(larger<i64>(offset, 0), arguments.length);
}

// Whether a segment has proper offsets. Reports a fault if not.
template <class A> INLINE bool check_segment(const A &arguments, i64 number, Segment segment) {
  bool is_inside =
      u64(segment.start) <= u64(segment.end) & u64(segment.end) <= u64(arguments.length);
  bool leaves_gap = (number == 0 & segment.start != 0) |
                    (number + 1 == arguments.segment_count & segment.end != arguments.length);
  if (is_inside & !leaves_gap) return true;
  guard_for(arguments).fail(FAULT_SEGMENT, number, segment.start, segment.end, arguments.length);
  return false;
}

template <class A> INLINE Segment unchecked_segment(const A &arguments, i64 number) {
  return {offset_at(arguments, number), offset_at(arguments, number + 1)};
}

// A segment that lies within the input. One with bad offsets is reported, and reads as empty.
template <class A> INLINE Segment checked_segment(const A &arguments, i64 number) {
  Segment segment = unchecked_segment(arguments, number);
  return check_segment(arguments, number, segment) ? segment : Segment{};
}
