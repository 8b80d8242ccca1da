/* Traffic is what algorithms read and write. The timer counts it during one untimed run, to report
 * rates and to warn of work that overwrites its own input. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct ByteRange {
  uint64_t low, high;
} ByteRange;

enum { TRAFFIC_MAX_FRESH = 64 };

typedef struct Traffic {
  bool counting; /* While this is set, an algorithm waits for any count that it writes. */
  int64_t elements, bytes;
  int64_t written_bytes; /* The part of `bytes` that is written. */
  bool overwrites_input;
  int fresh_count;
  ByteRange fresh[TRAFFIC_MAX_FRESH]; /* Memory allocated or filled since counting began. */
} Traffic;

/* Notes memory that the work has allocated or filled. The work may then change it in place without
 * a `reset`, since the next run will allocate or fill it again. */
void traffic_note_fresh(Traffic *traffic, ByteRange bytes);

/* Notes memory that the work both reads and writes. */
void traffic_note_in_place(Traffic *traffic, ByteRange bytes);
