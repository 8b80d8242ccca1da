/* run_lengths: the first item of each run of equal neighbours, and the run's length. */
#include <stdalign.h>

#include "kernels/algorithms/run_lengths/run_lengths_layout.h"
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, EQUAL, FIRSTS, LENGTHS, COUNT };
enum { THREADS = 256, MAX_THREAD_ITEMS = 64 };
enum { SHARED_OVERHEAD = sizeof(RunLengthsHeader) + STAGING_PADDING };

/* The shared memory that one item of a tile takes. */
static int shared_item_bytes(Type item) { return type_size(item) + (int)sizeof(uint16_t); }

/* As for a select, a large input gets larger tiles, since each tile pays for a look-back.
 * MAX_THREAD_ITEMS keeps the offsets of narrow items from filling shared memory. */
static Tiling choose_tiling(const DeviceInfo *info, const Iterator *in) {
  int register_bytes = tiling_is_large(info, in->length, tiling_held_size(in)) ? 128 : 64;
  int items = (int)min_of(register_bytes / tiling_register_bytes(in->type), MAX_THREAD_ITEMS);
  Tiling tiling =
      tiling_choose(THREADS, items * type_size(in->type), (const Iterator *[]){in, NULL});
  return tiling_fit_shared(tiling, info, shared_item_bytes(in->type), SHARED_OVERHEAD);
}

static void plan_on_device(Plan *plan, const Job *job) {
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[IN].items, *firsts = job->operands[FIRSTS].items;
  Tiling tiling = choose_tiling(info, in);
  int shared_bytes = tiling_items(tiling) * shared_item_bytes(in->type) + SHARED_OVERHEAD;
  int64_t tiles = tiling_count(tiling, job->length);

  Program *program = plan_program(plan, job, "run_lengths");
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", tiling_blocks_per_sm(tiling, info, shared_bytes));
  program_constant(program, "WRITES_VECTORS", tiling_writes_vectors(in->type, firsts));
  program_integer(program, "skew", iterator_skew(firsts));
  program_integer(program, "prefetch_distance", tiling_prefetch_distance(tiling, info, in));
  PlanStep *step = plan_launch(plan, program, "encode_runs",
                               (Launch){tiles, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, sizeof(Heads));
}

const Algorithm run_lengths_algorithm = {
    "run_lengths",
    "algorithms/run_lengths",
    .operands = {[IN] = {MAIN_INPUT},
                 [EQUAL] = {OPTIONAL_COMPARATOR("equal"), .option = "equal"},
                 [FIRSTS] = {OUT_OPTION("firsts"), .length = LENGTH_COUNTED, .count = COUNT},
                 [LENGTHS] = {OUT_OPTION("lengths"), .length = LENGTH_COUNTED, .count = COUNT,
                              .items = ITEMS_I64},
                 [COUNT] = {OPERAND_COUNT, .name = "count"}},
    .results = {{RESULT_COUNTED, FIRSTS, COUNT}, {RESULT_COUNTED, LENGTHS, COUNT}},
    .runs_when_empty = true,
    .implementations = {[TARGET_DEVICE] = plan_on_device,
                        [TARGET_CUB] = plan_entry_call,
                        [TARGET_HOST] = plan_entry_call},
};
