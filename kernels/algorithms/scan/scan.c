/* inclusive_scan and exclusive_scan. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OPERATOR, INIT, OUT };

extern const Algorithm exclusive_scan_algorithm;

static Error *check_exclusive(Job *job) {
  if (job->operands[INIT].items || job->operator_kind == OPERATOR_SUM) return NULL;
  return error_new("an exclusive scan that is no sum needs the option init, for its first item");
}

/* Besides its items, a thread holds one total for each of its vectors. That limits the number of
 * vectors. */
static Tiling choose_tiling(const DeviceInfo *info, const Job *job) {
  enum { THREADS = 256, MAX_TOTAL_BYTES = 64 };
  const Iterator *both[] = {job->operands[IN].items, job->operands[OUT].items, NULL};
  bool is_large = tiling_is_large(info, job->length, tiling_held_size(both[0]));
  Tiling tiling = tiling_choose(THREADS, is_large ? 128 : 64, both);
  tiling.vectors =
      (int)min_of(tiling.vectors, max_of(MAX_TOTAL_BYTES / type_size(plan_total(job)), 1));
  return tiling;
}

static Program *begin_program(Plan *plan, const Job *job) {
  bool is_exclusive = job->algorithm == &exclusive_scan_algorithm;
  Program *program = plan_program(plan, job, "scan");
  program_constant(program, "STARTS_AT_ZERO", is_exclusive);
  program_constant(program, "EXCLUSIVE", is_exclusive);
  return program;
}

/* A thread holds its items during the look-back, so they get the narrowest type that will do. */
static Job with_narrow_input(Plan *plan, const Job *job) {
  Type item = iterator_narrowest_type(job->operands[IN].items), total = plan_total(job);
  return plan_retype_input(plan, job, type_size(total) < type_size(item) ? total : item);
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Job retyped = with_narrow_input(plan, given), *job = &retyped;
  const DeviceInfo *info = &job->engine->device->info;
  Tiling tiling = choose_tiling(info, job);
  int size = type_size(plan_total(job));
  /* For each warp, BlockScan::Shared has a total and a Partial, which is a total with a flag. */
  int shared_bytes = tiling.threads / 32 * (2 * size + type_alignment(plan_total(job)));
  int64_t tiles = tiling_count(tiling, job->length);
  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", tiling_blocks_per_sm(tiling, info, shared_bytes));
  program_integer(program, "prefetch_distance",
                  tiling_prefetch_distance(tiling, info, job->operands[IN].items));
  PlanStep *step = plan_launch(plan, program, "scan_tiles",
                               (Launch){tiles, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, size);
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, begin_program(plan, job));
}

#define SCAN_FAMILY                                                                                \
  .folder = "algorithms/scan",                                                                     \
  .operands = {[IN] = {MAIN_INPUT},                                                                \
               [OPERATOR] = {FOLD_OPERATOR},                                                       \
               [INIT] = {FOLD_INIT},                                                               \
               [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME, .items = ITEMS_TOTAL}},          \
  .results = {{RESULT_OUTPUT, .output = OUT}}, .aliasing = ALIAS_SAME_POSITION,                    \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = plan_cub_or_host,                                             \
                      [TARGET_HOST] = plan_cub_or_host}

const Algorithm inclusive_scan_algorithm = {"inclusive_scan", SCAN_FAMILY};
const Algorithm exclusive_scan_algorithm = {"exclusive_scan", SCAN_FAMILY,
                                            .check = check_exclusive};
