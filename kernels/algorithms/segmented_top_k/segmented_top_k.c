/* top_k with segments: its row, the choice of a method, and the plans that sort or call CUB. */
#include "kernels/algorithms/row_sort/row_sort.h"
#include "kernels/algorithms/segmented_top_k/selection.h"
#include "kernels/algorithms/sort/sort.h"
#include "kernels/support/integers.h"

enum { OUT = SEGMENTS + 1, VALUES_OUT };

/* top_k_sort within segments. CUB's target gets its radix sort, because that orders floats as CUB's
 * top-k does. */
static Sort sort_for(const Job *job, const Iterator *keys, const Iterator *values,
                     OperandValue segments) {
  Sort sort = top_k_sort(job, keys, values);
  sort.segments = segments;
  if (job->target == TARGET_CUB && cub_radix_sort_fits(&sort)) sort.method = SORT_BY_RADIX;
  return sort;
}

/* Checks each segment, and copies its first `copied` items, which are k or none. */
static void plan_fronts(Plan *plan, const Job *job, int64_t copied) {
  enum { THREADS = 256 };
  int64_t slots = job->segment_count * max_of(copied, 1);
  Program *program = plan_program(plan, job, "fronts");
  program_integer(program, "copied", copied);
  program_integer(program, "slots", slots);
  program_constant(program, "THREADS", THREADS);
  if (job->target == TARGET_DEVICE)
    plan_launch(plan, program, "copy_fronts",
                (Launch){divide_up(slots, THREADS), THREADS, 0, LAUNCH_PLAIN});
  else
    plan_call(plan, program);
}

static void plan_by_sorting(Plan *plan, const Job *job) {
  Sort sort =
      sort_for(job, job->operands[IN].items, job->operands[VALUES].items, job->operands[SEGMENTS]);
  sort_into_scratch(plan, &sort, &sort.keys);
  sort_into_scratch(plan, &sort, &sort.values);
  plan_sort(plan, &sort);
  Job sorted = *job;
  sorted.operands[IN].items = sort.keys.out;
  sorted.operands[VALUES].items = sort.values.out;
  plan_fronts(plan, &sorted, job->capacity);
}

/* Sorting is as fast as selecting if the segments are short. */
static void plan_on_device(Plan *plan, const Job *job) {
  enum { MIN_SELECTED_MEAN = 96 };
  Sort sort =
      sort_for(job, job->operands[IN].items, job->operands[VALUES].items, job->operands[SEGMENTS]);
  if (job->length / job->segment_count >= MIN_SELECTED_MEAN && selection_fits(job))
    plan_selection_in_segments(plan, job);
  else if (row_sort_fits(&sort))
    plan_row_sort(plan, &sort, job->capacity);
  else
    plan_by_sorting(plan, job);
}

static void plan_batched(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "batched_top_k");
  program_constant(program, "ROW_ITEMS", (int)job->operands[SEGMENTS].word.integer);
  program_constant(program, "K", (int)job->capacity);
  plan_call(plan, program);
}

/* DeviceBatchedTopK's results are in no order, so they are then sorted as rows of k items. */
static void plan_sorted_batched(Plan *plan, const Job *job) {
  Job unsorted = top_k_into_scratch(plan, job), results = *job;
  results.length = job_max_written(job, OUT);
  const Iterator *keys = unsorted.operands[OUT].items,
                 *values = unsorted.operands[VALUES_OUT].items;
  plan_batched(plan, &unsorted);
  Iterator offsets = *job->operands[SEGMENTS].items;
  offsets.words[1].integer = job->capacity;
  Sort sort = sort_for(&results, keys, values,
                       (OperandValue){plan_iterator(plan, offsets), .word = {job->capacity}});
  plan_sort(plan, &sort);
}

/* DeviceBatchedTopK must know a bound on the segments' length, which offsets do not give. */
static bool fits_batched(const Job *job) {
  enum { MAX_ROW_ITEMS = 1 << 21 };
  int64_t row_length = job->operands[SEGMENTS].word.integer;
  return row_length > 0 && row_length <= MAX_ROW_ITEMS && job->segment_count <= INT32_MAX &&
         !job->operands[IN].items->type.tuple;
}

/* If k items for each segment are more than the input has, the check finds a short segment. */
static void plan_job(Plan *plan, const Job *job) {
  if (job->segment_count == 0) return;
  if (job->capacity == 0 || job->capacity > job->length / job->segment_count)
    plan_fronts(plan, job, 0);
  else if (job->target == TARGET_DEVICE)
    plan_on_device(plan, job);
  else if (job->target == TARGET_HOST || !fits_batched(job))
    plan_by_sorting(plan, job);
  else if (job->operands[SORTED].word.integer)
    plan_sorted_batched(plan, job);
  else
    plan_batched(plan, job);
}

static Error *count_traffic(const Job *job) {
  const Iterator *offsets = job->operands[SEGMENTS].items;
  job->engine->traffic.bytes += offsets->length * iterator_stored_size(offsets);
  return count_top_k_traffic(job);
}

const Algorithm segmented_top_k_algorithm = {
    "top_k",
    "algorithms/segmented_top_k",
    .operands = {TOP_K_INPUTS, [SEGMENTS] = {SEGMENTS_OPTION},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_PER_SEGMENT},
                 [VALUES_OUT] = {OUT_OPTION("values_out"), .length = LENGTH_PER_SEGMENT,
                                 .source = VALUES}},
    .results = {{RESULT_FRONT, .output = OUT}, {RESULT_FRONT, .output = VALUES_OUT}},
    .runs_when_empty = true,
    .count_traffic = count_traffic,
    .implementations = {plan_job, plan_job, plan_job},
};
