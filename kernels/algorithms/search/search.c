/* count, where and find, which ask how many of an input's items pass a predicate, and at which
 * positions. The first two are other algorithms, run on the predicate's answers. */
#include "kernels/algorithms/copy/copy.h"
#include "kernels/algorithms/search/search_layout.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

#include <string.h>

/* COUNT is the number of positions for where, and the position for find. */
enum { IN, PREDICATE, OUT, COUNT };

/* find's tuning. More blocks would hardly speed up a long search, and would read further beyond an
 * early find. */
enum { THREADS = 256, THREAD_BYTES = 64, BLOCKS_PER_SM = 4 };

extern const Algorithm reduce_algorithm, select_flagged_algorithm;

static OperandValue *operand_named(Job *job, const char *name) {
  int i = 0;
  while (strcmp(job->algorithm->operands[i].name, name) != 0) i++;
  return &job->operands[i];
}

/* A job of another algorithm, with the same target, lengths and `out`, and no other operand yet. */
static Job delegate(const Job *job, const Algorithm *algorithm) {
  Job other = *job;
  other.algorithm = algorithm;
  memset(other.operands, 0, sizeof other.operands);
  *operand_named(&other, "out") = job->operands[OUT];
  return other;
}

/* The input, transformed by the predicate. */
static const Iterator *answers(Plan *plan, const Job *job) {
  return plan_iterator(plan, (Iterator){ITERATOR_TRANSFORM, type_of(SCALAR_BOOL), job->length,
                                        .part_count = 1, .parts = &job->operands[IN].items,
                                        .closure = job->operands[PREDICATE].function});
}

static void plan_count(Plan *plan, const Job *job) {
  Job sum = delegate(job, &reduce_algorithm);
  sum.operator_kind = OPERATOR_SUM;
  sum.total = type_of(SCALAR_I64);
  operand_named(&sum, "in")->items = answers(plan, job);
  plan_include(plan, &sum);
}

static void plan_where(Plan *plan, const Job *job) {
  Job select = delegate(job, &select_flagged_algorithm);
  operand_named(&select, "in")->items = plan_iterator(
      plan, (Iterator){ITERATOR_COUNTING, type_of(SCALAR_I64), job->length, .words = {{0}, {1}}});
  operand_named(&select, "flags")->items = answers(plan, job);
  *operand_named(&select, "count") = job->operands[COUNT];
  plan_include(plan, &select);
}

static Error *check_where(Job *job) { return check_look_back_length(job->length); }

/* Where find stores its position: straight in `out` if that is a buffer of i64. */
static void *position_address(const Job *job) {
  const Iterator *out = job->operands[OUT].items;
  bool is_plain = out->kind == ITERATOR_BUFFER && type_equal(out->type, type_of(SCALAR_I64));
  return is_plain ? out->words[0].pointer : job->operands[COUNT].word.pointer;
}

/* The kernel's input is the predicate's answers. */
static void plan_find_on_device(Plan *plan, const Job *job) {
  Tiling tiling = tiling_for_reading(THREADS, THREAD_BYTES, job->operands[IN].items);
  int64_t blocks = min_of(tiling_count(tiling, job->length),
                          (int64_t)job->engine->device->info.sm_count * BLOCKS_PER_SM);
  AlternatingCounters best = plan_alternating_counters(plan);
  Program *program = plan_program(plan, job, "find");
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_pointer(program, "u64 *", "progress", plan_self_clearing_counter(plan));
  program_pointer(program, "u64 *", "best", best.current);
  program_pointer(program, "u64 *", "next_best", best.next);
  plan_launch(plan, program, "find_first",
              (Launch){blocks, THREADS, sizeof(FindShared), LAUNCH_PLAIN});
}

static void plan_find(Plan *plan, const Job *job) {
  void *position = position_address(job);
  Job search = *job;
  search.operands[OUT] = (OperandValue){0};
  search.operands[COUNT].word.pointer = position;
  if (job->length == 0) {
    plan_set_count(plan, &search, COUNT, 0);
  } else if (job->target == TARGET_DEVICE) {
    search.operands[IN].items = answers(plan, job);
    search.operands[PREDICATE].function = NULL;
    plan_find_on_device(plan, &search);
  } else {
    plan_entry_call(plan, &search);
  }
  if (position != job->operands[COUNT].word.pointer) return;
  Job copy = copy_job(job, plan_iterator(plan, iterator_buffer(type_of(SCALAR_I64), position, 1)),
                      job->operands[OUT].items);
  plan_include(plan, &copy);
}

/* A search need not read beyond the item that it finds. */
static Error *count_find_traffic(const Job *job) {
  int64_t position = 0;
  TRY(device_download_unobserved(job->engine->device, &position, position_address(job),
                                 sizeof position));
  int64_t items = min_of(position + 1, job->length);
  job->engine->traffic.elements += items;
  job->engine->traffic.bytes += items * iterator_stored_size(job->operands[IN].items);
  return NULL;
}

#define SEARCH_FAMILY                                                                              \
  .folder = "algorithms/search", .operands[IN] = {MAIN_INPUT},                                     \
  .operands[PREDICATE] = {OPERAND_PREDICATE, "predicate", "the predicate", .position = 2},         \
  .runs_when_empty = true

const Algorithm count_algorithm = {
    "count",
    SEARCH_FAMILY,
    .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_ONE, .items = ITEMS_I64},
    .results = {{RESULT_ITEM, .output = OUT}},
    .implementations = {plan_count, plan_count, plan_count},
};

const Algorithm where_algorithm = {
    "where",
    SEARCH_FAMILY,
    .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_COUNTED, .count = COUNT,
                      .items = ITEMS_I64},
    .operands[COUNT] = {OPERAND_COUNT, .name = "count"},
    .results = {{RESULT_COUNTED, OUT, COUNT}},
    .check = check_where,
    .implementations =
        {[TARGET_DEVICE] = plan_where, [TARGET_CUB] = plan_entry_call, [TARGET_HOST] = plan_where},
};

const Algorithm find_algorithm = {
    "find",
    SEARCH_FAMILY,
    .operands[OUT] = {OUT_OPTION("out"), .length = LENGTH_ONE, .items = ITEMS_I64},
    .operands[COUNT] = {OPERAND_COUNT, .name = "position"},
    .results = {{RESULT_POSITION, .output = OUT}},
    .count_traffic = count_find_traffic,
    .implementations = {plan_find, plan_find, plan_find},
};
