/* The shared memory of the selecting kernels, for both the plan and the kernels. A block has this
 * header, then a tile of items, then the padding that write_staged may read. */
#pragma once

/* Only a three-way partition uses element 1 of the two arrays. */
typedef struct SelectHeader {
  alignas(16) unsigned long long kept_before[2]; /* How many items earlier tiles keep. */
  unsigned next_tile;
  unsigned warp_counts[2][16];
} SelectHeader;

/* Room for the gaps that a three-way partition leaves between its staged parts. */
enum { STAGING_GAP_BYTES = 16 };
