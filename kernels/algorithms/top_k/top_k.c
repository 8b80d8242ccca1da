/* top_k: the first k items of a sort. */
#include "kernels/algorithms/top_k/top_k.h"

#include "kernels/algorithms/sort/sort.h"
#include "kernels/algorithms/top_k/top_k_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

#include <math.h>

enum { OUT = TOP_K_INPUT_COUNT, VALUES_OUT };

Type ticket_type(const Job *job) {
  bool is_wide = job->length > UINT32_MAX || sort_key_bytes(job->operands[IN].items->type) > 4;
  return type_of(is_wide ? SCALAR_U128 : SCALAR_U64);
}

void declare_tickets(Program *program, const Job *job) {
  program_constant(program, "IS_LONG", job->length > UINT32_MAX);
  program_type(program, "ticket", ticket_type(job));
}

/* The output of the keys (0) or of the values (1). The two rows have them at different indices. */
static const Iterator *output_of(const Job *job, int column) {
  return job->operands[job->algorithm->results[column].output].items;
}

Sort top_k_sort(const Job *job, const Iterator *keys, const Iterator *values) {
  return (Sort){job, sort_column(keys, output_of(job, 0)), sort_column(values, output_of(job, 1)),
                .is_descending = !job->operands[SMALLEST].word.integer};
}

static void plan_by_sorting(Plan *plan, const Job *job) {
  int64_t k = job_max_written(job, OUT);
  Sort sort = top_k_sort(job, job->operands[IN].items, job->operands[VALUES].items);
  sort_into_scratch(plan, &sort, &sort.keys);
  sort_into_scratch(plan, &sort, &sort.values);
  plan_sort(plan, &sort);
  plan_sort_copy(plan, job, sort.keys.out, job->operands[OUT].items, k);
  plan_sort_copy(plan, job, sort.values.out, job->operands[VALUES_OUT].items, k);
}

/* How many of a sample's best items to keep, so that the input's best k are almost surely no worse
 * than they are. It is four standard deviations above the expected number, and a few more. */
static int64_t sample_rank(int64_t k, int64_t length, int64_t samples) {
  double expected = (double)k * (double)samples / (double)length;
  return (int64_t)(expected + 4 * sqrt(expected)) + 8;
}

/* Plans top_k_device.cuh. Up to MAX_FINALISTS results are put in order by that kernel. If more must
 * be in order, their tickets go to scratch, to be sorted and then gathered. */
static void plan_selection(Plan *plan, const Job *job) {
  enum { THREADS = 1024, THREAD_BYTES = 64, MAX_THREAD_ITEMS = 32, MIN_STRIDE = 16 };
  enum { TILE_ALIGNMENT = 128 };
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[IN].items;
  int64_t length = job->length, k = job_max_written(job, OUT);
  int64_t blocks = min_of(plan_cooperating_sms(plan), divide_up(length, THREADS));
  Tiling tiling = tiling_for_reading(THREADS, THREAD_BYTES, in);
  tiling.vectors = (int)min_of(tiling.vectors, MAX_THREAD_ITEMS / tiling.vector_items);
  int64_t share = round_up(divide_up(length, blocks), TILE_ALIGNMENT);
  int64_t samples = blocks * THREADS, stride = length / samples;
  int64_t rank = sample_rank(k, length, samples);
  bool takes_sample = stride >= MIN_STRIDE && rank < samples / 4;
  bool is_sorted = job->operands[SORTED].word.integer, sorts_later = is_sorted && k > MAX_FINALISTS;
  Type ticket = ticket_type(job);
  /* A list should hold a whole tile, in which equal items may put all the candidates. It takes its
   * memory from L1, so it is no longer than it must be. */
  int64_t list_length =
      takes_sample ? max_of(tiling_items(tiling) + THREADS, 2 * rank * stride / blocks) : share;
  int64_t room = (info->shared_per_block - TOP_K_SHARED_BYTES) / type_size(ticket);
  list_length = min_of(list_length, room);
  int shared_bytes = TOP_K_SHARED_BYTES + (int)list_length * type_size(ticket);
  const Iterator *chosen = plan_scratch_buffer(plan, ticket, sorts_later ? k : 0);

  Program *program = plan_program(plan, job, "top_k");
  DECLARE_TILING(program, "", tiling);
  declare_tickets(program, job);
  program_integer(program, "tile_items", min_of(share, tiling_items(tiling)));
  program_integer(program, "sample_stride", stride);
  program_integer(program, "sample_rank", takes_sample ? rank : 0);
  program_integer(program, "ranks_all", is_sorted && !sorts_later);
  program_integer(program, "sorts_later", sorts_later);
  program_integer(program, "list_length", list_length);
  program_pointer(program, "void *", "progress", plan_scratch(plan, TOP_K_PROGRESS_BYTES));
  program_pointer(program, "void *", "chosen", chosen->words[0].pointer);
  program_grid_barrier(plan, program);
  program_pointer(program, "u64 *", "finished_blocks", plan_self_clearing_counter(plan));
  plan_launch(plan, program, "select_best",
              (Launch){blocks, THREADS, shared_bytes, LAUNCH_COOPERATIVE});
  if (!sorts_later) return;
  Job results = *job;
  results.length = k;
  plan_sort(plan, &(Sort){&results, .keys = sort_column(chosen, chosen)});
  plan_launch(plan, program, "gather", (Launch){divide_up(k, THREADS), THREADS, 0, LAUNCH_PLAIN});
}

