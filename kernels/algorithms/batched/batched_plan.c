#include "kernels/algorithms/batched/batched_plan.h"

#include <stdalign.h>

#include "kernels/algorithms/batched/batched_layout.h"
#include "kernels/support/integers.h"

enum {
  THREADS = 128,
  WARPS = THREADS / 32,
  SHORT_BLOCKS_PER_SM = 10, /* This leaves 48 registers a thread in the first launch. */
  LONG_BLOCKS_PER_SM = 8,   /* This leaves 64 in the second. */

  WARP_BYTES = 4096, /* About what a warp should copy in the first launch. */
  MAX_WAVES = 16,    /* Waves of blocks in a launch. Bounds the cost of misjudged sizes. */
  /* If the ranges' mean size is above this, the first launch does little but fill the queue. */
  MOSTLY_LONG_BYTES = 12288,

  MAX_SLICES = 4096, /* Slices of one range, plus one if the range starts mid-slice. */
  COPIED_SLICE_BYTES = 8192,
  COMPUTED_SLICE_BYTES = 32768,
  GUESSED_BYTES = 1 << 30,
};

typedef struct Tuning {
  int ranges_per_warp;
  int slice_shift;    /* A slice has 2^slice_shift units. */
  int64_t long_bytes; /* A range of more bytes goes on the queue. */
  int64_t queue_capacity, long_blocks;
} Tuning;

bool batch_side_is_memory(const Iterator *side) {
  return side->kind == ITERATOR_LISTED_RANGES ||
         (side->kind == ITERATOR_RANGES && side->parts[0]->kind == ITERATOR_BUFFER);
}

/* The most bytes that the batch can write if its destinations do not overlap. This is a guess for a
 * destination that is not all in memory, such as a discard iterator. */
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

/* Guesses the mean size of a range, since the sizes are on the device. The ranges usually fill the
 * smaller of the two sides. A wrong guess only costs time. */
static int64_t likely_mean_bytes(const Batch *batch, int64_t max_bytes) {
  const Iterator *from = batch->from;
  if (from->kind == ITERATOR_RANGES && batch_side_is_memory(from))
    max_bytes =
        min_of(max_bytes, from->parts[0]->length *
                              type_size(batch->counts_bytes ? from->type : batch->to->type));
  return max_bytes / batch->sizes->length + 1;
}

/* The size of a Unit (range.cuh). */
static int unit_size(const Batch *batch) {
  if (batch->counts_bytes) return 1;
  bool moves_bytes = batch_side_is_memory(batch->from) && batch_side_is_memory(batch->to) &&
                     type_equal(batch->from->type, batch->to->type);
  return moves_bytes ? (int)min_of(type_alignment(batch->to->type), 8) : type_size(batch->to->type);
}

static int ranges_per_warp(const DeviceInfo *info, int64_t count, int64_t mean) {
  int64_t resident_warps = (int64_t)info->sm_count * SHORT_BLOCKS_PER_SM * WARPS;
  int64_t wanted = mean > MOSTLY_LONG_BYTES ? 4 : divide_up(WARP_BYTES, mean);
  return (int)min_of(max_of(wanted, count / (resident_warps * MAX_WAVES)), 32);
}

static Tuning choose_tuning(const DeviceInfo *info, const Batch *batch) {
  int64_t count = batch->sizes->length, max_bytes = destination_bytes(info, batch);
  int64_t mean = likely_mean_bytes(batch, max_bytes), unit = unit_size(batch);
  bool reads_memory = batch_side_is_memory(batch->from), mostly_long = mean > MOSTLY_LONG_BYTES;
  int slice_units =
      power_of_two_within((reads_memory ? COPIED_SLICE_BYTES : COMPUTED_SLICE_BYTES) / unit);
  int64_t whole_slices = max_bytes / (slice_units * unit);
  Tuning tuning = {ranges_per_warp(info, count, mean), __builtin_ctz((unsigned)slice_units),
                   .long_bytes = mostly_long ? WARP_BYTES / 4 : WARP_BYTES + 2 * mean};
  int64_t long_ranges = min_of(count, max_bytes / tuning.long_bytes + 1);
  tuning.queue_capacity = min_of(long_ranges * (MAX_SLICES + 1), whole_slices + 2 * long_ranges);
  /* With a block for each slice, memory is accessed in order. But so many blocks waste time if the
   * queue turns out empty. */
  int64_t resident = (int64_t)info->sm_count * LONG_BLOCKS_PER_SM;
  tuning.long_blocks = min_of(tuning.queue_capacity, mostly_long ? resident * MAX_WAVES : resident);
  return tuning;
}

void plan_batch_launches(Plan *plan, Program *program, const DeviceInfo *info, const Batch *batch) {
  Tuning tuning = choose_tuning(info, batch);
  AlternatingCounters queue_lengths = plan_alternating_counters(plan);
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "SHORT_BLOCKS_PER_SM", SHORT_BLOCKS_PER_SM);
  program_constant(program, "LONG_BLOCKS_PER_SM", LONG_BLOCKS_PER_SM);
  program_constant(program, "MAX_SLICES", MAX_SLICES);
  program_constant(program, "SLICE_SHIFT", tuning.slice_shift);
  program_integer(program, "ranges_per_warp", tuning.ranges_per_warp);
  program_integer(program, "long_size",
                  tuning.long_bytes / (batch->counts_bytes ? 1 : type_size(batch->to->type)));
  program_pointer(program, "void *", "queue",
                  plan_scratch(plan, tuning.queue_capacity * (int64_t)sizeof(QueuedSlice)));
  program_integer(program, "queue_capacity", tuning.queue_capacity);
  program_pointer(program, "u64 *", "queue_length", queue_lengths.current);
  program_pointer(program, "u64 *", "next_queue_length", queue_lengths.next);

  int64_t blocks = divide_up(batch->sizes->length, (int64_t)WARPS * tuning.ranges_per_warp);
  plan_launch(plan, program, "copy_short_ranges",
              (Launch){blocks, THREADS, WARPS * sizeof(WarpRanges), LAUNCH_PLAIN});
  plan_launch(
      plan, program, "copy_long_ranges",
      (Launch){.blocks = tuning.long_blocks, .threads = THREADS, .kind = LAUNCH_OVERLAPPING});
}
