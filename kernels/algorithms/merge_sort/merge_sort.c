#include "kernels/algorithms/merge_sort/merge_sort.h"

#include "kernels/algorithms/merge/merge_pass.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

typedef struct SortTiling {
  MergeTiling merge;
  int threads,
      max_threads; /* Of a block of sort_tiles. A thread has as many items as in `merge`. */
} SortTiling;

int sort_entry_bytes(const Sort *sort) {
  Type key = sort->keys.in->type;
  if (!sort->values.in) return type_size(key);
  Type value = sort->values.in->type;
  return (int)round_up(round_up(type_size(key), type_alignment(value)) + type_size(value),
                       max_of(type_alignment(key), type_alignment(value)));
}

bool sort_is_large(const Sort *sort) {
  enum { BYTES_PER_SM = 64 * 1024 };
  return sort->job->length * sort_entry_bytes(sort) >=
         (int64_t)sort->job->engine->device->info.sm_count * BYTES_PER_SM;
}

int sort_thread_items(const Sort *sort, int max_items) {
  bool is_large = sort_is_large(sort);
  return merge_thread_items(is_large ? 128 : 64,
                            sort_register_bytes(sort->keys.in, sort->values.in),
                            is_large ? max_items : 8);
}

int count_merge_passes(int64_t length, int64_t run_length, int ways) {
  int passes = 0;
  for (; run_length < length; run_length *= ways) passes++;
  return passes;
}

/* A small input has small tiles, so that it spreads over the SMs. A large one is sorted in the
 * largest blocks if that saves a pass, though an SM then holds fewer. */
static SortTiling choose_tiling(const Sort *sort) {
  enum { SORT_THREADS = 512, MAX_SORT_THREADS = 1024 };
  const DeviceInfo *info = &sort->job->engine->device->info;
  int64_t length = sort->job->length;
  int bytes = sort_entry_bytes(sort);
  bool is_large = sort_is_large(sort);
  int items = sort_thread_items(sort, 16);
  MergeTiling merge = {is_large ? 4 : 2, merge_threads(info, items * bytes), items, bytes,
                       !is_large};
  int max_threads = merge_fit_threads(MAX_SORT_THREADS, items * bytes, info->shared_per_block);
  int threads = (int)min_of(SORT_THREADS, max_threads);
  if (is_large && count_merge_passes(length, (int64_t)max_threads * items, merge.ways) <
                      count_merge_passes(length, (int64_t)threads * items, merge.ways))
    threads = max_threads;
  return (SortTiling){merge, threads, max_threads};
}

Places plan_places(Plan *plan, const Sort *sort, SortColumn column, int passes) {
  int64_t bytes = column.in ? sort->job->length * type_size(column.in->type) : 0;
  return (Places){{column.out_holds_items ? NULL : plan_scratch(plan, passes > 1 ? bytes : 0),
                   plan_scratch(plan, passes > 0 ? bytes : 0)}};
}

static void *place_with(Places places, int passes_left) {
  return passes_left == 0 ? NULL : places.scratch[passes_left % 2];
}

static void give_places(PlanStep *step, Places keys, Places values, int passes_left) {
  step_pointer(step, "Key *", "keys_from", place_with(keys, passes_left + 1));
  step_pointer(step, "Key *", "keys_to", place_with(keys, passes_left));
  step_pointer(step, "Value *", "values_from", place_with(values, passes_left + 1));
  step_pointer(step, "Value *", "values_to", place_with(values, passes_left));
}

void declare_entries(Program *program, const Sort *sort, int sort_items) {
  program->thread_items += 2 * sort_items;
  program_type(program, "key", sort->keys.in->type);
  program_type(program, "value", (sort->values.in ? sort->values : sort->keys).in->type);
  program_constant(program, "OUT_HOLDS_KEYS", sort->keys.out_holds_items);
  program_constant(program, "OUT_HOLDS_VALUES", sort->values.out_holds_items);
  program_constant(program, "SORT_ITEMS", sort_items);
}

static Program *begin_program(Plan *plan, const Sort *sort, SortTiling tiling) {
  const DeviceInfo *info = &sort->job->engine->device->info;
  Program *program = plan_sort_program(plan, sort, "algorithms/merge_sort", "merge_sort");
  declare_entries(program, sort, tiling.merge.items);
  program_constant(program, "MAX_SORT_THREADS", tiling.max_threads);
  program_integer(program, "prefetch_distance", info->sm_count * RESIDENT_THREADS / tiling.threads);
  return program;
}

void plan_merge_sort(Plan *plan, const Sort *sort) {
  SortTiling tiling = choose_tiling(sort);
  int64_t length = sort->job->length, run_length = (int64_t)tiling.threads * tiling.merge.items;
  int64_t runs = divide_up(length, run_length), tile_items = merge_tile_items(tiling.merge);
  int passes = count_merge_passes(length, run_length, tiling.merge.ways);
  Places keys = plan_places(plan, sort, sort->keys, passes);
  Places values = plan_places(plan, sort, sort->values, passes);
  Program *program = begin_program(plan, sort, tiling);
  declare_merge(plan, program, tiling.merge,
                length / tile_items + divide_up(runs, tiling.merge.ways));

  MergeTiling sorting = tiling.merge;
  sorting.threads = tiling.threads;
  PlanStep *step =
      plan_launch(plan, program, "sort_tiles",
                  (Launch){runs, sorting.threads, merge_shared_bytes(sorting), LAUNCH_PLAIN});
  give_places(step, keys, values, passes);
  step_integer(step, "run_length", run_length);
  step_integer(step, "tiles_per_group", 1);
  for (; passes > 0; passes--, run_length *= tiling.merge.ways) {
    int64_t group = min_of(run_length * tiling.merge.ways, length);
    int64_t tiles_per_group = divide_up(group, tile_items);
    int64_t tiles = length / group * tiles_per_group + divide_up(length % group, tile_items);
    step = plan->steps + plan->step_count;
    plan_merge_pass(plan, program, tiling.merge, tiles, LAUNCH_OVERLAPPING);
    for (; step < plan->steps + plan->step_count; step++) {
      give_places(step, keys, values, passes - 1);
      step_integer(step, "run_length", run_length);
      step_integer(step, "tiles_per_group", tiles_per_group);
    }
  }
}
