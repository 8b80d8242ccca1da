/* The structures of a batched copy whose sizes the plan must know, for both it and the kernels. */
#pragma once

/* An entry of the queue of slices: `units` units of a range, from `offset` on. `from` and `to` are
 * the cursors of the whole range. */
typedef struct QueuedSlice {
  alignas(16) long long from;
  long long to, units, offset;
} QueuedSlice;

/* A warp's short ranges in shared memory, where any lane can read any of them with a wide load.
 * Transfer number i of the warp, of N units, is at the offset i * N + `early` in its range if i is
 * below `turn`, and otherwise at i * N + `late`. */
typedef struct RangeCursors {
  alignas(16) long long from;
  long long to;
} RangeCursors;

typedef struct RangeOffsets {
  alignas(16) int early;
  int turn, late;
} RangeOffsets;

typedef struct WarpRanges {
  RangeCursors cursors[32];
  RangeOffsets offsets[32];
} WarpRanges;
