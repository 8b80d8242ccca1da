/* The sizes of the radix sort's memory, which its plan and its kernel share. */
#pragma once

enum {
  RADIX = 256, /* A digit is a byte of a key's bits. */

  /* Integer keys with no values are counted, not moved, if their range is at most this large. */
  MAX_COUNTED_VALUES = RADIX * RADIX,

  /* Shared memory has a header, then this many bytes of counters for each thread, then a tile. */
  RADIX_HEADER_BYTES = 2816,
  COUNTER_BYTES_PER_THREAD = 64,

  /* A survey in global memory is a header, and then a histogram for each digit. */
  SURVEY_HEADER_BYTES = 128,
};
