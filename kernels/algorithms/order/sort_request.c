#include "kernels/algorithms/order/sort_request.h"

#include "kernels/algorithms/copy/copy.h"
#include "kernels/runtime/overlap.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

#include <string.h>

static bool is_readable(const Iterator *iterator) {
  if (iterator->kind == ITERATOR_DISCARD || iterator->kind == ITERATOR_TRANSFORM_OUTPUT)
    return false;
  for (int i = 0; i < iterator->part_count; i++)
    if (!is_readable(iterator->parts[i])) return false;
  return true;
}

int sort_key_bytes(Type key) {
  int bytes = 0;
  for (int i = 0; i < key.count; i++) bytes += type_size(type_of(key.fields[i]));
  return bytes;
}

int sort_register_bytes(const Iterator *keys, const Iterator *values) {
  int64_t key = max_of(tiling_register_bytes(keys->type), 4);
  return (int)(key + (values ? max_of(tiling_register_bytes(values->type), 4) : 0));
}

SortColumn sort_column(const Iterator *in, const Iterator *out) {
  if (!in) return (SortColumn){0};
  return (SortColumn){in, out, is_same_memory(in, out),
                      is_readable(out) && type_equal(out->type, in->type)};
}

Program *plan_sort_program(Plan *plan, const Sort *sort, const char *folder, const char *source) {
  enum { IN, VALUES, LESS, DESCENDING, OUT, VALUES_OUT, SEGMENTS };
  static const Algorithm members = {
      .operands = {[IN] = {MAIN_INPUT},
                   [VALUES] = {VALUES_OPTION},
                   [LESS] = {OPTIONAL_COMPARATOR("less")},
                   [DESCENDING] = {FLAG_OPTION("descending"), .presence = "DESCENDING"},
                   [OUT] = {OUT_OPTION("out")},
                   [VALUES_OUT] = {OUT_OPTION("values_out")},
                   [SEGMENTS] = {SEGMENTS_OPTION, .presence = "HAS_SEGMENTS"}}};
  Job job = *sort->job;
  job.algorithm = &members;
  memset(job.operands, 0, sizeof job.operands);
  job.operands[IN].items = sort->keys.in;
  job.operands[OUT].items = sort->keys.out;
  job.operands[VALUES].items = sort->values.in;
  job.operands[VALUES_OUT].items = sort->values.out;
  job.operands[LESS].function = sort->less;
  job.operands[DESCENDING].word.integer = sort->is_descending;
  job.operands[SEGMENTS] = sort->segments;
  if (sort->segments.items) job.segment_count = sort->segments.items->length - 1;
  Program *program = plan_program(plan, &job, source);
  program->folder = folder;
  return program;
}

void sort_into_scratch(Plan *plan, const Sort *sort, SortColumn *column) {
  if (!column->out) return;
  const Iterator *scratch = plan_scratch_buffer(plan, column->in->type, sort->job->length);
  *column = (SortColumn){column->in, scratch, .out_holds_items = true};
}

void plan_sort_copy(Plan *plan, const Job *job, const Iterator *from, const Iterator *to,
                    int64_t length) {
  if (from == to || length == 0) return;
  Job copy = copy_job(job, from, to);
  copy.length = length;
  plan_include(plan, &copy);
}
