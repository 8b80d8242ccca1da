/* histogram: how many items fall in each of some bins, which are even or have given edges. */
#include "kernels/algorithms/copy/copy.h"
#include "kernels/algorithms/histogram/even_bins.h"
#include "kernels/algorithms/histogram/tuning.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/plan.h"
#include "kernels/support/integers.h"

enum { IN, BINS, MIN, MAX, OUT };

static Scalar item_of(const Job *job) { return job->operands[IN].items->type.fields[0]; }

static Error *make_even_bins(const Job *job, EvenBins *bins) {
  return even_bins_make(bins, job->bins, item_of(job), job->operands[MIN].items,
                        job->operands[MAX].items);
}

static Error *check(Job *job) {
  Type item = job->operands[IN].items->type;
  if (item.tuple || scalar_is_wide(item.fields[0]))
    return error_new("the items must be booleans or numbers of up to 64 bits, got %s",
                     type_name(item).text);
  EvenBins bins;
  if (!job->operands[BINS].items) return make_even_bins(job, &bins);
  if (job->operands[MIN].items || job->operands[MAX].items)
    return error_new("min and max go with a number of bins, not with edges");
  return check_scalars(job->operands[BINS].items, "the edges", false);
}

/* The bins of a job that has been checked. */
static EvenBins even_bins_of(const Job *job) {
  EvenBins bins = {0};
  error_free(make_even_bins(job, &bins));
  return bins;
}

/* Every target adds to a buffer of integers of 32 or 64 bits. That is `out` if it can be, and
 * otherwise scratch that is then copied to `out`. */
static const Iterator *plan_counts(Plan *plan, const Job *job) {
  const Iterator *out = job->operands[OUT].items;
  Scalar type = out->type.fields[0];
  if (out->kind == ITERATOR_BUFFER && !out->type.tuple && scalar_is_integer(type) &&
      (scalar_size(type) == 4 || scalar_size(type) == 8))
    return out;
  return plan_scratch_buffer(plan, type_of(job->length <= UINT32_MAX ? SCALAR_U32 : SCALAR_I64),
                             job->bins);
}

/* The program has the input, the edges if there are any, `bins` and `counts`. It has the type `Key`
 * even without edges, since edge_search.cuh names it. */
static Program *begin_program(Plan *plan, const Job *job, const Iterator *counts) {
  Job reading = *job;
  reading.operands[MIN] = reading.operands[MAX] = reading.operands[OUT] = (OperandValue){0};
  Program *program = plan_program(plan, &reading, "histogram");
  if (!job->operands[BINS].items) program_type(program, "key", job->operands[IN].items->type);
  program_type(program, "count", type_of(type_size(counts->type) == 4 ? SCALAR_U32 : SCALAR_U64));
  program_pointer(program, "Count *", "counts", counts->words[0].pointer);
  program_integer(program, "bins", job->bins);
  return program;
}

/* Declares how to find an item's bin. A search of the edges starts in a tree of `levels`. */
static void declare_binning(Program *program, const Job *job, Scalar item, int levels) {
  if (job->operands[BINS].items) {
    program_constant(program, "IS_NARROW", false);
    program_constant(program, "IS_UNIT", false);
    program_integer(program, "levels", levels);
    program_integer(program, "span", power_of_two_within(2 * job->bins - 1) >> levels);
  } else {
    EvenBins bins = even_bins_of(job);
    even_bins_declare(program, &bins, item);
  }
}

static void plan_on_host(Plan *plan, const Job *job, const Iterator *counts) {
  Program *program = begin_program(plan, job, counts);
  declare_binning(program, job, item_of(job), 0);
  plan_call(plan, program);
}

/* CUB takes the edges as an array of the type in which it compares. */
static void *plan_levels(Plan *plan, const Job *job, Type level) {
  const Iterator *edges = job->operands[BINS].items;
  if (edges->kind == ITERATOR_BUFFER && type_equal(edges->type, level))
    return edges->words[0].pointer;
  const Iterator *levels = plan_scratch_buffer(plan, level, edges->length);
  Job copy = copy_job(job, edges, levels);
  plan_include(plan, &copy);
  return levels->words[0].pointer;
}

