/* merge: two sorted inputs into one output. */
#include "kernels/algorithms/merge/merge_pass.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { FIRST, SECOND, LESS, OUT };

/* A large input has large tiles, since the search for each tile's splits misses the cache. */
static MergeTiling choose_tiling(const Job *job) {
  enum { LARGE_THREADS = 512 };
  const DeviceInfo *info = &job->engine->device->info;
  int bytes = type_size(job->common), held = tiling_register_bytes(job->common);
  if (!tiling_is_large(info, job->length, bytes)) {
    int items = merge_thread_items(64, held, 8);
    return (MergeTiling){2, merge_threads(info, items * bytes), items, bytes, true};
  }
  int items = merge_thread_items(96, held, 22), room = info->shared_per_sm / 2 - SHARED_RESERVED;
  return (MergeTiling){2, merge_fit_threads(LARGE_THREADS, items * bytes, room), items, bytes,
                       false};
}

static void plan_on_device(Plan *plan, const Job *job) {
  MergeTiling tiling = choose_tiling(job);
  int64_t tiles = divide_up(job->length, merge_tile_items(tiling));
  Program *program = plan_program(plan, job, "merge");
  declare_merge(plan, program, tiling, tiles);
  plan_merge_pass(plan, program, tiling, tiles, LAUNCH_PLAIN);
}

const Algorithm merge_algorithm = {
    "merge",
    "algorithms/merge",
    .operands = {[FIRST] = {OPERAND_INPUT, "first", "the first input", .position = 1},
                 [SECOND] = {OPERAND_INPUT, "second", "the second input", .position = 2,
                             .length = LENGTH_ADDED, .items = ITEMS_COMMON},
                 [LESS] = {OPTIONAL_COMPARATOR("less"), .position = 3, .is_order = true,
                           .items = ITEMS_COMMON},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME, .items = ITEMS_COMMON}},
    .results = {{RESULT_FRONT, .output = OUT}},
    .implementations = {[TARGET_DEVICE] = plan_on_device,
                        [TARGET_CUB] = plan_entry_call,
                        [TARGET_HOST] = plan_entry_call},
};
