#include "kernels/algorithms/segmented_sort/segmented_sort.h"

#include "kernels/algorithms/merge/merge_layout.h"
#include "kernels/algorithms/merge/merge_pass.h"
#include "kernels/algorithms/merge_sort/merge_sort.h"
#include "kernels/algorithms/segmented_sort/segmented_sort_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { WARP = 32, CUT_THREADS = 256, CHECKED_AT_ONCE = 4 };

typedef struct SegmentedTiling {
  MergeTiling merge;
  int threads;               /* Of a block that sorts a tile. */
  int64_t window_items;      /* See passes.cuh. */
  int64_t tile_items, slack; /* See cuts.cuh. */
} SegmentedTiling;

static int tile_shared_bytes(int threads, MergeTiling merge) {
  return (int)sizeof(TileHeader) + MERGE_GAP_BYTES +
         threads * ((int)sizeof(Crossing) + merge.items * merge.entry_bytes);
}

/* Long segments take fewer passes with large tiles. Short ones gain nothing from those, and a
 * thread sorts fewer items in less time each. A seventeenth of a tile is slack. */
static SegmentedTiling choose_tiling(const Sort *sort) {
  enum { THREADS = 512, MAX_SHORT_MEAN = 128 };
  const DeviceInfo *info = &sort->job->engine->device->info;
  bool are_short = sort->job->length / (sort->segments.items->length - 1) <= MAX_SHORT_MEAN;
  int bytes = sort_entry_bytes(sort), items = sort_thread_items(sort, are_short ? 16 : 22);
  MergeTiling merge = {4, merge_threads(info, items * bytes), items, bytes, false};
  int threads = are_short && sort_is_large(sort) ? THREADS / 2 : THREADS;
  while (threads > WARP && tile_shared_bytes(threads, merge) > info->shared_per_block) threads /= 2;
  merge.threads = (int)min_of(merge.threads, threads);

  int64_t window = min_of(merge_tile_items(merge), merge.threads * items * 16 / 17);
  if (window / WARP >= 8) window -= window % WARP;
  int64_t tile_items = window * (threads / merge.threads);
  return (SegmentedTiling){merge, threads, window, tile_items,
                           (int64_t)threads * items - tile_items};
}

static void declare_places(Plan *plan, Program *program, const Sort *sort, SegmentedTiling tiling) {
  int passes = count_merge_passes(sort->job->length, tiling.tile_items, tiling.merge.ways);
  Places keys = plan_places(plan, sort, sort->keys, passes);
  Places values = plan_places(plan, sort, sort->values, passes);
  program_pointer(program, "Key *", "even_keys", keys.scratch[0]);
  program_pointer(program, "Key *", "odd_keys", keys.scratch[1]);
  program_pointer(program, "Value *", "even_values", values.scratch[0]);
  program_pointer(program, "Value *", "odd_values", values.scratch[1]);
}

/* Segments of one length need no checks. */
static void plan_cuts(Plan *plan, Program *program, const Sort *sort, int64_t tiles) {
  enum { CHECKING_BLOCKS_PER_SM = 8 };
  int64_t checked = sort->segments.word.integer ? 0 : sort->segments.items->length - 1;
  int64_t cutting = divide_up(tiles + 1, CUT_THREADS);
  int64_t checking =
      min_of(divide_up(checked, (int64_t)CUT_THREADS * CHECKED_AT_ONCE),
             (int64_t)sort->job->engine->device->info.sm_count * CHECKING_BLOCKS_PER_SM);
  program_constant(program, "HAS_MANY_SEGMENTS", sort->segments.items->length > INT32_MAX / 4);
  program_constant(program, "CUT_THREADS", CUT_THREADS);
  program_constant(program, "CHECKED_AT_ONCE", CHECKED_AT_ONCE);
  program_integer(program, "tiles", tiles);
  program_integer(program, "cutters", cutting * CUT_THREADS);
  program_pointer(program, "void *", "cuts", plan_scratch(plan, (tiles + 1) * (int)sizeof(Cut)));
  program_pointer(program, "u64 *", "max_passes", plan_self_clearing_counter(plan));
  plan_launch(plan, program, "find_cuts",
              (Launch){cutting + checking, CUT_THREADS, 0, LAUNCH_PLAIN});
}

/* Keys of one register, in the default order, leave room for more threads. */
static void plan_tiles(Plan *plan, Program *program, const Sort *sort, SegmentedTiling tiling,
                       int64_t tiles) {
  bool is_light = !sort->less && sort_register_bytes(sort->keys.in, sort->values.in) == 4;
  int max_threads = is_light ? RESIDENT_THREADS * 3 / 2 : RESIDENT_THREADS;
  const DeviceInfo *info = &plan->job->engine->device->info;
  int shared_bytes = tile_shared_bytes(tiling.threads, tiling.merge);
  int resident = tiling_resident_blocks(info, max_threads / tiling.threads, shared_bytes);
  program_constant(program, "SORT_THREADS", tiling.threads);
  program_constant(program, "SORT_BLOCKS_PER_SM", resident);
  program_integer(program, "tile_items", tiling.tile_items);
  program_integer(program, "slack", tiling.slack);
  program_integer(program, "prefetch_distance", (int64_t)info->sm_count * resident);
  plan_launch(plan, program, "sort_tiles",
              (Launch){tiles, tiling.threads, shared_bytes, LAUNCH_OVERLAPPING});
}

static void plan_passes(Plan *plan, Program *program, SegmentedTiling tiling, int64_t length) {
  const DeviceInfo *info = &plan->job->engine->device->info;
  MergeTiling merge = tiling.merge;
  int64_t windows = max_of(divide_up(length, tiling.window_items), 1);
  int64_t blocks = (int64_t)plan_cooperating_sms(plan) * merge_blocks_per_sm(info, merge);
  plan_check_tiles(plan, windows);
  declare_merge(plan, program, merge, windows);
  program_constant(program, "WINDOWS_PER_TILE", tiling.threads / merge.threads);
  program_integer(program, "window_items", tiling.window_items);
  program_integer(program, "windows", windows);
  program_grid_barrier(plan, program);
  plan_launch(plan, program, "merge_long",
              (Launch){min_of(blocks, windows), merge.threads, merge_shared_bytes(merge),
                       LAUNCH_COOPERATIVE});
}

void plan_segmented_sort(Plan *plan, const Sort *sort) {
  SegmentedTiling tiling = choose_tiling(sort);
  int64_t length = sort->job->length, tiles = max_of(divide_up(length, tiling.tile_items), 1);
  Program *program = plan_sort_program(plan, sort, "algorithms/segmented_sort", "segmented_sort");
  declare_entries(program, sort, tiling.merge.items);
  declare_places(plan, program, sort, tiling);
  plan_cuts(plan, program, sort, tiles);
  plan_tiles(plan, program, sort, tiling, tiles);
  plan_passes(plan, program, tiling, length);
}
