/* The scans with the option `segments` or `keys`. */
#include "kernels/algorithms/scan/scan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { KEYS = SCAN_OPERAND_COUNT };
enum { WARP = 32, THREADS = 256, SPLIT_THREADS = 128, SPLIT_BYTES = 16 };

static void plan_by_offsets(Plan *plan, const Job *given) {
  Job retyped = *given, *job = &retyped;
  Program *program = begin_scan(plan, job, "segmented_scan");
  if (!program) return;
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[SCAN_IN].items;
  bool is_large = tiling_is_large(info, job->length + job->segment_count, tiling_held_size(in));
  Tiling tiling = tiling_choose(THREADS, is_large ? 112 : 64,
                                (const Iterator *[]){in, job->operands[SCAN_OUT].items, NULL});
  tiling = tiling_with_head_mask(tiling_fit_totals(tiling, plan_total(job)), MAX_HEAD_MASK_ITEMS);
  int shared_bytes = tiling_items(tiling);
  int64_t tiles =
      max_of(divide_up(job->length + job->segment_count, tiling_items(tiling) - WARP), 1);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "BLOCKS_PER_SM", tiling_blocks_per_sm(tiling, info, shared_bytes));
  program_constant(program, "SPLIT_THREADS", SPLIT_THREADS);
  program_constant(program, "SEARCHES_OWN_SPLITS", !is_large);
  program_integer(program, "tiles", tiles);
  program_integer(program, "prefetch_distance", 2 * tiling_prefetch_distance(tiling, info, in));
  program_pointer(program, "void *", "splits",
                  plan_scratch(plan, is_large ? (tiles + 1) * SPLIT_BYTES : 0));
  if (is_large)
    plan_launch(
        plan, program, "split_tiles",
        (Launch){divide_up((tiles + 1) * WARP, SPLIT_THREADS), SPLIT_THREADS, 0, LAUNCH_PLAIN});
  PlanStep *step = plan_launch(
      plan, program, "scan_tiles",
      (Launch){tiles, tiling.threads, shared_bytes, is_large ? LAUNCH_OVERLAPPING : LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, type_size(plan_total(job)));
}

static void plan_by_keys(Plan *plan, const Job *given) {
  Job retyped = *given, *job = &retyped;
  Program *program = begin_scan(plan, job, "scan_by_key");
  if (!program) return;
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[SCAN_IN].items, *keys = job->operands[KEYS].items;
  Tiling tiling = tiling_for_keyed(info, keys, in, job->operands[SCAN_OUT].items, plan_total(job));
  int64_t tiles = tiling_count(tiling, job->length);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "BLOCKS_PER_SM", tiling_blocks_per_sm(tiling, info, 0));
  program_integer(program, "prefetch_distance",
                  tiling_keyed_prefetch_distance(tiling, info, keys, in));
  PlanStep *step =
      plan_launch(plan, program, "scan_tiles", (Launch){tiles, tiling.threads, 0, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, type_size(plan_total(job)));
}

/* An empty input still has its offsets checked. */
#define BY_OFFSETS SCAN_FORM(plan_by_offsets, {SEGMENTS_OPTION}), .runs_when_empty = true
#define BY_KEYS                                                                                    \
  SCAN_FORM(plan_by_keys,                                                                          \
            {OPERAND_INPUT, "keys", "keys", "key", .option = "keys", .chooses_form = true,         \
             .is_read_apart = true, .length = LENGTH_SAME, .may_be_unbounded = true},              \
            {EQUAL_OPTION(KEYS)})

const Algorithm segmented_inclusive_scan_algorithm = {"inclusive_scan", BY_OFFSETS};
const Algorithm segmented_exclusive_scan_algorithm = {"exclusive_scan", BY_OFFSETS};
const Algorithm inclusive_scan_by_key_algorithm = {"inclusive_scan", BY_KEYS};
const Algorithm exclusive_scan_by_key_algorithm = {"exclusive_scan", BY_KEYS};
