/* sort: CUB's merge sort on a GPU, and a merge sort of gpush's own on the host. */
#include "kernels/algorithms/copy/copy.h"
#include "kernels/runtime/plan.h"

enum { IN, VALUES, LESS, KEYS };

static bool is_readable(const Iterator *iterator) {
  if (iterator->kind == ITERATOR_DISCARD || iterator->kind == ITERATOR_TRANSFORM_OUTPUT)
    return false;
  for (int i = 0; i < iterator->part_count; i++)
    if (!is_readable(iterator->parts[i])) return false;
  return true;
}

/* A merge sort reads back the keys that it has written. If the output would not give them back
 * unchanged, they are sorted in scratch and then copied. */
static bool sorts_in_scratch(const Job *job) {
  const Iterator *keys = job->operands[KEYS].items;
  return !is_readable(keys) || !type_equal(keys->type, job->operands[IN].items->type);
}

static Error *check(Job *job) {
  if (sorts_in_scratch(job)) job->aliasing = ALIAS_ANY;
  return NULL;
}

static void plan_merge_sort(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "sort");
  program_constant(program, "IN_PLACE", job->is_in_place);
  plan_call(plan, program);
}

static void plan_sort(Plan *plan, const Job *job) {
  if (!sorts_in_scratch(job)) {
    plan_merge_sort(plan, job);
    return;
  }
  const Iterator *sorted = plan_scratch_buffer(plan, job->operands[IN].items->type, job->length);
  Job sort = *job, copy = copy_job(job, sorted, job->operands[KEYS].items);
  sort.operands[KEYS].items = sorted;
  plan_merge_sort(plan, &sort);
  plan_include(plan, &copy);
}

const Algorithm sort_algorithm = {
    "sort",
    "algorithms/sort",
    .operands = {[IN] = {MAIN_INPUT, .noun = "key"},
                 [VALUES] = {OPERAND_UPDATED, "values", "values", "value", .option = "values",
                             .is_optional = true, .presence = "HAS_VALUES", .length = LENGTH_SAME},
                 [LESS] = {OPTIONAL_COMPARATOR("less"), .position = 2, .is_order = true},
                 [KEYS] = {OUT_OPTION("keys"), .length = LENGTH_SAME,
                           .default_output = DEFAULT_IN_PLACE}},
    .results = {{RESULT_FRONT, .output = KEYS}},
    .aliasing = ALIAS_WHOLE,
    .check = check,
    .implementations = {[TARGET_CUB] = plan_sort, [TARGET_HOST] = plan_sort},
};
