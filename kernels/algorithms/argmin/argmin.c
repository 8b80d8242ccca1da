/* argmin and argmax: the first position of the least or the greatest item, and that item. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, POSITION_OUT, ITEM_OUT };

/* All blocks should be resident at once, and a thread takes up to 64 registers. */
enum { THREADS = 256, THREAD_BYTES = 64, BLOCKS_PER_SM = 4 };

extern const Algorithm argmin_algorithm;

static Error *check(Job *job) {
  return job->length > 0 ? NULL : error_new("the input is empty, so it has no best item");
}

static Program *begin_program(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "argmin");
  program_constant(program, "IS_MIN", job->algorithm == &argmin_algorithm);
  program_constant(program, "HAS_FUNCTION", false);
  return program;
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Job narrowed = plan_narrow_input(plan, given), *job = &narrowed;
  const Iterator *in = job->operands[IN].items;
  Tiling tiling = tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){in, NULL});
  int64_t blocks = min_of(tiling_count(tiling, job->length),
                          (int64_t)job->engine->device->info.sm_count * BLOCKS_PER_SM);
  int size = type_size_with_integer(in->type, sizeof(int64_t));
  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_constant(program, "CANDIDATE_BYTES", size);
  program_pointer(program, "void *", "block_bests", plan_scratch(plan, blocks * size));
  program_pointer(program, "u64 *", "finished_blocks", plan_self_clearing_counter(plan));
  plan_launch(plan, program, "find_best",
              (Launch){blocks, THREADS, THREADS / 32 * size, LAUNCH_PLAIN});
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, begin_program(plan, job));
}

#define ARGMIN_FAMILY                                                                              \
  .folder = "algorithms/argmin",                                                                   \
  .operands = {[IN] = {MAIN_INPUT},                                                                \
               [POSITION_OUT] = {OUT_OPTION("position_out"), .length = LENGTH_ONE,                 \
                                 .items = ITEMS_I64},                                              \
               [ITEM_OUT] = {OUT_OPTION("item_out"), .length = LENGTH_ONE}},                       \
  .results = {{RESULT_ITEM, .output = POSITION_OUT}, {RESULT_ITEM, .output = ITEM_OUT}},           \
  .check = check,                                                                                  \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = plan_cub_or_host,                                             \
                      [TARGET_HOST] = plan_cub_or_host}

const Algorithm argmin_algorithm = {"argmin", ARGMIN_FAMILY};
const Algorithm argmax_algorithm = {"argmax", ARGMIN_FAMILY};
