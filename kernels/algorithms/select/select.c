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

extern const Algorithm unique_algorithm;

/* What a thread holds of a tile, and what it stages. Sizes are in bytes for one item. */
typedef struct Holding {
  bool stages_offsets; /* See staging.cuh. */
  int size;            /* Of the items as they are held. */
  int held_size;       /* Of all that is loaded or held, with the flags or the predicate's reads. */
  int widest, staged_size;
} Holding;

/* Offsets are staged if the items are much larger than the memory that they come from, and can be
 * computed again cheaply and safely. */
static bool stages_offsets(const Job *job) {
  enum { MAX_COST = 32 };
  const Iterator *in = job->operands[IN].items;
  return job->algorithm != &unique_algorithm && !job->is_in_place && !iterator_can_fault(in) &&
         !iterator_has_table(in) && iterator_cost(in) <= MAX_COST &&
         type_size(in->type) > (int)sizeof(uint16_t) &&
         tiling_register_bytes(in->type) >= 2 * iterator_loaded_size(in);
}

static Holding choose_holding(const Job *job) {
  const Iterator *in = job->operands[IN].items, *flags = job->operands[CRITERION].items;
  const Closure *predicate =
      job->algorithm == &unique_algorithm ? NULL : job->operands[CRITERION].function;
  int loaded = iterator_loaded_size(in), widest = iterator_widest(in), size = type_size(in->type);
  if (flags) {
    loaded += iterator_loaded_size(flags);
    widest = (int)max_of(widest, iterator_widest(flags));
  } else if (predicate) {
    loaded += closure_loaded_size(predicate);
    widest = (int)max_of(widest, closure_widest(predicate, in));
  }
  if (!stages_offsets(job)) return (Holding){false, size, (int)max_of(loaded, size), widest, size};
  loaded = tiling_lazy_size(loaded, in->type);
  return (Holding){true, loaded, loaded, widest, sizeof(uint16_t)};
}

typedef struct Tuning {
  int threads, thread_bytes;
  bool is_persistent; /* Just enough blocks to fill the GPU, each of which takes many tiles. */
} Tuning;

/* A small input needs small tiles to occupy every SM. A large input is faster with large tiles,
 * since each tile pays for a look-back.
 *
 * Wide items, and items with flags, are bound by memory. Persistent blocks keep the memory busy
 * during a look-back. Items of one or two bytes, and zips of bytes, are bound by instructions, and
 * many short-lived blocks hide those instructions' latency better. They also suit wide items that
 * are read again as they are written, since those must still be in L2. */
static Tuning choose_tuning(const DeviceInfo *info, const Job *job, Holding holding) {
  if (!tiling_is_large(info, job->length, holding.size))
    return (Tuning){256, holding.stages_offsets ? 16 * (int)min_of(holding.size, 4) : 64, false};
  bool reads_again = holding.stages_offsets && iterator_loaded_size(job->operands[IN].items) > 0;
  if (holding.size > 2 && holding.widest == 1 && holding.stages_offsets)
    return (Tuning){256, 192, false};
  if (holding.size > 2) return reads_again ? (Tuning){256, 64, false} : (Tuning){512, 128, true};
  if (holding.stages_offsets) return (Tuning){256, 128, true};
  if (job->operands[CRITERION].items) return (Tuning){256, 128, true};
  return (Tuning){256, holding.size == 2 ? 144 : 128, false};
}

static Tiling choose_tiling(const DeviceInfo *info, Tuning tuning, Holding holding, Type item) {
  int thread_bytes = tuning.thread_bytes;
  if (!holding.stages_offsets)
    thread_bytes = thread_bytes * holding.size / tiling_register_bytes(item);
  Tiling tiling = tiling_for_sizes(tuning.threads, thread_bytes, holding.widest, holding.held_size);
  return tiling_fit_shared(tiling, info, holding.staged_size, SHARED_OVERHEAD);
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Job narrowed = plan_narrow_input(plan, given), *job = &narrowed;
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[IN].items, *out = job->operands[OUT].items;
  Holding holding = choose_holding(job);
  Tuning tuning = choose_tuning(info, job, holding);
  Tiling tiling = choose_tiling(info, tuning, holding, in->type);
  int shared_bytes = tiling_items(tiling) * holding.staged_size + SHARED_OVERHEAD;
  int blocks_per_sm = tiling_blocks_per_sm(tiling, info, shared_bytes);
  int64_t tiles = tiling_count(tiling, job->length);
  int64_t blocks =
      tuning.is_persistent ? min_of(tiles, (int64_t)info->sm_count * blocks_per_sm) : tiles;

  Program *program = plan_program(plan, job, job->algorithm->name);
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_constant(program, "STAGES_OFFSETS", holding.stages_offsets);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", blocks_per_sm);
  program_constant(program, "IS_PERSISTENT", tuning.is_persistent);
  program_constant(program, "WRITES_VECTORS", tiling_writes_vectors(in->type, out));
  program_integer(program, "tiles", tiles);
  program_pointer(program, "u64 *", "tiles_claimed", plan_self_clearing_counter(plan));
  program_integer(program, "in_place", job->is_in_place);
  program_integer(program, "skew", iterator_skew(out));
  PlanStep *step = plan_launch(plan, program, "compact_tiles",
                               (Launch){blocks, tiling.threads, shared_bytes, LAUNCH_PLAIN});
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
