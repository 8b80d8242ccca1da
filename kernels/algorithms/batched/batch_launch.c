#include "kernels/algorithms/batched/batch_launch.h"

#include "kernels/support/integers.h"

enum {
  THREADS = 128,
  SHARED_BYTES = 32 * THREADS,
  SHORT_BLOCKS_PER_SM = 10, /* Which leaves each thread 48 registers. */
  LONG_BLOCKS_PER_SM = 8,   /* And this, 64. */

  WARP_BYTES = 4096, /* About what a warp should copy in the first launch. */
  MAX_WAVES = 16, /* Of blocks in a launch, which bounds what a wrong guess at the sizes costs. */
  /* From this mean size, the first launch does little but fill the queue. */
  MOSTLY_LONG_BYTES = 12288,

  QUEUED_BYTES = 32,
  MAX_SLICES = 4096, /* For one range, and one more if it starts inside a slice. */
  COPIED_SLICE_BYTES = 8192,
  COMPUTED_SLICE_BYTES = 32768,
  GUESSED_BYTES = 1 << 30,
};

typedef struct Plan {
  int ranges_a_warp, slice_shift;
  int64_t long_bytes; /* A range of more goes on the queue. */
  int64_t queue_capacity, long_blocks;
} Plan;

bool batch_side_is_memory(const Iterator *side) {
  return side->kind == ITERATOR_LISTED_RANGES ||
         (side->kind == ITERATOR_RANGES && side->parts[0]->kind == ITERATOR_BUFFER);
}

/* The most bytes that can be written with no overlap. If the items cannot all be in memory, as
 * those of a discard are not, it is a guess. */
static int64_t destination_bytes(const DeviceInfo *info, const Batch *batch) {
  int64_t items = 0, size = type_size(batch->to->type);
  if (batch->to->kind == ITERATOR_LISTED_RANGES) {
    for (int64_t i = 0; i < batch->sizes->length; i++) items += batch->listed[i].length;
    return items * size;
  }
  const Iterator *written = batch->to->parts[0];
  int stored = iterator_stored_size(written);
  bool is_stored =
      written->kind == ITERATOR_BUFFER || (stored > 0 && written->length <= info->memory / stored);
  return (is_stored ? written->length : min_of(written->length, GUESSED_BYTES / size)) * size;
}

/* The sizes are on the device, but their mean is mostly what the smaller side has room for. A wrong
 * guess only costs time. */
static int64_t likely_mean_bytes(const Batch *batch, int64_t room) {
  const Iterator *from = batch->from;
  if (from->kind == ITERATOR_RANGES && batch_side_is_memory(from))
    room = min_of(room, from->parts[0]->length *
                            type_size(batch->counts_bytes ? from->type : batch->to->type));
  return room / batch->sizes->length + 1;
}

/* Of Unit in kernels/algorithms/batched/range.cuh. */
static int unit_size(const Batch *batch) {
  if (batch->counts_bytes) return 1;
  bool moves_bytes = batch_side_is_memory(batch->from) && batch_side_is_memory(batch->to) &&
                     type_equal(batch->from->type, batch->to->type);
  return moves_bytes ? type_alignment(batch->to->type) : type_size(batch->to->type);
}

static int ranges_a_warp(const DeviceInfo *info, int64_t count, int64_t mean) {
  int64_t resident_warps = (int64_t)info->sm_count * SHORT_BLOCKS_PER_SM * (THREADS / 32);
  int64_t wanted = mean > MOSTLY_LONG_BYTES ? 4 : divide_up(WARP_BYTES, mean);
  return (int)min_of(max_of(wanted, count / (resident_warps * MAX_WAVES)), 32);
}

static Plan plan_for(const DeviceInfo *info, const Batch *batch) {
  int64_t count = batch->sizes->length, room = destination_bytes(info, batch);
  int64_t mean = likely_mean_bytes(batch, room), unit = unit_size(batch);
  bool reads_memory = batch_side_is_memory(batch->from), mostly_long = mean > MOSTLY_LONG_BYTES;
  int slice_units =
      power_of_two_within((reads_memory ? COPIED_SLICE_BYTES : COMPUTED_SLICE_BYTES) / unit);
  int64_t whole_slices = room / (slice_units * unit);
  Plan plan = {ranges_a_warp(info, count, mean), __builtin_ctz((unsigned)slice_units),
               .long_bytes = mostly_long ? WARP_BYTES / 4 : WARP_BYTES + 2 * mean};
  int64_t long_ranges = min_of(count, room / plan.long_bytes + 1);
  plan.queue_capacity = min_of(long_ranges * (MAX_SLICES + 1), whole_slices + 2 * long_ranges);
  /* A block for each slice keeps to the order of memory, but costs time if the queue is empty. */
  int64_t resident = (int64_t)info->sm_count * LONG_BLOCKS_PER_SM;
  plan.long_blocks = min_of(plan.queue_capacity, mostly_long ? resident * MAX_WAVES : resident);
  return plan;
}

static Error *launch_both(const Job *job, const Program *program, int64_t count, Plan plan) {
  Engine *engine = job->engine;
  int64_t blocks = divide_up(count, (int64_t)(THREADS / 32) * plan.ranges_a_warp);
  TRY(job_launch(job, program, "copy_short_ranges",
                 (Launch){blocks, THREADS, SHARED_BYTES, false}));
  int64_t *used = engine->queue_lengths[0];
  engine->queue_lengths[0] = engine->queue_lengths[1];
  engine->queue_lengths[1] = used;
  return job_launch(job, program, "copy_long_ranges",
                    (Launch){.blocks = plan.long_blocks, .threads = THREADS, .overlaps = true});
}

static void declare_constants(Program *program, Plan plan) {
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "SHARED_BYTES", SHARED_BYTES);
  program_constant(program, "SHORT_BLOCKS_PER_SM", SHORT_BLOCKS_PER_SM);
  program_constant(program, "LONG_BLOCKS_PER_SM", LONG_BLOCKS_PER_SM);
  program_constant(program, "QUEUED_BYTES", QUEUED_BYTES);
  program_constant(program, "MAX_SLICES", MAX_SLICES);
  program_constant(program, "SLICE_SHIFT", plan.slice_shift);
}

Error *batch_launch(const Job *job, Program *program, const Batch *batch) {
  Engine *engine = job->engine;
  Plan plan = plan_for(&engine->device->info, batch);
  void *queue = NULL;
  TRY(engine_take_scratch(engine, plan.queue_capacity * QUEUED_BYTES, &queue));
  declare_constants(program, plan);
  program_integer(program, "ranges_a_warp", plan.ranges_a_warp);
  program_integer(program, "long_size",
                  plan.long_bytes / (batch->counts_bytes ? 1 : type_size(batch->to->type)));
  program_pointer(program, "void *", "queue", queue);
  program_integer(program, "queue_capacity", plan.queue_capacity);
  program_pointer(program, "u64 *", "queue_length", engine->queue_lengths[0]);
  program_pointer(program, "u64 *", "next_queue_length", engine->queue_lengths[1]);
  Error *error = launch_both(job, program, batch->sizes->length, plan);
  engine_return_scratch(engine, queue);
  return error;
}
