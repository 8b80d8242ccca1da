/* The shared memory of the segmented top_k. Valid as C and as C++. */
#pragma once

/* The start of a block's shared memory. The listed tickets follow it. */
typedef struct ShortlistHeader {
  /* Exchanges between warps use these in turn, so each needs only one barrier. */
  unsigned long long warp_values[2][32];
} ShortlistHeader;
