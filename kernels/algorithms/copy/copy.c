/* copy, sequence and fill. gpush has one kernel for all three, since the last two copy a computed
 * input. Thrust has a call for each. */
#include "kernels/algorithms/copy/copy.h"

#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OUT };

enum { THREADS = 256 };

/* How many items a thread should have. One vector is fastest for a plain copy, a fill and a small
 * input. A thread that computes needs more to pay for its own start, and more again for a table. */
static int64_t thread_items(const Job *job, int64_t size) {
  enum { LOADED_BYTES = 64, MAX_ITEMS = 16, ITEMS_FOR_TABLE = 64 };
  const Iterator *in = job->operands[IN].items;
  int loaded = iterator_loaded_size(in);
  if (in->part_count == 0 && loaded == 0) return size == 1 ? 2 * MAX_ITEMS : 1;
  if (in->part_count == 0 && loaded == size) return 1;
  if (!tiling_is_large(&job->engine->device->info, job->length, (int)size)) return 1;
  if (iterator_has_table(in)) return ITEMS_FOR_TABLE / min_of(size, 4);
  return min_of(LOADED_BYTES / max_of(loaded, 1), size == 1 ? 2 * MAX_ITEMS : MAX_ITEMS);
}

/* A thread holds no items for long, so a vector may be larger than tiling_for_sizes allows. */
static Tiling choose_tiling(const Job *job) {
  enum { ACCESS_BYTES = 16, MAX_VECTOR_BYTES = 128 };
  const Iterator *in = job->operands[IN].items, *out = job->operands[OUT].items;
  int64_t widest = max_of(iterator_widest(in), iterator_widest(out));
  int64_t size = max_of(iterator_loaded_size(in), tiling_held_size(out));
  int items = power_of_two_within(min_of(ACCESS_BYTES / widest, MAX_VECTOR_BYTES / size));
  Tiling tiling = {THREADS, items, (int)max_of(thread_items(job, size) / items, 1)};
  return tiling_fit_inlining(tiling, in);
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Iterator *out = given->operands[OUT].items;
  const Job retyped = plan_retype_input(plan, given, out->type), *job = &retyped;
  Tiling tiling = choose_tiling(job);
  int64_t head = min_of(job->length, -iterator_skew(out) & (tiling.vector_items - 1));
  Program *program = plan_program(plan, job, "copy");
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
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
