#include "kernels/algorithms/reduce/reduce.h"

#include "kernels/runtime/plan.h"
#include "kernels/runtime/runner.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OPERATOR, INIT, OUT };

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

/* A long input of wide, cheap items that is read in order gets twice the threads in a block, and
 * twice the bytes in a thread, which is about 1% faster. An input with late loads always gets twice
 * the bytes, since those loads wait for earlier ones. */
static Tiling choose_tiling(const Job *job) {
  enum { THREADS = 256, THREAD_BYTES = 64, WIDE_ITEM = 4, MIN_ROUNDS = 4 };
  const Iterator *in = job->operands[IN].items;
  const Closure *join = job->operands[OPERATOR].function;
  int size = iterator_loaded_size(in);
  bool is_cheap = iterator_cost(in) + (join ? join->function->cost : 0) <= CHEAP_COST &&
                  !iterator_can_fault(in);
  if (size >= WIDE_ITEM && is_cheap && iterator_max_step(in) == 1 &&
      tiling_is_large(&job->engine->device->info, job->length / MIN_ROUNDS, size))
    return tiling_for_reading(2 * THREADS, 2 * THREAD_BYTES, in);
  return tiling_for_reading(THREADS, (iterator_late_parts(in) ? 2 : 1) * THREAD_BYTES, in);
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Job narrowed = plan_narrow_input(plan, given), *job = &narrowed;
  const Iterator *in = job->operands[IN].items;
  const DeviceInfo *info = &job->engine->device->info;
  Tiling tiling = choose_tiling(job);
  int64_t in_vectors = job->length / tiling.vector_items * tiling.vector_items;
  /* All blocks are resident at once, since a second wave would leave most SMs idle. */
  int blocks_per_sm = RESIDENT_THREADS / tiling.threads;
  int64_t blocks =
      min_of(tiling_count(tiling, in_vectors), (int64_t)info->sm_count * blocks_per_sm);
  int size = type_size(plan_total(job));
  int shared_bytes = tiling.threads / 32 * size; /* A total for each warp. */
  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "BLOCKS_PER_SM", blocks_per_sm);
  program->fills_tables = program->loads_late = true;
  program->has_aligned_counters = tiling_is_large(info, job->length, tiling_held_size(in)) &&
                                  iterator_has_aligned_counters(in, 0, tiling.vector_items);
  program_constant(program, "HAS_NARROW_SUBTOTALS",
                   plan_subtotal_fits_i32(given, tiling.vector_items * tiling.vectors));
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_pointer(program, "Total *", "block_totals", plan_scratch(plan, blocks * size));
  program_pointer(program, "u64 *", "finished_blocks", plan_self_clearing_counter(plan));
  plan_launch(plan, program, "reduce_tiles",
              (Launch){blocks, tiling.threads, shared_bytes, LAUNCH_PLAIN});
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
