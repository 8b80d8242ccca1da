/* reduce, argmin and argmax with the option `segments`. */
#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { IN, SEGMENTS, OPERATOR, INIT, OUT };
enum { POSITION_OUT = SEGMENTS + 1, ITEM_OUT };

/* A segment takes about as long as SEGMENT_WEIGHT items. A thread stages STAGED_BYTES of totals. */
enum { WARP = 32, THREADS = 512, THREAD_BYTES = 64, STAGED_BYTES = 96, SEGMENT_WEIGHT = 6 };

/* No subtotal has more items than a row of reduce_rows.cuh. */
enum { MAX_ROW_ITEMS = 8192, MAX_ROW_VECTORS = 512 };

/* The kernels of reduce_segments.cuh, reduce_rows.cuh and reduce_by_block.cuh. */
typedef enum Method { BALANCED, BY_ROW, BY_BLOCK } Method;

extern const Algorithm segmented_argmin_algorithm;

/* What the kernel needs to know of the program's Fold (reduce_segments.cuh). */
typedef struct FoldSizes {
  int subtotal, total;
} FoldSizes;

static Tiling input_tiling(const Job *job, int threads) {
  return tiling_choose(threads, THREAD_BYTES, (const Iterator *[]){job->operands[IN].items, NULL});
}

static void launch_segments(Plan *plan, const Job *job, Program *program, FoldSizes sizes) {
  const DeviceInfo *info = &job->engine->device->info;
  /* A Partial has a flag, which may be padded to 16 bytes. A Spill has two, a flag and an i64. */
  int partial_bytes = sizes.total + 16, spill_bytes = 2 * partial_bytes + 16;
  int64_t steps = job->length + SEGMENT_WEIGHT * job->segment_count;
  bool is_short = steps * tiling_held_size(job->operands[IN].items) <=
                  (int64_t)info->sm_count * THREADS / 2 * THREAD_BYTES;
  Tiling tiling = input_tiling(job, is_short ? THREADS / 2 : THREADS);
  tiling = tiling_with_head_mask(tiling, STAGED_BYTES / sizes.subtotal);
  int static_bytes = THREADS / WARP * spill_bytes;
  tiling = tiling_fit_shared(tiling, info, sizes.subtotal + 1, static_bytes);
  int warps = tiling.threads / WARP, shared_bytes = tiling_items(tiling) * (sizes.subtotal + 1);
  int blocks_per_sm = tiling_blocks_per_sm(tiling, info, shared_bytes + static_bytes);

  /* A short input gives each warp one tile, which leaves room to align its start. */
  int64_t block_steps = max_of(tiling_items(tiling) - tiling.threads, tiling.threads);
  int64_t blocks = min_of(steps / block_steps + 1, (int64_t)info->sm_count * blocks_per_sm);
  int64_t warp_steps = round_up(divide_up(steps, blocks * warps), WARP);
  if (warp_steps > INT32_MAX / 2)
    plan_fail(plan, error_new("there are too many items for one launch"));
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "SEGMENT_WEIGHT", SEGMENT_WEIGHT);
  program_constant(program, "BLOCKS_PER_SM", blocks_per_sm);
  program_constant(program, "SHARED_BYTES", shared_bytes);
  program_integer(program, "warp_steps", warp_steps);
  PlanStep *step = plan_launch(plan, program, "reduce_segments",
                               (Launch){blocks, tiling.threads, shared_bytes, LAUNCH_PLAIN});
  step_look_back(plan, step, blocks, partial_bytes);
}

/* Eight lanes load a whole cache line. A row gets a whole warp only if it can keep that busy.
 * If full vectors do not divide a row, a lane takes more and smaller ones. */
static void launch_rows(Plan *plan, const Job *job, Program *program) {
  enum { LINE_LANES = 8, MAX_SMALL_VECTORS = 8 };
  Tiling tiling = input_tiling(job, THREADS / 2);
  int64_t length = job->operands[SEGMENTS].word.integer, vectors = length / tiling.vector_items;
  int lanes = vectors >= (int64_t)WARP * tiling.vectors
                  ? WARP
                  : power_of_two_within(max_of(min_of(vectors, LINE_LANES), 1));
  if (length % tiling.vector_items == 0) {
    tiling.vectors = power_of_two_within(min_of(tiling.vectors, vectors / lanes));
  } else {
    tiling.vector_items = (int)(length & -length);
    tiling.vectors = (int)min_of(divide_up(length / tiling.vector_items, lanes), MAX_SMALL_VECTORS);
  }
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "LANES", lanes);
  plan_launch(plan, program, "reduce_rows",
              (Launch){divide_up(job->segment_count, tiling.threads / lanes), tiling.threads, 0,
                       LAUNCH_PLAIN});
}

