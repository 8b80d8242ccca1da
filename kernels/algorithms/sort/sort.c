/* sort: CUB's radix sort or merge sort on a GPU, and gpush's own merge sort on the host. */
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

static void plan_copy(Plan *plan, const Job *job, const Iterator *from, const Iterator *to) {
  Job copy = copy_job(job, from, to);
  copy.length = job->length;
  plan_include(plan, &copy);
}

static void plan_merge_sort(Plan *plan, const Job *job) {
  Job sort = *job;
  bool in_scratch = sorts_in_scratch(job);
  if (in_scratch)
    sort.operands[KEYS].items =
        plan_scratch_buffer(plan, job->operands[IN].items->type, job->length);
  Program *program = plan_program(plan, &sort, "sort");
  program_constant(program, "IN_PLACE", job->is_in_place);
  plan_call(plan, program);
  if (in_scratch) plan_copy(plan, job, sort.operands[KEYS].items, job->operands[KEYS].items);
}

/* The scratch with which CUB's radix sort sorts `items` in place. */
static void *plan_spare(Plan *plan, const Job *job, const Iterator *items) {
  return plan_scratch(plan, items ? job->length * type_size(items->type) : 0);
}

/* CUB's radix sort takes only buffers. Any other operand is copied to or from scratch. */
static void plan_radix_sort(Plan *plan, const Job *job) {
  Job sort = *job;
  const Iterator *in = job->operands[IN].items;
  const Iterator **keys = &sort.operands[KEYS].items, **values = &sort.operands[VALUES].items;
  if ((*keys)->kind != ITERATOR_BUFFER || sorts_in_scratch(job)) {
    *keys = plan_scratch_buffer(plan, in->type, job->length);
    sort.is_in_place = false;
  }
  if (in->kind != ITERATOR_BUFFER) {
    plan_copy(plan, job, in, *keys);
    sort.operands[IN].items = *keys;
    sort.is_in_place = true;
  }
  if (*values && (*values)->kind != ITERATOR_BUFFER) {
    *values = plan_scratch_buffer(plan, (*values)->type, job->length);
    plan_copy(plan, job, job->operands[VALUES].items, *values);
  }

  Program *program = plan_program(plan, &sort, "radix_sort");
  program_constant(program, "IN_PLACE", sort.is_in_place);
  program_pointer(program, "void *", "spare_keys",
                  plan_spare(plan, job, sort.is_in_place ? *keys : NULL));
  program_pointer(program, "void *", "spare_values", plan_spare(plan, job, *values));
  plan_call(plan, program);

  if (*values != job->operands[VALUES].items)
    plan_copy(plan, job, *values, job->operands[VALUES].items);
  if (*keys != job->operands[KEYS].items) plan_copy(plan, job, *keys, job->operands[KEYS].items);
}

/* Floats are merged, because CUB's radix sort puts some NaNs first. So are keys with very wide
 * values, which the radix sort cannot fit in shared memory. */
static void plan_with_cub(Plan *plan, const Job *job) {
  enum { MAX_RADIX_VALUE_BYTES = 64 };
  Type key = job->operands[IN].items->type;
  const Iterator *values = job->operands[VALUES].items;
  if (!key.tuple && scalar_is_integer(key.fields[0]) && !job->operands[LESS].function &&
      (!values || type_size(values->type) <= MAX_RADIX_VALUE_BYTES))
    plan_radix_sort(plan, job);
  else
    plan_merge_sort(plan, job);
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
    .implementations = {[TARGET_CUB] = plan_with_cub, [TARGET_HOST] = plan_merge_sort},
};
