// The reduction of every segment on the host, with the program's Fold.
#pragma once

#include "host/entry.hpp"

HOST_ENTRY {
  Fold fold = {arguments};
  for (i64 number = 0; number < arguments.segment_count; number++) {
    Segment segment = unchecked_segment(arguments, number);
    if (!check_segment(arguments, number, segment)) return;
    Partial<Fold::Total> total = {};
    for (i64 i = segment.start; i < segment.end; i++)
      total = join_partials(fold, total,
                            {fold.widen(fold.subtotal(get(arguments.in, i, guard), 0), i), true});
    fold.store(number, segment, total);
  }
}
