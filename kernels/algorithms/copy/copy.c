/* copy, sequence and fill. gpush has one kernel for all three, since the last two copy a computed
 * input. Thrust has a call for each. */
#include "kernels/algorithms/copy/copy.h"

#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OUT };

/* One vector for each thread puts enough loads in flight on a full GPU. More vectors measured
 * slower. */
enum { THREADS = 256, THREAD_BYTES = 16 };

/* A computed input reads no memory and is narrowed as it is stored, so only the output's type
 * decides the vectors' length. Items of one byte take longer to compute than to store, so a thread
 * gets two vectors of those. */
static Tiling choose_tiling(const Iterator *in, const Iterator *out) {
  if (iterator_stored_size(in) > 0)
    return tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){out, in, NULL});
  int vectors = type_size(out->type) == 1 ? 2 : 1;
  return tiling_choose(THREADS, vectors * THREAD_BYTES, (const Iterator *[]){out, NULL});
}

static void plan_on_device(Plan *plan, const Job *job) {
  const Iterator *out = job->operands[OUT].items;
  Tiling tiling = choose_tiling(job->operands[IN].items, out);
  int64_t head = min_of(job->length, -iterator_skew(out) & (tiling.vector_items - 1));
  Program *program = plan_program(plan, job, "copy");
  DECLARE_TILING(program, "", tiling);
  program_integer(program, "head", head);
  plan_launch(plan, program, "copy_tiles",
              (Launch){tiling_count(tiling, job->length - head), tiling.threads, 0, false});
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
