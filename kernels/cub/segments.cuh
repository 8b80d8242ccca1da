// The operand `segments`, as CUB takes it.
#pragma once

#include "cub/adapters.cuh"
#include "prelude/segments.cuh"

// The segments' starts or ends, as integers. They are checked if bounds are.
struct SegmentBounds {
  using Item = NumItems;
  Arguments arguments;
  bool is_end;
  INLINE NumItems get(i64 i, Guard &) const {
    if (!CHECK_BOUNDS) return offset_at(arguments, i + is_end);
    Segment segment = checked_segment(arguments, i);
    return is_end ? segment.end : segment.start;
  }
};

template <class A> static auto segment_bounds(const A &arguments, bool is_end) {
  if constexpr (!CHECK_BOUNDS && is_buffer<Segments> && is_integer<Segments::Item>)
    return reader(arguments.segments, guard_for(arguments)) + is_end;
  else
    return reader(SegmentBounds{arguments, is_end}, guard_for(arguments));
}

static auto begin_offsets(const Arguments &arguments) { return segment_bounds(arguments, false); }
static auto end_offsets(const Arguments &arguments) { return segment_bounds(arguments, true); }