/* A segment of the mean size fills about two tiles. Vectors must divide every segment. With
 * offsets, only single items do. */
static Tiling block_tiling(const Job *job) {
  enum { MIN_TILE_BYTES = 4096, MAX_TILE_BYTES = 32768, MAX_VECTORS = 16 };
  const Iterator *in = job->operands[IN].items;
  int64_t mean_bytes = job->length / job->segment_count * tiling_held_size(in);
  int tile_bytes =
      power_of_two_within(min_of(max_of(mean_bytes / 2, MIN_TILE_BYTES), MAX_TILE_BYTES));
  int thread_bytes = tile_bytes == MAX_TILE_BYTES ? 2 * THREAD_BYTES : THREAD_BYTES;
  Tiling tiling =
      tiling_choose(tile_bytes / thread_bytes, thread_bytes, (const Iterator *[]){in, NULL});
  int64_t length = job->operands[SEGMENTS].word.integer;
  int items = tiling.vector_items * tiling.vectors;
  tiling.vector_items = (int)min_of(tiling.vector_items, length > 0 ? length & -length : 1);
  tiling.vectors = (int)min_of(items / tiling.vector_items, MAX_VECTORS);
  return tiling;
}

/* Whether each row is read by its own block alone, with no other blocks to reduce its tiles. The
 * longer the rows, the more of them it takes to keep the GPU busy to the end. */
static bool reads_rows_alone(const Job *job, Tiling tiling) {
  enum {
    SHORT_ROW_TILES = 4,
    MEDIUM_ROW_TILES = 32,
    MEDIUM_ROWS_PER_SM = 2,
    LONG_ROWS_PER_SM = 16
  };
  int64_t tiles = divide_up(job->operands[SEGMENTS].word.integer, tiling_items(tiling));
  int64_t min_rows_per_sm = tiles <= SHORT_ROW_TILES    ? 0
                            : tiles <= MEDIUM_ROW_TILES ? MEDIUM_ROWS_PER_SM
                                                        : LONG_ROWS_PER_SM;
  return tiles > 0 && job->segment_count >= min_rows_per_sm * job->engine->device->info.sm_count;
}

static void launch_blocks(Plan *plan, const Job *job, Program *program, FoldSizes sizes) {
  Tiling tiling = block_tiling(job);
  int64_t tiles = reads_rows_alone(job, tiling) ? 0 : job->length / tiling_items(tiling);
  DECLARE_TILING(program, "", tiling);
  program_integer(program, "tiles", tiles);
  PlanStep *step =
      plan_launch(plan, program, "reduce_by_block",
                  (Launch){tiles + job->segment_count, tiling.threads, 0, LAUNCH_PLAIN});
  step_look_back(plan, step, tiles, sizes.total);
}

/* Short rows get a warp or less each. Longer ones get a block each, if their loads are at least a
 * word wide. So do the segments of a short input whose blocks are all resident at once, since there
 * the balanced kernel's search and look-back would take most of the time. All else is balanced. */
static Method choose_method(const Job *job) {
  enum { MAX_TILES_PER_SM = 8 }; /* One block may have to join the totals of all those tiles. */
  if (job->target != TARGET_DEVICE || job->operator_kind == OPERATOR_FUNCTION || job->length == 0 ||
      job->segment_count == 0)
    return BALANCED;
  int64_t length = job->operands[SEGMENTS].word.integer;
  int64_t max_row = (int64_t)MAX_ROW_VECTORS * input_tiling(job, THREADS).vector_items;
  if (length > 0 && length <= min_of(max_row, MAX_ROW_ITEMS)) return BY_ROW;
  Tiling tiling = block_tiling(job);
  int64_t sms = job->engine->device->info.sm_count;
  int64_t max_items = sms * MAX_TILES_PER_SM * tiling_items(tiling);
  bool has_wide_loads = tiling.vector_items * tiling_held_size(job->operands[IN].items) >= 4;
  if (length > 0 && length <= max_items && has_wide_loads) return BY_BLOCK;
  bool are_resident = job->segment_count <= sms * RESIDENT_THREADS / tiling.threads;
  return job->length <= max_items && are_resident ? BY_BLOCK : BALANCED;
}

