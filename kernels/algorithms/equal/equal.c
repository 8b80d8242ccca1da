/* equal: finds the first position at which two inputs differ, or which only one of them has. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"

enum { LEFT, RIGHT, TOLERANCE, ABSOLUTE_TOLERANCE, MISMATCH };
enum { THREADS = 256, THREAD_BYTES = 32 };

static Error *check(Job *job) {
  Type left = job->operands[LEFT].items->type, right = job->operands[RIGHT].items->type;
  if (job->length == 0 || type_converts(left, right)) return NULL;
  return error_new("items of type %s cannot be compared with items of type %s",
                   type_name(left).text, type_name(right).text);
}

/* Thrust waits for its result, so that stays on the host. */
static void plan_thrust(Plan *plan, const Job *job, Program *program, int64_t initial) {
  program_constant(program, "IS_EXACT",
                   job->operands[TOLERANCE].word.number == 0 &&
                       job->operands[ABSOLUTE_TOLERANCE].word.number == 0);
  program_integer(program, "initial", initial);
  program_pointer(program, "i64 *", "host_mismatch", job->operands[MISMATCH].host_count);
  plan_call(plan, program)->waits = true;
}

/* The mismatch position starts at -1 if the lengths are equal, and otherwise at the shorter length.
 * An item that differs then lowers it to that item's position. */
static void plan_equal(Plan *plan, const Job *job) {
  const Iterator *left = job->operands[LEFT].items, *right = job->operands[RIGHT].items;
  int64_t initial = left->length == right->length ? -1 : job->length;
  if (job->target != TARGET_CUB || job->length == 0) plan_set_count(plan, job, MISMATCH, initial);
  if (job->length == 0) return;
  Program *program = plan_program(plan, job, "equal");
  program_constant(program, "HAS_LIST",
                   job->operands[LEFT].was_list || job->operands[RIGHT].was_list);
  if (job->target == TARGET_CUB) {
    plan_thrust(plan, job, program, initial);
  } else if (job->target == TARGET_HOST) {
    plan_call(plan, program);
  } else {
    Tiling tiling = tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){left, right, NULL});
    DECLARE_TILING(program, "", tiling);
    plan_launch(plan, program, "find_mismatch",
                (Launch){tiling_count(tiling, job->length), tiling.threads, 0, LAUNCH_PLAIN});
  }
}

const Algorithm equal_algorithm = {
    "equal",
    "algorithms/equal",
    .operands = {[LEFT] = {OPERAND_INPUT, "left", "the first input", .position = 1},
                 [RIGHT] = {OPERAND_INPUT, "right", "the second input", .position = 2},
                 [TOLERANCE] = {OPERAND_NUMBER, "tolerance", "tolerance", .option = "tolerance",
                                .is_optional = true},
                 [ABSOLUTE_TOLERANCE] = {OPERAND_NUMBER, "absolute_tolerance", "absolute_tolerance",
                                         .option = "absolute_tolerance", .is_optional = true},
                 [MISMATCH] = {OPERAND_COUNT, .name = "mismatch"}},
    .results = {{RESULT_MISMATCH, .count = MISMATCH}},
    .runs_when_empty = true,
    .check = check,
    .implementations = {plan_equal, plan_equal, plan_equal},
};