/* Selection needs a key that fits in a ticket, and a block's share that it can count in 32 bits.
 * Sorting all the items is as fast if they are few, or if the results are many and must be sorted
 * anyway. */
static void plan_on_device(Plan *plan, const Job *job) {
  enum { MAX_SORTED_LENGTH = 4096, MIN_SHARE_TO_SORT = 4 };
  bool sorts_many = job->operands[SORTED].word.integer &&
                    job_max_written(job, OUT) >= job->length / MIN_SHARE_TO_SORT;
  bool fits = sort_key_bytes(job->operands[IN].items->type) <= MAX_TICKET_KEY_BYTES &&
              job->length / job->engine->device->info.sm_count <= INT32_MAX;
  if (!fits || job->length <= MAX_SORTED_LENGTH || sorts_many)
    plan_by_sorting(plan, job);
  else
    plan_selection(plan, job);
}

Job top_k_into_scratch(Plan *plan, const Job *job) {
  const Result *results = job->algorithm->results;
  int64_t length = job_max_written(job, results[0].output);
  const Iterator *inputs[] = {job->operands[IN].items, job->operands[VALUES].items};
  Job unsorted = *job;
  for (int i = 0; i < COUNT_OF(inputs) && inputs[i]; i++)
    unsorted.operands[results[i].output].items = plan_scratch_buffer(plan, inputs[i]->type, length);
  return unsorted;
}

static void plan_sorted_with_cub(Plan *plan, const Job *job) {
  Job unsorted = top_k_into_scratch(plan, job), results = *job;
  results.length = job_max_written(job, OUT);
  plan_entry_call(plan, &unsorted);
  Sort sort =
      top_k_sort(&results, unsorted.operands[OUT].items, unsorted.operands[VALUES_OUT].items);
  plan_sort(plan, &sort);
}

static void plan_job(Plan *plan, const Job *job) {
  if (job_max_written(job, OUT) == 0) return;
  if (job->target == TARGET_DEVICE)
    plan_on_device(plan, job);
  else if (job->target == TARGET_CUB && job->operands[IN].items->type.tuple)
    plan_fail(plan, error_of_kind(ERROR_UNSUPPORTED, "CUB's DeviceTopK takes no tuples as keys"));
  else if (job->target == TARGET_CUB && job->operands[SORTED].word.integer)
    plan_sorted_with_cub(plan, job);
  else
    plan_entry_call(plan, job);
}

/* Only the values of the k items need to be read. */
Error *count_top_k_traffic(const Job *job) {
  Traffic *traffic = &job->engine->traffic;
  const OperandValue *operands = job->operands;
  int64_t k = job_max_written(job, job->algorithm->results[0].output);
  int64_t written = k * iterator_stored_size(output_of(job, 0));
  if (operands[VALUES].items) {
    written += k * iterator_stored_size(output_of(job, 1));
    traffic->bytes += k * iterator_stored_size(operands[VALUES].items);
  }
  if (k > 0) traffic->bytes += written + job->length * iterator_stored_size(operands[IN].items);
  traffic->written_bytes += written;
  traffic->elements += job->length;
  return NULL;
}

const Algorithm top_k_algorithm = {
    "top_k",
    "algorithms/top_k",
    .operands = {TOP_K_INPUTS, [OUT] = {OUT_OPTION("out"), .length = LENGTH_LIMITED},
                 [VALUES_OUT] = {OUT_OPTION("values_out"), .length = LENGTH_LIMITED,
                                 .source = VALUES}},
    .results = {{RESULT_FRONT, .output = OUT}, {RESULT_FRONT, .output = VALUES_OUT}},
    .count_traffic = count_top_k_traffic,
    .implementations = {plan_job, plan_job, plan_job},
};
