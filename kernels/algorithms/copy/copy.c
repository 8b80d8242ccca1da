/* copy, sequence and fill. gpush has one kernel for all three, since the last two copy a computed
 * input. Thrust has a call for each. */
#include "kernels/algorithms/copy/copy.h"

#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, OUT };

typedef struct Tuning {
  int threads;
  int64_t thread_items;
} Tuning;

enum { CHEAP_COST = 16 };

/* Whether a vector of `items` takes little work, and fills a wide load and a wide store. */
static bool is_like_plain_copy(const Iterator *in, const Iterator *out, int items) {
  enum { WIDE_BYTES = 16 };
  return iterator_cost(in) <= CHEAP_COST && !iterator_has_table(in) && !iterator_can_fault(in) &&
         !iterator_can_fault(out) && items * iterator_loaded_size(in) >= WIDE_BYTES &&
         items * iterator_stored_size(out) >= WIDE_BYTES;
}

/* One vector a thread is fastest for a plain copy and its like, for a fill, and for a small input.
 * In other copies a thread takes more items, to pay for its own start. If those are cheap to
 * compute, a block has fewer threads, since the memory serves small tiles best. A block that fills
 * a byte table takes enough items to pay for that, and more if the table is slow to fill. */
static Tuning choose_tuning(const Job *job, int64_t size, int vector_items) {
  enum { THREADS = 256, LOADED_BYTES = 64, MAX_ITEMS = 16, TABLE_BYTES = 32 };
  const Iterator *in = job->operands[IN].items;
  int loaded = iterator_loaded_size(in), max_items = size == 1 ? 2 * MAX_ITEMS : MAX_ITEMS;
  if (in->part_count == 0 && loaded == 0) return (Tuning){THREADS, size == 1 ? max_items : 1};
  if ((in->part_count == 0 && loaded == size) ||
      is_like_plain_copy(in, job->operands[OUT].items, vector_items) ||
      !tiling_is_large(&job->engine->device->info, job->length, (int)size))
    return (Tuning){THREADS, 1};
  if (!iterator_has_table(in))
    return (Tuning){iterator_cost(in) <= CHEAP_COST ? THREADS / 2 : THREADS,
                    min_of(LOADED_BYTES / max_of(loaded, 1), max_items)};
  bool is_cheap = iterator_is_tabulated(in) && in->closure->function->input_count == 0 &&
                  in->closure->function->cost <= CHEAP_COST && size <= 2;
  return (Tuning){THREADS, (is_cheap ? TABLE_BYTES : 2 * TABLE_BYTES) / min_of(size, 4)};
}

/* A thread holds no items for long, so a vector may be larger than tiling_for_sizes allows. */
static Tiling choose_tiling(const Job *job) {
  enum { MAX_VECTOR_BYTES = 128 };
  const Iterator *in = job->operands[IN].items, *out = job->operands[OUT].items;
  int64_t widest = max_of(iterator_widest(in), iterator_widest(out));
  int64_t size = max_of(iterator_loaded_size(in), tiling_held_size(out));
  int items = tiling_vector_items(widest, size, MAX_VECTOR_BYTES);
  Tuning tuning = choose_tuning(job, size, items);
  Tiling tiling = {tuning.threads, items, (int)max_of(tuning.thread_items / items, 1)};
  return tiling_fit_inlining(tiling, in);
}

/* In a large plain copy or its like, a block prefetches for one that starts soon after it. That
 * pays on an H100, but not where the memory is as fast for each SM as an H200's. A block that fills
 * a table first prefetches its own tile. */
static void plan_prefetch(Program *program, const Job *job, Tiling tiling) {
  const double MAX_BANDWIDTH_PER_SM = 30e9;
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *in = job->operands[IN].items;
  int size = iterator_stored_size(in);
  bool leads = size > 0 && tiling_is_large(info, job->length, size) &&
               is_like_plain_copy(in, job->operands[OUT].items, tiling.vector_items) &&
               info->peak_bandwidth < MAX_BANDWIDTH_PER_SM * info->sm_count;
  program_constant(program, "PREFETCHES", leads || iterator_has_table(in));
  program_integer(program, "prefetch_distance",
                  leads ? tiling_copy_prefetch_distance(tiling, info, in) : 0);
}

static void plan_on_device(Plan *plan, const Job *given) {
  const Iterator *out = given->operands[OUT].items;
  const Job retyped = plan_retype_input(plan, given, out->type), *job = &retyped;
  Tiling tiling = choose_tiling(job);
  int64_t head = min_of(job->length, -iterator_skew(out) & (tiling.vector_items - 1));
  Program *program = plan_program(plan, job, "copy");
  DECLARE_TILING(program, "", tiling);
  program->fills_tables = true;
  plan_prefetch(program, job, tiling);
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
