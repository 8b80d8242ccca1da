/* select, select_flagged, unique and partition. They share one kernel (compact.cuh), and differ in
 * how they choose the items to keep. */
#include <stdalign.h>

#include "kernels/algorithms/select/select_layout.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

/* CRITERION is the predicate, the flags or the equality. */
enum { IN, CRITERION, OUT, COUNT };

enum { SHARED_OVERHEAD = sizeof(SelectHeader) + STAGING_PADDING };

typedef struct Tuning {
  int threads, thread_bytes;
  bool is_persistent; /* Just enough blocks to fill the GPU, each of which takes many tiles. */
} Tuning;

/* A small input needs small tiles to occupy every SM. A large input is faster with large tiles,
 * since each tile pays for a look-back.
 *
 * Wide items, and items with flags, are bound by memory. Persistent blocks keep the memory busy
 * during a look-back. Items of one or two bytes are bound by instructions, and many short-lived
 * blocks hide those instructions' latency better. */
static Tuning choose_tuning(const DeviceInfo *info, const Iterator *in, bool has_flags) {
  int size = type_size(in->type);
  if (!tiling_is_large(info, in)) return (Tuning){256, 64, false};
  if (size > 2) return (Tuning){512, 128, true};
  if (has_flags) return (Tuning){256, 128, true};
  return (Tuning){256, size == 2 ? 144 : 128, false};
}

static Tiling choose_tiling(const DeviceInfo *info, Tuning tuning, const Iterator *in,
                            const Iterator *flags) {
  /* A thread holds its items and its flags at once, as if they were zipped. */
  Iterator held = {ITERATOR_ZIP, in->type, .part_count = flags ? 2 : 1,
                   .parts = (const Iterator *[]){in, flags}};
  int thread_bytes = tuning.thread_bytes * type_size(in->type) / tiling_register_bytes(in->type);
  Tiling tiling = tiling_choose(tuning.threads, thread_bytes, (const Iterator *[]){&held, NULL});
  return tiling_fit_shared(tiling, info, type_size(in->type), SHARED_OVERHEAD);
}

static void plan_on_device(Plan *plan, const Job *job) {
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[IN].items, *flags = job->operands[CRITERION].items;
  const Iterator *out = job->operands[OUT].items;
  Tuning tuning = choose_tuning(info, in, flags != NULL);
  Tiling tiling = choose_tiling(info, tuning, in, flags);
  int shared_bytes = tiling_items(tiling) * type_size(in->type) + SHARED_OVERHEAD;
  int blocks_per_sm = tiling_blocks_per_sm(tiling, info, shared_bytes);
  int64_t tiles = tiling_count(tiling, job->length);
  int64_t blocks =
      tuning.is_persistent ? min_of(tiles, (int64_t)info->sm_count * blocks_per_sm) : tiles;

  Program *program = plan_program(plan, job, job->algorithm->name);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", blocks_per_sm);
  program_constant(program, "IS_PERSISTENT", tuning.is_persistent);
  program_constant(program, "WRITES_VECTORS", tiling_writes_vectors(in->type, out));
  program_integer(program, "tiles", tiles);
  program_pointer(program, "u64 *", "tiles_claimed", plan_self_clearing_counter(plan));
  program_integer(program, "in_place", job->is_in_place);
  program_integer(program, "skew", iterator_skew(out));
  PlanStep *step = plan_launch(plan, program, "compact_tiles",
                               (Launch){blocks, tiling.threads, shared_bytes, false});
  step_look_back(plan, step, tiles, sizeof(int64_t));
}

static void plan_with_cub(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, job->algorithm->name);
  program_constant(program, "IN_PLACE", job->is_in_place);
  plan_call(plan, program);
}

static void plan_unique_with_cub(Plan *plan, const Job *job) {
  if (job->is_in_place)
    plan_fail(plan, error_of_kind(ERROR_UNSUPPORTED, "this CUB cannot do that in place"));
  plan_entry_call(plan, job);
}

static Error *check(Job *job) { return check_look_back_length(job->length); }

#define PREDICATE OPERAND_PREDICATE, "keep", "the predicate", .position = 2
#define SELECT_FAMILY(with_cub)                                                                    \
  .folder = "algorithms/select", .check = check,                                                   \
  .operands[COUNT] = {OPERAND_COUNT, .name = "count"}, .runs_when_empty = true,                    \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = (with_cub),                                                   \
                      [TARGET_HOST] = plan_entry_call}

/* The output of an algorithm that drops the items that it does not keep. Even in place, the flags
 * may be computed from the items: a tile reads both before it publishes its count. */
#define DROPS_THE_REST                                                                             \
  .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_COUNTED, .count = COUNT,                   \
                    .default_output = DEFAULT_NEW_BUFFER_OR_IN_PLACE},                             \
  .results = {{RESULT_COUNTED, OUT, COUNT}}, .aliasing = ALIAS_WHOLE

const Algorithm select_algorithm = {
    "select",       .operands[IN] = {MAIN_INPUT}, .operands[CRITERION] = {PREDICATE},
    DROPS_THE_REST, SELECT_FAMILY(plan_with_cub),
};

const Algorithm select_flagged_algorithm = {
    "select_flagged",
    .operands[IN] = {MAIN_INPUT, .noun = "item", .may_be_unbounded = true,
                     .length_from = CRITERION},
    .operands[CRITERION] = {OPERAND_INPUT, "flags", "the flags", "flag", .position = 2,
                            .items = ITEMS_SCALARS, .length = LENGTH_SAME, .may_be_unbounded = true,
                            .length_from = IN},
    DROPS_THE_REST,
    SELECT_FAMILY(plan_with_cub),
};

const Algorithm unique_algorithm = {
    "unique",
    .operands[IN] = {MAIN_INPUT},
    .operands[CRITERION] = {OPTIONAL_COMPARATOR("equal"), .option = "equal"},
    DROPS_THE_REST,
    SELECT_FAMILY(plan_unique_with_cub),
};

const Algorithm partition_algorithm = {
    "partition",
    .operands[IN] = {MAIN_INPUT},
    .operands[CRITERION] = {PREDICATE},
    .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME},
    .results = {{RESULT_COUNTED, OUT, COUNT}, {RESULT_REST, OUT, COUNT}},
    .why_not_in_place = "a partition needs a second buffer",
    SELECT_FAMILY(plan_entry_call),
};
