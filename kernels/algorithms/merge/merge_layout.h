/* The shared memory of the kernels that merge. Valid as C and as C++. */
#pragma once

/* The start of a block's shared memory. The staged entries follow it. */
typedef struct MergeHeader {
  long long splits[2][4]; /* For each run: how many of its items precede the tile, and its end. */
  int counts[4];          /* How many of its items the tile has. */
  int skews[4];           /* How many items the first of those lies past a 16-byte boundary. */
} MergeHeader;

/* Each staged run may follow a gap, which gives it the alignment that it has in global memory. */
enum { MERGE_GAP_BYTES = 4 * 16 };