static void add_step(Plan *plan, const Job *job, Method method, Program *program, FoldSizes sizes) {
  program->fills_tables = job->target == TARGET_DEVICE;
  if (job->target != TARGET_DEVICE) {
    plan_call(plan, program);
    return;
  }
  switch (method) {
  case BALANCED: launch_segments(plan, job, program, sizes); break;
  case BY_ROW: launch_rows(plan, job, program); break;
  case BY_BLOCK: launch_blocks(plan, job, program, sizes); break;
  }
}

static Job with_narrow_input(Plan *plan, const Job *job) {
  return job->target == TARGET_DEVICE ? plan_narrow_input(plan, job) : *job;
}

static void plan_reduce(Plan *plan, const Job *given) {
  const Job narrowed = with_narrow_input(plan, given), *job = &narrowed;
  bool is_narrow = job->target == TARGET_DEVICE && plan_subtotal_fits_i32(given, MAX_ROW_ITEMS);
  int size = type_size(plan_total(job));
  static const char *const sources[] = {
      [BALANCED] = "segmented_reduce", [BY_ROW] = "row_reduce", [BY_BLOCK] = "block_reduce"};
  Method method = choose_method(job);
  Program *program = plan_program(plan, job, sources[method]);
  program_constant(program, "STARTS_AT_ZERO", job->operator_kind == OPERATOR_SUM);
  program_constant(program, "HAS_NARROW_SUBTOTALS", is_narrow);
  add_step(plan, job, method, program, (FoldSizes){is_narrow ? 4 : size, size});
}

static void plan_argmin(Plan *plan, const Job *given) {
  const Job narrowed = with_narrow_input(plan, given), *job = &narrowed;
  Type item = job->operands[IN].items->type;
  if (job->target == TARGET_CUB && job->length > INT32_MAX)
    plan_fail(plan, error_of_kind(ERROR_UNSUPPORTED, "CUB takes fewer than 2^31 items here"));
  static const char *const sources[] = {
      [BALANCED] = "segmented_argmin", [BY_ROW] = "row_argmin", [BY_BLOCK] = "block_argmin"};
  Method method = choose_method(job);
  Program *program = plan_program(plan, job, sources[method]);
  program_constant(program, "IS_MIN", job->algorithm == &segmented_argmin_algorithm);
  program_constant(program, "HAS_FUNCTION", false);
  add_step(plan, job, method, program,
           (FoldSizes){type_size_with_integer(item, 4), type_size_with_integer(item, 8)});
}

const Algorithm segmented_reduce_algorithm = {
    "reduce",
    "algorithms/segmented_reduce",
    .operands = {[IN] = {MAIN_INPUT},
                 [SEGMENTS] = {SEGMENTS_OPTION},
                 [OPERATOR] = {FOLD_OPERATOR},
                 [INIT] = {FOLD_INIT},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_PER_SEGMENT, .items = ITEMS_TOTAL}},
    .results = {{RESULT_FRONT, .output = OUT}},
    .runs_when_empty = true,
    .implementations =
        {[TARGET_DEVICE] = plan_reduce, [TARGET_CUB] = plan_reduce, [TARGET_HOST] = plan_reduce},
};

#define ARGMIN_FAMILY                                                                              \
  .folder = "algorithms/segmented_reduce",                                                         \
  .operands = {[IN] = {MAIN_INPUT},                                                                \
               [SEGMENTS] = {SEGMENTS_OPTION},                                                     \
               [POSITION_OUT] = {OUT_OPTION("position_out"), .length = LENGTH_PER_SEGMENT,         \
                                 .items = ITEMS_I64},                                              \
               [ITEM_OUT] = {OUT_OPTION("item_out"), .length = LENGTH_PER_SEGMENT}},               \
  .results = {{RESULT_FRONT, .output = POSITION_OUT}, {RESULT_FRONT, .output = ITEM_OUT}},         \
  .runs_when_empty = true,                                                                         \
  .implementations = {                                                                             \
      [TARGET_DEVICE] = plan_argmin, [TARGET_CUB] = plan_argmin, [TARGET_HOST] = plan_argmin}

const Algorithm segmented_argmin_algorithm = {"argmin", ARGMIN_FAMILY};
const Algorithm segmented_argmax_algorithm = {"argmax", ARGMIN_FAMILY};
