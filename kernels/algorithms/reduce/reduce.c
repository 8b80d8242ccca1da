#include "kernels/algorithms/reduce/reduce.h"

#include "kernels/runtime/plan.h"
#include "kernels/runtime/runner.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OPERATOR, INIT, OUT };

/* All blocks are resident at once, since a second wave would leave most SMs idle. */
enum { THREADS = 256, THREAD_BYTES = 64, BLOCKS_PER_SM = 4 };

static Error *check(Job *job) {
  if (job->length > 0 || job->operands[INIT].items || job->operator_kind == OPERATOR_SUM)
    return NULL;
  return error_new("the input is empty, so it needs the option init");
}

static Program *begin_program(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "reduce");
  program_constant(program, "STARTS_AT_ZERO", job->operator_kind == OPERATOR_SUM);
  return program;
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Job narrowed = plan_narrow_input(plan, given), *job = &narrowed;
  const Iterator *in = job->operands[IN].items;
  /* Late loads wait for earlier ones, so it takes larger tiles to keep the memory busy. */
  Tiling tiling = tiling_for_reading(THREADS, (iterator_late_parts(in) ? 2 : 1) * THREAD_BYTES, in);
  int64_t in_vectors = job->length / tiling.vector_items * tiling.vector_items;
  int64_t blocks = min_of(tiling_count(tiling, in_vectors),
                          (int64_t)job->engine->device->info.sm_count * BLOCKS_PER_SM);
  int size = type_size(plan_total(job));
  int shared_bytes = THREADS / 32 * size; /* A total for each warp. */
  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "BLOCKS_PER_SM", BLOCKS_PER_SM);
  program->fills_tables = program->loads_late = true;
  program_constant(program, "HAS_NARROW_SUBTOTALS",
                   plan_subtotal_fits_i32(given, tiling.vector_items * tiling.vectors));
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_pointer(program, "Total *", "block_totals", plan_scratch(plan, blocks * size));
  program_pointer(program, "u64 *", "finished_blocks", plan_self_clearing_counter(plan));
  plan_launch(plan, program, "reduce_tiles", (Launch){blocks, THREADS, shared_bytes, LAUNCH_PLAIN});
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, begin_program(plan, job));
}

const Algorithm reduce_algorithm = {
    "reduce",
    "algorithms/reduce",
    .operands = {[IN] = {MAIN_INPUT},
                 [OPERATOR] = {FOLD_OPERATOR},
                 [INIT] = {FOLD_INIT},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_ONE, .items = ITEMS_TOTAL}},
    .results = {{RESULT_ITEM, .output = OUT}},
    .runs_when_empty = true,
    .check = check,
    .implementations = {[TARGET_DEVICE] = plan_on_device,
                        [TARGET_CUB] = plan_cub_or_host,
                        [TARGET_HOST] = plan_cub_or_host},
};

Error *reduce_unobserved_sum(const Job *parent, const Iterator *in, int64_t *sum) {
  Counter *counter = NULL;
  TRY(engine_take_counter(parent->engine, &counter));
  Iterator out = iterator_buffer(type_of(SCALAR_I64), counter->address, 1);
  Job job = job_within(parent, &reduce_algorithm);
  job.is_unreported = true;
  job.operands[IN].items = in;
  job.operands[OUT] = (OperandValue){.items = &out, .written = out.type};
  job.total = out.type;
  Error *error = runner_run(&job);
  if (!error)
    error = device_download_unobserved(job.engine->device, sum, counter->address, sizeof *sum);
  engine_return_counter(job.engine, counter);
  return error;
}
