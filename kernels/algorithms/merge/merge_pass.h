/* Plans the launches of merge_tile.cuh, for merge and for the passes of the merge sort. */
#pragma once

#include "kernels/runtime/plan.h"

typedef struct MergeTiling {
  int ways; /* How many runs are merged at once: 2 or 4. */
  int threads;
  int items; /* The entries of one thread. It is odd. */
  int entry_bytes;
  bool searches_own_splits; /* Each block finds its splits, and `split_tiles` is not launched. */
} MergeTiling;

/* The most items that a thread should merge, if it holds `thread_bytes` of registers and an entry
 * takes `register_bytes`. */
int merge_thread_items(int thread_bytes, int register_bytes, int max_items);

/* The most threads up to `threads` whose entries fit in `shared_bytes`. It is at least a warp. */
int merge_fit_threads(int threads, int thread_bytes, int shared_bytes);

/* The threads of a block that merges, of which an SM holds at least two if it can. */
int merge_threads(const DeviceInfo *info, int thread_bytes);

int merge_shared_bytes(MergeTiling tiling);
int merge_blocks_per_sm(const DeviceInfo *info, MergeTiling tiling);
int merge_tile_items(MergeTiling tiling);

/* Declares what merge_tile.cuh needs, for passes of at most `max_tiles`. */
void declare_merge(Plan *plan, Program *program, MergeTiling tiling, int64_t max_tiles);

/* Adds one pass's launches of the program's `split_tiles`, if it needs that, and `merge_tiles`. The
 * first of those launches has the kind `first_kind`. */
void plan_merge_pass(Plan *plan, Program *program, MergeTiling tiling, int64_t tiles,
                     LaunchKind first_kind);
