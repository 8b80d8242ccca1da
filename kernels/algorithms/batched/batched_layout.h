/* The structs of a batched copy that both the plan and the kernels use. The plan needs their
 * sizes. */
#pragma once

/* An entry of the queue of slices: `units` units of a range, from `offset` on. `from` and `to` are
 * the cursors of the whole range. */
typedef struct QueuedSlice {
  alignas(16) long long from;
  long long to, units, offset;
} QueuedSlice;

/* A warp's short ranges in shared memory, where any lane can read any of them with a wide load. The
 * warp's transfer number i, of N units, has an offset within its range: i * N + `head_base` if i is
 * below `first_tail`, and otherwise i * N + `tail_base`. */
typedef struct RangeCursors {
  alignas(16) long long from;
  long long to;
} RangeCursors;

typedef struct RangeOffsets {
  alignas(16) int head_base;
  int first_tail, tail_base;
} RangeOffsets;

typedef struct WarpRanges {
  RangeCursors cursors[32];
  RangeOffsets offsets[32];
} WarpRanges;
