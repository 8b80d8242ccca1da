/* lower_bound and upper_bound: where each needle belongs in a sorted input. */
#include "kernels/runtime/plan.h"

enum { NEEDLES, SORTED, LESS, OUT };

extern const Algorithm upper_bound_algorithm;

static Program *plan_bounds_program(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "bounds");
  program_constant(program, "IS_UPPER", job->algorithm == &upper_bound_algorithm);
  return program;
}

static void plan_on_host(Plan *plan, const Job *job) {
  plan_call(plan, plan_bounds_program(plan, job));
}

static void plan_with_cub(Plan *plan, const Job *job) {
  Program *program = plan_bounds_program(plan, job);
  program_constant(program, "SORTED_FITS_INT", job->operands[SORTED].items->length <= INT32_MAX);
  plan_call(plan, program);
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
  .implementations = {[TARGET_CUB] = plan_with_cub, [TARGET_HOST] = plan_on_host}

const Algorithm lower_bound_algorithm = {"lower_bound", BOUNDS_FAMILY};
const Algorithm upper_bound_algorithm = {"upper_bound", BOUNDS_FAMILY};
