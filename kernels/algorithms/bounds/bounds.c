/* lower_bound and upper_bound: where each needle belongs in a sorted input. */
#include "kernels/algorithms/copy/copy.h"
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { NEEDLES, SORTED, LESS, OUT };

/* A thread has up to MAX_NEEDLES, in up to NEEDLE_BYTES of registers. */
enum { MIN_THREADS = 64, MAX_THREADS = 1024, MAX_NEEDLES = 4, NEEDLE_BYTES = 32 };

extern const Algorithm upper_bound_algorithm;

static Program *plan_bounds_program(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "bounds");
  program_constant(program, "IS_UPPER", job->algorithm == &upper_bound_algorithm);
  program_constant(program, "SORTED_FITS_INT", job->operands[SORTED].items->length <= INT32_MAX);
  return program;
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, plan_bounds_program(plan, job));
}

/* How many sorted items there are for each one of the index; or 1 if no index pays. */
static int64_t index_spacing(const Job *job) {
  enum { MIN_SPACING_BYTES = 64, MAX_SPACING = 256, L2_SHARE = 3, MIN_NEEDLES_PER_ITEM = 2 };
  const Iterator *sorted = job->operands[SORTED].items;
  int64_t l2_bytes = job->engine->device->info.l2_bytes, size = type_size(job->common);
  if (sorted->length * iterator_stored_size(sorted) <= l2_bytes / 2) return 1;
  int64_t spacing = max_of(power_of_two_within(MIN_SPACING_BYTES / size), 4);
  int64_t max_items = min_of(l2_bytes / L2_SHARE / size, job->length / MIN_NEEDLES_PER_ITEM);
  while (sorted->length / spacing > max_items && spacing <= MAX_SPACING) spacing *= 2;
  return spacing <= min_of(MAX_SPACING, sorted->length) ? spacing : 1;
}

/* Plans a copy of the last of every `spacing` sorted items, and returns its address. */
static void *plan_index(Plan *plan, const Job *job, int64_t spacing) {
  const Iterator *const *sorted = &job->operands[SORTED].items;
  int64_t length = (*sorted)->length / spacing;
  const Iterator *index = plan_scratch_buffer(plan, job->common, length);
  Iterator samples = {
      ITERATOR_STRIDED, (*sorted)->type, length, {{spacing - 1}, {spacing}}, 1, sorted, NULL};
  Job copy = copy_job(job, plan_iterator(plan, samples), index);
  plan_include(plan, &copy);
  return index->words[0].pointer;
}

/* The depth of the table in shared memory. Filling in one of its items costs a load, as a step of a
 * search does. So a block with few needles gets a small table. */
static int table_levels(const Job *job, int64_t sampled_length, int64_t block_needles) {
  int64_t max_bytes = job->engine->device->info.shared_per_block;
  int64_t max_items = min_of(max_bytes / type_size(job->common), block_needles / 2);
  int levels = 0;
  while (2 << levels <= max_items && 1 << levels < sampled_length) levels++;
  return levels;
}

static void plan_on_device(Plan *plan, const Job *job) {
  const DeviceInfo *info = &job->engine->device->info;
  if (job->operands[SORTED].items->length == 0) {
    Iterator zeros = {ITERATOR_CONSTANT, type_of(SCALAR_I64), .length = job->length};
    Job fill = copy_job(job, plan_iterator(plan, zeros), job->operands[OUT].items);
    plan_include(plan, &fill);
    return;
  }
  int needles =
      power_of_two_within(min_of(NEEDLE_BYTES / tiling_register_bytes(job->common), MAX_NEEDLES));
  int threads = power_of_two_within(job->length / needles / info->sm_count);
  threads = (int)min_of(max_of(threads, MIN_THREADS), MAX_THREADS);
  int64_t blocks = min_of(divide_up(job->length, (int64_t)threads * needles),
                          (int64_t)info->sm_count * (threads < MAX_THREADS ? 2 : 1));
  int64_t spacing = index_spacing(job);
  int64_t sampled_length = job->operands[SORTED].items->length / spacing;
  void *index = spacing > 1 ? plan_index(plan, job, spacing) : NULL;
  int levels =
      table_levels(job, sampled_length, max_of(job->length / blocks, (int64_t)threads * needles));

  Program *program = plan_bounds_program(plan, job);
  program->thread_items = 4 * needles;
  program_constant(program, "NEEDLES", needles);
  program_constant(program, "MAX_THREADS", MAX_THREADS);
  program_constant(program, "HAS_INDEX", spacing > 1);
  program_pointer(program, "Key *", "index", index);
  program_integer(program, "spacing", spacing);
  program_integer(program, "sampled_length", sampled_length);
  program_integer(program, "levels", levels);
  program_integer(program, "stride", divide_up(sampled_length, 1 << levels));
  plan_launch(plan, program, "find_bounds",
              (Launch){blocks, threads, type_size(job->common) << levels, LAUNCH_PLAIN});
}

#define BOUNDS_FAMILY                                                                              \
  .folder = "algorithms/bounds",                                                                   \
  .operands = {[NEEDLES] = {OPERAND_INPUT, "needles", "the needles", .position = 2},               \
               [SORTED] = {OPERAND_INPUT, "sorted", "the sorted input", .position = 1,             \
                           .length = LENGTH_OWN, .items = ITEMS_COMMON},                           \
               [LESS] = {OPTIONAL_COMPARATOR("less"), .position = 3, .is_order = true,             \
                         .items = ITEMS_COMMON},                                                   \
               [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME, .items = ITEMS_I64}},            \
  .results = {{RESULT_FRONT, .output = OUT}},                                                      \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = plan_cub_or_host,                                             \
                      [TARGET_HOST] = plan_cub_or_host}

const Algorithm lower_bound_algorithm = {"lower_bound", BOUNDS_FAMILY};
const Algorithm upper_bound_algorithm = {"upper_bound", BOUNDS_FAMILY};
