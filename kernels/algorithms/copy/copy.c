/* copy, sequence and fill. gpush has one kernel for all three, since the last two copy a computed
 * input. Thrust has a call for each. */
#include "kernels/algorithms/copy/copy.h"

#include "kernels/algorithms/copy/lookup.h"
#include "kernels/algorithms/copy/tuning.h"
#include "kernels/runtime/plan.h"
#include "kernels/support/integers.h"

enum { IN, OUT };

static void plan_on_device(Plan *plan, const Job *given) {
  const Iterator *out = given->operands[OUT].items;
  const Job retyped = plan_retype_input(plan, given, out->type), *job = &retyped;
  const Iterator *in = job->operands[IN].items;
  if (lookup_suits(job, in, out)) {
    lookup_plan(plan, job, in, out);
    return;
  }
  CopyTuning tuning = copy_tuning(&job->engine->device->info, in, out, job->length);
  Tiling tiling = tuning.tiling;
  int64_t head = min_of(job->length, -iterator_skew(out) & (tiling.vector_items - 1));
  Program *program = plan_program(plan, job, "copy");
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "BLOCKS_PER_SM", tuning.blocks_per_sm);
  program_constant(program, "READS_IN_FUNCTION", iterator_reads_in_function(in));
  program->fills_tables = true;
  program->has_aligned_counters =
      tuning.is_large && iterator_has_aligned_counters(in, head, tiling.vector_items);
  /* With a distance of 0 a block prefetches its own tile, which arrives while it fills a table. */
  program_constant(program, "PREFETCHES", tuning.prefetch_distance > 0 || iterator_has_table(in));
  program_integer(program, "prefetch_distance", tuning.prefetch_distance);
  program_integer(program, "head", head);
  plan_launch(plan, program, "copy_tiles",
              (Launch){tiling_count(tiling, job->length - head), tiling.threads, 0, LAUNCH_PLAIN});
}

static void plan_on_host(Plan *plan, const Job *job) {
  plan_call(plan, plan_program(plan, job, "copy"));
}

#define FILLS_OUT .may_be_unbounded = true, .length_from = OUT
#define COPY_FAMILY                                                                                \
  .folder = "algorithms/copy", .results = {{RESULT_OUTPUT, .output = OUT}},                        \
  .aliasing = ALIAS_SAME_POSITION,                                                                 \
  .implementations = {[TARGET_DEVICE] = plan_on_device,                                            \
                      [TARGET_CUB] = plan_entry_call,                                              \
                      [TARGET_HOST] = plan_on_host}

const Algorithm copy_algorithm = {
    "copy",
    .operands = {[IN] = {MAIN_INPUT, FILLS_OUT},
                 [OUT] = {OUT_OPTION("out"), .position = 2, .length = LENGTH_SAME}},
    COPY_FAMILY,
};

const Algorithm sequence_algorithm = {
    "sequence",
    .operands = {[IN] = {OPERAND_SEQUENCE, "in", .position = 2, .is_optional = true, FILLS_OUT},
                 [OUT] = {OPERAND_OUTPUT, "out", "out", .position = 1, .length = LENGTH_SAME}},
    COPY_FAMILY,
};

const Algorithm fill_algorithm = {
    "fill",
    .operands = {[IN] = {OPERAND_VALUE, "in", "the value", .position = 2, FILLS_OUT,
                         .items = ITEMS_OF_OUTPUT},
                 [OUT] = {OPERAND_OUTPUT, "out", "out", .position = 1, .length = LENGTH_SAME}},
    COPY_FAMILY,
};

Job copy_job(const Job *parent, const Iterator *in, const Iterator *out) {
  Job job = job_within(parent, &copy_algorithm);
  job.operands[IN].items = in;
  job.operands[OUT] = (OperandValue){.items = out, .written = in->type};
  job.length = in->length;
  return job;
}
