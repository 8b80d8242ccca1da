/* The shared memory of the selecting kernels, for both the plan and the kernels. A block has this
 * header, then a tile of items, then the padding that write_staged may read. */
#pragma once

typedef struct SelectHeader {
  alignas(16) unsigned long long kept_before; /* How many items earlier tiles keep. */
  unsigned next_tile;
  unsigned warp_counts[16];
} SelectHeader;
