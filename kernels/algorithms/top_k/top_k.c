/* top_k: the first k items of a sort. */
#include "kernels/algorithms/sort/sort.h"

enum { IN, K, VALUES, SMALLEST, SORTED, OUT, VALUES_OUT };

/* A sort of `job`'s length, of these inputs into the job's outputs. */
static Sort sort_for(const Job *job, const Iterator *keys, const Iterator *values) {
  return (Sort){job, sort_column(keys, job->operands[OUT].items),
                sort_column(values, job->operands[VALUES_OUT].items),
                .is_descending = !job->operands[SMALLEST].word.integer};
}

static void plan_on_device(Plan *plan, const Job *job) {
  int64_t k = job_max_written(job, OUT);
  Sort sort = sort_for(job, job->operands[IN].items, job->operands[VALUES].items);
  sort_into_scratch(plan, &sort, &sort.keys);
  sort_into_scratch(plan, &sort, &sort.values);
  plan_sort(plan, &sort);
  plan_sort_copy(plan, job, sort.keys.out, job->operands[OUT].items, k);
  plan_sort_copy(plan, job, sort.values.out, job->operands[VALUES_OUT].items, k);
}

/* CUB's results are in no order, so they go to scratch and are sorted from there. */
static void plan_sorted_with_cub(Plan *plan, const Job *job) {
  Job unsorted = *job, results = *job;
  results.length = job_max_written(job, OUT);
  const Iterator *values = job->operands[VALUES].items;
  const Iterator *keys = plan_scratch_buffer(plan, job->operands[IN].items->type, results.length);
  if (values) values = plan_scratch_buffer(plan, values->type, results.length);
  unsorted.operands[OUT].items = keys;
  unsorted.operands[VALUES_OUT].items = values;
  plan_entry_call(plan, &unsorted);
  Sort sort = sort_for(&results, keys, values);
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
static Error *count_traffic(const Job *job) {
  Traffic *traffic = &job->engine->traffic;
  const OperandValue *operands = job->operands;
  int64_t k = job_max_written(job, OUT), written = k * iterator_stored_size(operands[OUT].items);
  if (operands[VALUES].items) {
    written += k * iterator_stored_size(operands[VALUES_OUT].items);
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
    .operands = {[IN] = {MAIN_INPUT, .noun = "key"},
                 [K] = {OPERAND_LIMIT, "k", "k", .position = 2},
                 [VALUES] = {VALUES_OPTION},
                 [SMALLEST] = {FLAG_OPTION("smallest"), .presence = "SMALLEST"},
                 [SORTED] = {FLAG_OPTION("sorted"), .is_on_by_default = true},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_LIMITED},
                 [VALUES_OUT] = {OUT_OPTION("values_out"), .length = LENGTH_LIMITED,
                                 .source = VALUES}},
    .results = {{RESULT_FRONT, .output = OUT}, {RESULT_FRONT, .output = VALUES_OUT}},
    .count_traffic = count_traffic,
    .implementations = {plan_job, plan_job, plan_job},
};
