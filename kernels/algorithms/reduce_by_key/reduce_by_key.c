/* reduce_by_key: the first key of each run of equal keys, and the run's values joined in order. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

/* The values are operand 0, since the operator takes them. */
enum { VALUES, KEYS, OPERATOR, EQUAL, FIRSTS, TOTALS, COUNT };

static Program *begin_program(Plan *plan, const Job *job) {
  Program *program = plan_program(plan, job, "reduce_by_key");
  program_constant(program, "HAS_INIT", false);
  program_constant(program, "STARTS_AT_ZERO", false);
  return program;
}

static void plan_on_device(Plan *plan, const Job *given) {
  enum { STAGED_BYTES = 200 }; /* For each thread, which leaves an SM room for four blocks. */
  const Job retyped = plan_narrow_terms(plan, given), *job = &retyped;
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *values = job->operands[VALUES].items, *keys = job->operands[KEYS].items;
  const Iterator *firsts = job->operands[FIRSTS].items;
  Type total = plan_total(job);
  int item_bytes = type_size(keys->type) + type_size(total);
  Tiling tiling = tiling_for_keyed(info, keys, values, NULL, total);
  bool is_long = job->length > UINT32_MAX;
  int runs_bytes = type_size_with_integer(total, is_long ? 8 : 4),
      other_bytes = STAGING_PADDING + runs_bytes;
  int static_bytes =
      tiling.threads / 32 * (4 + 2 * type_size(total)); /* A count and a Tail for each warp. */
  tiling = tiling_with_head_mask(tiling, STAGED_BYTES / item_bytes);
  tiling = tiling_fit_shared(tiling, info, item_bytes, other_bytes + static_bytes);
  int shared_bytes = tiling_items(tiling) * item_bytes + other_bytes;
  int64_t tiles = tiling_count(tiling, job->length);

  Program *program = begin_program(plan, job);
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  program_constant(program, "IS_LONG", is_long);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_constant(program, "BLOCKS_PER_SM",
                   tiling_blocks_per_sm(tiling, info, shared_bytes + static_bytes));
  program_constant(program, "WRITES_VECTORS", tiling_writes_vectors(keys->type, firsts));
  program_integer(program, "firsts_skew", iterator_skew(firsts));
  program_integer(program, "totals_skew", iterator_skew(job->operands[TOTALS].items));
  program_integer(program, "prefetch_distance",
                  tiling_keyed_prefetch_distance(tiling, info, keys, values));
  PlanStep *step = plan_launch(plan, program, "reduce_runs",
                               (Launch){tiles, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, runs_bytes);
}

static void plan_cub_or_host(Plan *plan, const Job *job) {
  plan_call(plan, begin_program(plan, job));
}

const Algorithm reduce_by_key_algorithm = {
    "reduce_by_key",
    "algorithms/reduce_by_key",
    .operands = {[VALUES] = {OPERAND_INPUT, "in", "the values", "value", .position = 2,
                             .may_be_unbounded = true, .length_from = KEYS},
                 [KEYS] = {OPERAND_INPUT, "keys", "the keys", "key", .position = 1,
                           .length = LENGTH_SAME, .may_be_unbounded = true},
                 [OPERATOR] = {OPERATOR_AT(3)},
                 [EQUAL] = {EQUAL_OPTION(KEYS)},
                 [FIRSTS] = {OUT_OPTION("firsts"), .length = LENGTH_COUNTED, .count = COUNT,
                             .source = KEYS},
                 [TOTALS] = {OUT_OPTION("totals"), .length = LENGTH_COUNTED, .count = COUNT,
                             .items = ITEMS_TOTAL},
                 [COUNT] = {OPERAND_COUNT, .name = "count"}},
    .results = {{RESULT_COUNTED, FIRSTS, COUNT}, {RESULT_COUNTED, TOTALS, COUNT}},
    .runs_when_empty = true,
    .implementations = {[TARGET_DEVICE] = plan_on_device,
                        [TARGET_CUB] = plan_cub_or_host,
                        [TARGET_HOST] = plan_cub_or_host},
};
