// The scans with segments, on the host.
#include "algorithms/scan/scan_items.hpp"
#include "prelude/segments.cuh"

HOST_ENTRY {
  for (i64 number = 0; number < arguments.segment_count; number++) {
    Segment segment = unchecked_segment(arguments, number);
    if (!check_segment(arguments, number, segment)) return;
    scan_items(arguments, segment.start, segment.end, never);
  }
}
