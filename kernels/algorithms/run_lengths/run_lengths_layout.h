/* The shared memory of the run_lengths kernel, for both the plan and the kernel. A block has this
 * header, a tile of items, the padding that write_staged may read, and a 16-bit offset for each
 * item. */
#pragma once

/* What the look-back accumulates over a span of items. A head is the first item of a run. */
typedef struct Heads {
  long long count; /* The number of heads. */
  long long last;  /* The position of the last head. It is 0 if there is none. */
} Heads;

typedef struct RunLengthsHeader {
  alignas(16) Heads before; /* The heads of all earlier tiles. */
  unsigned warp_counts[8];
} RunLengthsHeader;
