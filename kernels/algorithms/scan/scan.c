/* inclusive_scan and exclusive_scan. */
#include "kernels/algorithms/scan/scan.h"

#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

#include <string.h>

static bool is_exclusive(const Job *job) {
  return strcmp(job->algorithm->name, "exclusive_scan") == 0;
}

Error *check_scan(Job *job) {
  if (!is_exclusive(job) || job->operands[SCAN_INIT].items || job->operator_kind == OPERATOR_SUM)
    return NULL;
  return error_new("an exclusive scan that is no sum needs the option init, for its first item");
}

Program *begin_scan(Plan *plan, Job *job, const char *source) {
  if (job->target == TARGET_DEVICE) *job = plan_narrow_terms(plan, job);
  Program *program = plan_program(plan, job, source);
  program_constant(program, "STARTS_AT_ZERO", is_exclusive(job));
  program_constant(program, "EXCLUSIVE", is_exclusive(job));
  program->fills_tables = job->target == TARGET_DEVICE;
  if (job->target == TARGET_DEVICE) return program;
  plan_call(plan, program);
  return NULL;
}

static Tiling choose_tiling(const DeviceInfo *info, const Job *job) {
  enum { THREADS = 256 };
  const Iterator *both[] = {job->operands[SCAN_IN].items, job->operands[SCAN_OUT].items, NULL};
  bool is_large = tiling_is_large(info, job->length, tiling_held_size(both[0]));
  return tiling_fit_totals(tiling_choose(THREADS, is_large ? 128 : 64, both), plan_total(job));
}

static void plan_scan(Plan *plan, const Job *given) {
  Job retyped = *given, *job = &retyped;
  Program *program = begin_scan(plan, job, "scan");
  if (!program) return;
  const DeviceInfo *info = &job->engine->device->info;
  Tiling tiling = choose_tiling(info, job);
  int size = type_size(plan_total(job));
  /* For each warp, BlockScan::Shared has a total and a Partial, which is a total with a flag. */
  int shared_bytes = tiling.threads / 32 * (2 * size + type_alignment(plan_total(job)));
  int64_t tiles = tiling_count(tiling, job->length);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM", tiling_blocks_per_sm(tiling, info, shared_bytes));
  program_integer(program, "prefetch_distance",
                  tiling_prefetch_distance(tiling, info, job->operands[SCAN_IN].items));
  PlanStep *step = plan_launch(plan, program, "scan_tiles",
                               (Launch){tiles, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, size);
}

const Algorithm inclusive_scan_algorithm = {"inclusive_scan", SCAN_FORM(plan_scan, {0})};
const Algorithm exclusive_scan_algorithm = {"exclusive_scan", SCAN_FORM(plan_scan, {0})};
