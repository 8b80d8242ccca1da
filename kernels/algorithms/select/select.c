/* select, select_flagged, unique and partition. They share one kernel (compact.cuh), and differ in
 * how they choose the items to keep. */
#include <stdalign.h>

#include "kernels/algorithms/order/sort_request.h"
#include "kernels/algorithms/select/select_layout.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/overlap.h"
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

/* CRITERION is the predicate, the flags or the equality. */
enum { IN, CRITERION, OUT, COUNT };

/* The further operands of unique, and then those of a three-way partition. */
enum { VALUES = COUNT + 1, VALUES_OUT };
enum { SECOND = COUNT + 1, SECOND_OUT, SECOND_COUNT, REST_OUT, REST_COUNT };

enum { SHARED_OVERHEAD = sizeof(SelectHeader) + STAGING_GAP_BYTES + STAGING_PADDING };

extern const Algorithm unique_algorithm, three_way_partition_algorithm;

static bool is_three_way(const Job *job) {
  return job->algorithm == &three_way_partition_algorithm;
}

static bool has_values(const Job *job) {
  return job->algorithm == &unique_algorithm && job->operands[VALUES].items;
}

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
  int loaded = iterator_loaded_size(in), widest = iterator_widest(in), size = type_size(in->type);
  if (flags) {
    loaded += iterator_loaded_size(flags);
    widest = (int)max_of(widest, iterator_widest(flags));
  }
  FOR_EACH_OPERAND(i, job->algorithm) {
    if (job->algorithm->operands[i].kind != OPERAND_PREDICATE) continue;
    const Closure *predicate = job->operands[i].function;
    loaded += closure_loaded_size(predicate);
    widest = (int)max_of(widest, closure_widest(predicate, in));
  }
  int staged_size = size + (has_values(job) ? (int)sizeof(uint16_t) : 0);
  if (!stages_offsets(job))
    return (Holding){false, size, (int)max_of(loaded, size), widest, staged_size};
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
static Tuning tuning_of_select(const DeviceInfo *info, const Job *job, Holding holding) {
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

/* A three-way partition needs registers for its second ranks, and unique for its values. Their
 * threads therefore hold fewer items. */
static Tuning choose_tuning(const DeviceInfo *info, const Job *job, Holding holding) {
  Tuning tuning = tuning_of_select(info, job, holding);
  bool is_narrow = holding.size <= 2;
  int max_bytes = tuning.thread_bytes;
  if (has_values(job)) max_bytes = is_narrow ? 32 + 16 * holding.size : 96;
  if (is_three_way(job) && (is_narrow || holding.stages_offsets)) max_bytes = 96;
  if (is_three_way(job) && !tiling_is_large(info, job->length, holding.size) &&
      !holding.stages_offsets)
    return (Tuning){512, holding.size == 1 ? 16 : 32, false};
  tuning.thread_bytes = (int)min_of(tuning.thread_bytes, max_bytes);
  return tuning;
}

static Tiling choose_tiling(const DeviceInfo *info, Tuning tuning, Holding holding, Type item) {
  int thread_bytes = tuning.thread_bytes;
  if (!holding.stages_offsets)
    thread_bytes = thread_bytes * holding.size / tiling_register_bytes(item);
  Tiling tiling = tiling_for_sizes(tuning.threads, thread_bytes, holding.widest, holding.held_size);
  return tiling_fit_shared(tiling, info, holding.staged_size, SHARED_OVERHEAD);
}

static void declare_three_ways(Program *program, const Job *job) {
  program_word(program, "i64 ", "capacity")->integer = job_capacity_for(job, COUNT);
  program_integer(program, "second_capacity", job_capacity_for(job, SECOND_COUNT));
  program_integer(program, "rest_capacity", job_capacity_for(job, REST_COUNT));
  if (job->target != TARGET_DEVICE) return;
  program_integer(program, "second_skew", iterator_skew(job->operands[SECOND_OUT].items));
  program_integer(program, "rest_skew", iterator_skew(job->operands[REST_OUT].items));
}

/* The host has one loop for unique with and without values. */
static Program *begin_program(Plan *plan, const Job *job) {
  const char *source = is_three_way(job)                               ? "three_way"
                       : has_values(job) && job->target != TARGET_HOST ? "unique_by_key"
                                                                       : job->algorithm->name;
  Program *program = plan_program(plan, job, source);
  if (is_three_way(job)) declare_three_ways(program, job);
  return program;
}

static bool writes_vectors(const Job *job) {
  Type item = job->operands[IN].items->type;
  return tiling_writes_vectors(item, job->operands[OUT].items) &&
         (!is_three_way(job) || (tiling_writes_vectors(item, job->operands[SECOND_OUT].items) &&
                                 tiling_writes_vectors(item, job->operands[REST_OUT].items)));
}

/* How many values a thread of unique_by_key_device.cuh loads before it stores them. */
static int values_at_once(const Job *job) {
  enum { BYTES = 32, MAX_VALUES = 8 };
  Type value = job->operands[VALUES].items->type;
  return power_of_two_within(min_of(BYTES / tiling_register_bytes(value), MAX_VALUES));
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

  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_constant(program, "STAGES_OFFSETS", holding.stages_offsets);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", blocks_per_sm);
  program_constant(program, "IS_PERSISTENT", tuning.is_persistent);
  program_constant(program, "WRITES_VECTORS", writes_vectors(job));
  if (has_values(job)) program_constant(program, "VALUES_AT_ONCE", values_at_once(job));
  program_integer(program, "tiles", tiles);
  program_pointer(program, "u64 *", "tiles_claimed", plan_self_clearing_counter(plan));
  program_integer(program, "in_place", job->is_in_place);
  program_integer(program, "skew", iterator_skew(out));
  PlanStep *step = plan_launch(plan, program, "compact_tiles",
                               (Launch){blocks, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, sizeof(int64_t));
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, begin_program(plan, job));
}

/* CUB has separate calls for a selection in place. */
static void plan_with_cub(Plan *plan, const Job *job) {
  Program *program = begin_program(plan, job);
  program_constant(program, "IN_PLACE", job->is_in_place);
  plan_call(plan, program);
}

static Error *check(Job *job) {
  if (has_values(job) && is_same_memory(job->operands[IN].items, job->operands[OUT].items))
    return error_new("with values, the keys cannot be compacted in place");
  if (has_values(job)) job->aliasing = ALIAS_NONE;
  return check_look_back_length(job->length);
}

#define PREDICATE OPERAND_PREDICATE, "keep", "the predicate", .position = 2
#define COUNTED_OUT(name, counter) OUT_OPTION(name), .length = LENGTH_COUNTED, .count = (counter)
#define SELECT_FAMILY(with_cub)                                                                    \
  .folder = "algorithms/select", .check = check,                                                   \
  .operands[COUNT] = {OPERAND_COUNT, .name = "count"}, .runs_when_empty = true,                    \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = (with_cub),                                                   \
                      [TARGET_HOST] = plan_cub_or_host}

