/* sort: its row, the choice of an implementation, and the plans of CUB's sorts. */
#include "kernels/algorithms/sort/sort.h"

#include "kernels/algorithms/merge_sort/merge_sort.h"
#include "kernels/algorithms/radix_sort/byte_sort.h"
#include "kernels/algorithms/radix_sort/radix_sort.h"
#include "kernels/algorithms/radix_sort/rank_sort.h"
#include "kernels/algorithms/row_sort/row_sort.h"
#include "kernels/algorithms/segmented_sort/segmented_sort.h"

#include <assert.h>

enum { IN, VALUES, LESS, DESCENDING, METHOD, OUT, VALUES_OUT, SEGMENTS };

#define FOLDER "algorithms/sort"

/* Copies what `done` has sorted into scratch to the outputs of `wanted`. */
static void plan_copies_out(Plan *plan, const Sort *done, const Sort *wanted) {
  plan_sort_copy(plan, done->job, done->values.out, wanted->values.out, done->job->length);
  plan_sort_copy(plan, done->job, done->keys.out, wanted->keys.out, done->job->length);
}

static Program *plan_cub_program(Plan *plan, const Sort *sort, const char *source, bool waits) {
  Program *program = plan_sort_program(plan, sort, FOLDER, source);
  program_constant(program, "KEYS_IN_PLACE", sort->keys.is_in_place);
  program_constant(program, "VALUES_IN_PLACE", sort->values.is_in_place);
  plan_call(plan, program)->waits = waits;
  return program;
}

/* CUB's merge sort reads back what it has written. With segments, each key gets a tag. */
static void plan_cub_merge_sort(Plan *plan, const Sort *given) {
  Sort sort = *given;
  if (!sort.keys.out_holds_items) sort_into_scratch(plan, &sort, &sort.keys);
  if (!sort.values.out_holds_items) sort_into_scratch(plan, &sort, &sort.values);
  Program *program =
      plan_cub_program(plan, &sort, sort.segments.items ? "tagged_sort" : "sort", false);
  if (sort.segments.items)
    program_pointer(program, "void *", "tags",
                    plan_scratch(plan, sort.job->length * (sort.job->length <= INT32_MAX ? 4 : 8)));
  plan_copies_out(plan, &sort, given);
}

/* CUB's radix sort takes only buffers, so any other operand is copied to or from scratch. Returns
 * the spare buffer that CUB needs to sort a column in place. */
static void *plan_buffers(Plan *plan, const Sort *sort, SortColumn *column) {
  if (!column->in) return NULL;
  if (column->out->kind != ITERATOR_BUFFER || !column->out_holds_items)
    sort_into_scratch(plan, sort, column);
  if (column->in->kind != ITERATOR_BUFFER) {
    plan_sort_copy(plan, sort->job, column->in, column->out, sort->job->length);
    *column = sort_column(column->out, column->out);
  }
  return plan_scratch(plan,
                      column->is_in_place ? sort->job->length * type_size(column->in->type) : 0);
}

/* DeviceSegmentedSort waits for the device, to learn how many segments are of each size. */
static void plan_cub_radix_sort(Plan *plan, const Sort *given) {
  Sort sort = *given;
  void *spare_keys = plan_buffers(plan, &sort, &sort.keys);
  void *spare_values = plan_buffers(plan, &sort, &sort.values);
  bool has_segments = sort.segments.items;
  Program *program =
      plan_cub_program(plan, &sort, has_segments ? "segmented_sort" : "radix_sort", has_segments);
  if (has_segments) program_pointer(program, "int *", "has_bad_offsets", plan_scratch(plan, 4));
  program_pointer(program, "void *", "spare_keys", spare_keys);
  program_pointer(program, "void *", "spare_values", spare_values);
  plan_copies_out(plan, &sort, given);
}

/* CUB's radix sort cannot fit very wide values in shared memory. */
static int max_radix_value_bytes(const Sort *sort) { return sort->segments.items ? 16 : 64; }

bool cub_radix_sort_fits(const Sort *sort) {
  return !sort->keys.in->type.tuple && !sort->less &&
         (!sort->values.in || type_size(sort->values.in->type) <= max_radix_value_bytes(sort));
}

/* By default floats are merged, because CUB's radix sort puts some NaNs first. */
static void plan_with_cub(Plan *plan, const Sort *sort) {
  Type key = sort->keys.in->type;
  bool fits = cub_radix_sort_fits(sort);
  bool by_radix = sort->method == SORT_BY_DEFAULT ? fits && scalar_is_integer(key.fields[0])
                                                  : sort->method == SORT_BY_RADIX;
  if (!by_radix)
    plan_cub_merge_sort(plan, sort);
  else if (fits)
    plan_cub_radix_sort(plan, sort);
  else
    plan_fail(plan, error_of_kind(ERROR_UNSUPPORTED,
                                  "CUB's radix sort takes no tuples as keys, and values of at most "
                                  "%d bytes",
                                  max_radix_value_bytes(sort)));
}

