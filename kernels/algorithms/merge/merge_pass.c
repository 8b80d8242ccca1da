#include "kernels/algorithms/merge/merge_pass.h"

#include "kernels/algorithms/merge/merge_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { WARP = 32, SPLIT_THREADS = 128, MERGE_THREADS = 256 };

int merge_thread_items(int thread_bytes, int register_bytes, int max_items) {
  return (int)min_of(thread_bytes / max_of(register_bytes, 4), max_items) | 1;
}

static int block_bytes(int threads, int thread_bytes) {
  return (int)sizeof(MergeHeader) + MERGE_GAP_BYTES + threads * thread_bytes;
}

int merge_shared_bytes(MergeTiling tiling) {
  return block_bytes(tiling.threads, tiling.items * tiling.entry_bytes);
}

int merge_blocks_per_sm(const DeviceInfo *info, MergeTiling tiling) {
  return tiling_resident_blocks(info, RESIDENT_THREADS / tiling.threads,
                                merge_shared_bytes(tiling));
}

int merge_fit_threads(int threads, int thread_bytes, int shared_bytes) {
  while (threads > WARP && block_bytes(threads, thread_bytes) > shared_bytes) threads /= 2;
  return threads;
}

int merge_threads(const DeviceInfo *info, int thread_bytes) {
  return merge_fit_threads(MERGE_THREADS, thread_bytes, info->shared_per_sm / 2 - SHARED_RESERVED);
}

/* Tiles start at whole cache lines, unless that would waste much of a small one. A merge of four
 * runs leaves one thread spare (merge_noted_tile). */
int merge_tile_items(MergeTiling tiling) {
  int items = (tiling.threads - (tiling.ways == 4)) * tiling.items;
  return items < 8 * WARP ? items : items / WARP * WARP;
}

/* How many lanes search together for one tile's splits. More lanes take fewer steps, but load more
 * keys in all. So a search only gets threads that would otherwise be idle. */
static int split_lanes(const DeviceInfo *info, MergeTiling tiling, int64_t tiles) {
  int lanes =
      power_of_two_within((int64_t)info->sm_count * (tiling.ways == 4 ? 1024 : 256) / tiles);
  return (int)min_of(max_of(lanes, tiling.ways == 4 ? 8 : 1), WARP);
}

void declare_merge(Plan *plan, Program *program, MergeTiling tiling, int64_t max_tiles) {
  const DeviceInfo *info = &plan->job->engine->device->info;
  program->thread_items += tiling.ways * tiling.items;
  program_constant(program, "WAYS", tiling.ways);
  program_constant(program, "THREADS", tiling.threads);
  program_constant(program, "ITEMS", tiling.items);
  program_constant(program, "TILE_ITEMS", merge_tile_items(tiling));
  program_constant(program, "ENTRY_BYTES", tiling.entry_bytes);
  program_constant(program, "BLOCKS_PER_SM", merge_blocks_per_sm(info, tiling));
  program_constant(program, "SPLIT_THREADS", SPLIT_THREADS);
  program_constant(program, "SEARCHES_OWN_SPLITS", tiling.searches_own_splits);
  int64_t split_bytes = tiling.searches_own_splits ? 0 : max_tiles * tiling.ways * 8;
  program_pointer(program, "i64 *", "splits", plan_scratch(plan, split_bytes));
  program_integer(program, "lanes", split_lanes(info, tiling, max_tiles));
}

void plan_merge_pass(Plan *plan, Program *program, MergeTiling tiling, int64_t tiles,
                     LaunchKind first_kind) {
  if (!tiling.searches_own_splits) {
    int64_t threads = tiles * program_word(program, "i64 ", "lanes")->integer;
    plan_launch(plan, program, "split_tiles",
                (Launch){divide_up(threads, SPLIT_THREADS), SPLIT_THREADS, 0, first_kind});
  }
  plan_launch(plan, program, "merge_tiles",
              (Launch){tiles, tiling.threads, merge_shared_bytes(tiling),
                       tiling.searches_own_splits ? first_kind : LAUNCH_OVERLAPPING});
}