/* The output of an algorithm that drops the items that it does not keep. Even in place, the flags
 * may be computed from the items: a tile reads both before it publishes its count. */
#define DROPS_THE_REST                                                                             \
  .operands[OUT] = {COUNTED_OUT("out", COUNT), .default_output = DEFAULT_NEW_BUFFER_OR_IN_PLACE},  \
  .results[0] = {RESULT_COUNTED, OUT, COUNT}, .aliasing = ALIAS_WHOLE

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
    .operands[IN] = {MAIN_INPUT, .noun = "key"},
    .operands[CRITERION] = {OPTIONAL_COMPARATOR("equal"), .option = "equal"},
    .operands[VALUES] = {VALUES_OPTION, .count = COUNT},
    .operands[VALUES_OUT] = {COUNTED_OUT("values_out", COUNT), .source = VALUES},
    .results[1] = {RESULT_COUNTED, VALUES_OUT, COUNT},
    DROPS_THE_REST,
    SELECT_FAMILY(plan_with_cub),
};

const Algorithm partition_algorithm = {
    "partition",
    .operands[IN] = {MAIN_INPUT},
    .operands[CRITERION] = {PREDICATE},
    .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME},
    .results = {{RESULT_COUNTED, OUT, COUNT}, {RESULT_REST, OUT, COUNT}},
    .why_not_in_place = "a partition needs a second buffer",
    SELECT_FAMILY(plan_cub_or_host),
};

const Algorithm three_way_partition_algorithm = {
    "partition",
    .operands[IN] = {MAIN_INPUT},
    .operands[CRITERION] = {OPERAND_PREDICATE, "keep", "the first predicate", .position = 2},
    .operands[OUT] = {COUNTED_OUT("out", COUNT)},
    .operands[SECOND] = {OPERAND_PREDICATE, "second", "the second predicate", .position = 3,
                         .chooses_form = true},
    .operands[SECOND_OUT] = {COUNTED_OUT("second_out", SECOND_COUNT)},
    .operands[SECOND_COUNT] = {OPERAND_COUNT, .name = "second_count"},
    .operands[REST_OUT] = {COUNTED_OUT("rest_out", REST_COUNT)},
    .operands[REST_COUNT] = {OPERAND_COUNT, .name = "rest_count"},
    .results = {{RESULT_COUNTED, OUT, COUNT},
                {RESULT_COUNTED, SECOND_OUT, SECOND_COUNT},
                {RESULT_COUNTED, REST_OUT, REST_COUNT}},
    .why_not_in_place = "a partition needs a second buffer",
    SELECT_FAMILY(plan_cub_or_host),
};