/* The radix sort reads back what it has written. It converts the values as it first reads them, so
 * a buffer of any type can hold those. */
static void plan_radix_sort_to_any_output(Plan *plan, const Sort *given) {
  Sort sort = *given;
  if (!sort.keys.out_holds_items) sort_into_scratch(plan, &sort, &sort.keys);
  if (sort.values.in && !sort.values.out_holds_items && sort.values.out->kind != ITERATOR_BUFFER)
    sort_into_scratch(plan, &sort, &sort.values);
  plan_radix_sort(plan, &sort);
  plan_copies_out(plan, &sort, given);
}

/* Takes the first of gpush's sorts that fits, from the most special to the most general. */
static void plan_whole_input(Plan *plan, const Sort *given) {
  Sort sort = *given;
  sort.segments = (OperandValue){0};
  bool may_use_bits = !sort.less && sort.method != SORT_BY_MERGE;
  if (may_use_bits && byte_sort_fits(&sort))
    plan_byte_sort(plan, &sort);
  else if (may_use_bits && rank_sort_fits(&sort))
    plan_rank_sort(plan, &sort);
  else if (may_use_bits && radix_sort_fits(&sort))
    plan_radix_sort_to_any_output(plan, &sort);
  else
    plan_merge_sort(plan, &sort);
}

/* An input that is known to be one segment is sorted as a whole. */
static void plan_on_device(Plan *plan, const Sort *sort) {
  int64_t row_length = sort->segments.word.integer;
  if (!sort->segments.items || (row_length > 0 && row_length >= sort->job->length))
    plan_whole_input(plan, sort);
  else if (row_sort_fits(sort))
    plan_row_sort(plan, sort, row_length);
  else
    plan_segmented_sort(plan, sort);
}

void plan_sort(Plan *plan, const Sort *sort) {
  assert(sort->keys.in);
  if (sort->job->target == TARGET_DEVICE)
    plan_on_device(plan, sort);
  else if (sort->job->target == TARGET_CUB)
    plan_with_cub(plan, sort);
  else
    plan_call(plan, plan_sort_program(plan, sort, FOLDER, "sort"));
}

static void plan_job(Plan *plan, const Job *job) {
  const OperandValue *operands = job->operands;
  const Sort wanted = {job,
                       sort_column(operands[IN].items, operands[OUT].items),
                       sort_column(operands[VALUES].items, operands[VALUES_OUT].items),
                       operands[LESS].function,
                       operands[DESCENDING].word.integer,
                       (SortMethod)operands[METHOD].word.integer,
                       operands[SEGMENTS]};
  if (job->length == 0 && job->segment_count == 0) return;
  Sort sort = wanted;
  if (job->overlaps_input) sort_into_scratch(plan, &sort, &sort.keys);
  plan_sort(plan, &sort);
  plan_copies_out(plan, &sort, &wanted);
}

/* An `out` that cannot hold the keys may overlap anything. It is then written from scratch. */
static Error *check(Job *job) {
  const OperandValue *operands = job->operands;
  if (!sort_column(operands[IN].items, operands[OUT].items).out_holds_items)
    job->aliasing = ALIAS_SOURCES_OR_ANY;
  if (operands[LESS].function && operands[METHOD].word.integer == SORT_BY_RADIX)
    return error_new("a radix sort takes no less; leave out one of less and method");
  return NULL;
}

static const char *const methods[] = {"radix", "merge", NULL};

#define SORT_ROW(...)                                                                              \
  "sort", FOLDER,                                                                                  \
      .operands = {[IN] = {MAIN_INPUT, .noun = "key"},                                             \
                   [VALUES] = {VALUES_OPTION},                                                     \
                   [LESS] = {OPTIONAL_COMPARATOR("less"), .position = 2, .is_order = true},        \
                   [DESCENDING] = {FLAG_OPTION("descending"), .presence = "DESCENDING"},           \
                   [METHOD] = {OPERAND_CHOICE, "method", "method", .option = "method",             \
                               .is_optional = true, .choices = methods},                           \
                   [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME,                              \
                            .default_output = DEFAULT_IN_PLACE},                                   \
                   [VALUES_OUT] = {OPERAND_OUTPUT, "values_out", "values_out",                     \
                                   .option = "values_out", .is_optional = true,                    \
                                   .length = LENGTH_SAME, .source = VALUES,                        \
                                   .default_output = DEFAULT_IN_PLACE},                            \
                   __VA_ARGS__},                                                                   \
      .results = {{RESULT_FRONT, .output = OUT}}, .aliasing = ALIAS_SOURCES, .check = check,       \
      .implementations = {plan_job, plan_job, plan_job}

const Algorithm sort_algorithm = {SORT_ROW()};

/* The offsets of an empty input are checked too. */
const Algorithm segmented_sort_algorithm = {SORT_ROW([SEGMENTS] = {SEGMENTS_OPTION}),
                                            .runs_when_empty = true};