/* With levels of 16 bits, CUB would also compute in 16 bits. */
static Scalar widen_half(Scalar scalar) {
  return scalar_is_float(scalar) ? scalar_traits(scalar)->computes_as : scalar;
}

/* The type in which CUB gets the items. It does not count a negative i8, and CUDA's 16-bit floats
 * convert in one step only to f32. */
static Scalar sample_type(const Job *job, const EvenBins *bins) {
  Scalar item = item_of(job);
  bool has_edges = job->operands[BINS].items;
  if (item == SCALAR_BOOL) return SCALAR_U8;
  if (item == SCALAR_I8 && (has_edges || bins->min < 0)) return SCALAR_I16;
  return has_edges && widen_half(job->common.fields[0]) != SCALAR_F32 ? widen_half(item) : item;
}

static void plan_with_cub(Plan *plan, const Job *job, const Iterator *counts) {
  bool has_edges = job->operands[BINS].items;
  EvenBins bins = has_edges ? (EvenBins){0} : even_bins_of(job);
  Type level = type_of(widen_half(job->common.fields[0]));
  void *levels = has_edges ? plan_levels(plan, job, level) : NULL;
  Program *program = begin_program(plan, job, counts);
  program_type(program, "sample", type_of(sample_type(job, &bins)));
  if (has_edges) {
    program_type(program, "level", level);
    program_pointer(program, "const Level *", "levels", levels);
  } else {
    plan_fail(plan, even_bins_declare_for_cub(program, &bins));
  }
  plan_call(plan, program);
}

static void plan_on_device(Plan *plan, const Job *given, const Iterator *counts) {
  const Job narrowed = plan_narrow_input(plan, given), *job = &narrowed;
  HistogramTuning tuning = histogram_tuning(plan, job, job->operands[BINS].items);
  int64_t stride = tuning.groups * tiling_items(tuning.tiling);
  Program *program = begin_program(plan, job, counts);
  declare_binning(program, given, item_of(job), tuning.levels);
  DECLARE_TILING(program, "", tuning.tiling);
  program->fills_tables = program->loads_late = true;
  program_constant(program, "SLOT_BITS", tuning.slot_bits);
  program_integer(program, "samples", tuning.samples);
  program_integer(program, "parts", tuning.parts);
  program_integer(program, "part_bins", tuning.part_bins);
  program_integer(program, "counter_words", tuning.counter_words);
  program_integer(program, "stride", stride);
  program_integer(program, "round_items", tuning.round_tiles * stride);
  program_grid_barrier(plan, program);
  plan_launch(plan, program, "count_items",
              (Launch){tuning.groups * tuning.parts, tuning.tiling.threads, tuning.shared_bytes,
                       LAUNCH_COOPERATIVE});
}

static void plan_job(Plan *plan, const Job *job) {
  const Iterator *out = job->operands[OUT].items, *counts = plan_counts(plan, job);
  if (job->target == TARGET_DEVICE) plan_on_device(plan, job, counts);
  if (job->target == TARGET_CUB) plan_with_cub(plan, job, counts);
  if (job->target == TARGET_HOST) plan_on_host(plan, job, counts);
  if (counts == out) return;
  Job copy = copy_job(job, counts, out);
  plan_include(plan, &copy);
}

#define BOUND_OPTION(name)                                                                         \
  OPERAND_VALUE, name, name, .option = (name), .is_optional = true, .items = ITEMS_NUMBERS

const Algorithm histogram_algorithm = {
    "histogram",
    "algorithms/histogram",
    .operands = {[IN] = {MAIN_INPUT},
                 [BINS] = {OPERAND_INPUT, "edges", "the edges", .position = 2,
                           .presence = "HAS_EDGES", .length = LENGTH_EDGES, .items = ITEMS_COMMON},
                 [MIN] = {BOUND_OPTION("min")},
                 [MAX] = {BOUND_OPTION("max")},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_BINS, .items = ITEMS_I64}},
    .results = {{RESULT_FRONT, .output = OUT}},
    .runs_when_empty = true,
    .check = check,
    .implementations = {plan_job, plan_job, plan_job},
};
