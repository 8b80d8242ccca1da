#include "kernels/algorithms/algorithms.h"
#include "kernels/algorithms/checks.h"
#include "kernels/algorithms/overlap.h"
#include "kernels/support/integers.h"

#include <inttypes.h>

enum {
  THREADS = 256,
  LONG_BYTES = 4096, /* A range of more goes on the queue for the whole grid. */
  BLOCKS_PER_SM = 4, /* Which leaves each thread 64 registers. */
  SHARED_BYTES = 24 * THREADS,
  QUEUED_BYTES = 32,
  MAX_QUEUED = 1 << 26,
};

/* What a side reads once for each range: its offsets, or its values. */
static const Iterator *per_range(const Iterator *side) {
  return side->part_count > 0 ? side->parts[side->part_count - 1] : NULL;
}

static bool is_memory(const Iterator *side) {
  return side->kind == ITERATOR_LISTED_RANGES ||
         (side->kind == ITERATOR_RANGES && side->parts[0]->kind == ITERATOR_BUFFER);
}

static Error *check_side(const Batch *batch, const Iterator *side, const char *name) {
  if (side->length < batch->sizes->length)
    return error_new("there are %" PRId64 " sizes, but the %s has only %" PRId64 " ranges",
                     batch->sizes->length, name, side->length);
  if (batch->counts_bytes && !is_memory(side))
    return error_new("the %s must be plain memory, in buffers; copy_batched takes iterators", name);
  return side->kind == ITERATOR_RANGES ? check_scalars(per_range(side), "the offsets", false)
                                       : NULL;
}

/* Sources may overlap the destination, but a size or an offset that changed under a copy's feet
 * would get past the bounds check. */
static Error *check_overlap(const Batch *batch, const Iterator *written) {
  int64_t count = batch->sizes->length;
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_read(&footprint, batch->sizes, count);
  if (batch->from->kind == ITERATOR_RANGES)
    footprint_read(&footprint, per_range(batch->from), count);
  if (batch->to->kind == ITERATOR_RANGES) footprint_read(&footprint, per_range(batch->to), count);
  footprint_write(&footprint, written, written->length);
  return footprint_check(&footprint, NULL);
}

static Error *check(const Batch *batch) {
  TRY(check_scalars(batch->sizes, "the sizes", false));
  TRY(check_side(batch, batch->from, "source"));
  TRY(check_side(batch, batch->to, "destination"));
  if (batch->sizes->length == 0) return NULL;
  if (!batch->counts_bytes) TRY(check_storable(batch->from->type, batch->to));
  if (batch->to->kind == ITERATOR_RANGES) return check_overlap(batch, batch->to->parts[0]);
  for (int64_t i = 0; i < batch->sizes->length; i++) {
    Iterator buffer =
        iterator_buffer(batch->to->type, batch->listed[i].address, batch->listed[i].length);
    TRY(check_overlap(batch, &buffer));
  }
  return NULL;
}

/* A destination holds only so many long ranges that do not overlap. */
static int64_t queue_capacity(const Batch *batch, int64_t long_size) {
  int64_t capacity = min_of(batch->sizes->length, MAX_QUEUED);
  if (batch->to->kind != ITERATOR_RANGES) return capacity;
  int64_t room =
      batch->to->parts[0]->length * (batch->counts_bytes ? type_size(batch->to->type) : 1);
  return min_of(capacity, room / long_size + 1);
}

static Error *launch_both(const Job *job, const Program *program, int64_t count) {
  Engine *engine = job->engine;
  const DeviceInfo *info = &engine->device->info;
  TRY(job_launch(job, program, "copy_short_ranges",
                 (Launch){divide_up(count, THREADS), THREADS, SHARED_BYTES, false}));
  int64_t *used = engine->queue_lengths[0];
  engine->queue_lengths[0] = engine->queue_lengths[1];
  engine->queue_lengths[1] = used;
  int64_t resident = (int64_t)info->sm_count * BLOCKS_PER_SM;
  return job_launch(job, program, "copy_long_ranges", (Launch){resident, THREADS, 0, false});
}

static Error *launch(const Job *job, Program *program, const Batch *batch) {
  Engine *engine = job->engine;
  int long_size = LONG_BYTES / (batch->counts_bytes ? 1 : type_size(batch->to->type));
  int64_t count = batch->sizes->length, capacity = queue_capacity(batch, long_size);
  void *queue = NULL;
  TRY(device_allocate(engine->device, MEMORY_DEVICE, capacity * QUEUED_BYTES, &queue));
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "BLOCKS_PER_SM", BLOCKS_PER_SM);
  program_constant(program, "SHARED_BYTES", SHARED_BYTES);
  program_constant(program, "LONG_SIZE", long_size);
  program_constant(program, "QUEUED_BYTES", QUEUED_BYTES);
  program_pointer(program, "void *", "queue", queue);
  program_integer(program, "queue_capacity", capacity);
  program_integer(program, "queue_may_fill", count > MAX_QUEUED);
  program_pointer(program, "u64 *", "queue_length", engine->queue_lengths[0]);
  program_pointer(program, "u64 *", "next_queue_length", engine->queue_lengths[1]);
  Error *error = launch_both(job, program, count);
  device_release(engine->device, MEMORY_DEVICE, queue);
  return error;
}

static Error *add_up_sizes(const Job *job, const Iterator *sizes, int64_t *counter,
                           int64_t *total) {
  Iterator out = iterator_buffer(type_of(SCALAR_I64), counter, 1);
  Job own = {.engine = job->engine, .check_bounds = true, .site = job->site};
  Traffic before = job->engine->traffic;
  TRY(algorithm_reduce(&own, (Fold){.in = sizes, .out = &out, .total = out.type}));
  job->engine->traffic = before;
  return job_peek_counter(job, counter, total);
}

static int64_t side_traffic(const Batch *batch, const Iterator *side, int64_t total) {
  int64_t count = batch->sizes->length;
  if (side->kind == ITERATOR_LISTED_RANGES)
    return count * (int64_t)sizeof(ListedBuffer) +
           total * (batch->counts_bytes ? 1 : type_size(side->type));
  int64_t bytes = per_range(side) ? count * iterator_stored_size(per_range(side)) : 0;
  if (side->kind != ITERATOR_RANGES) return bytes;
  return bytes + total * (batch->counts_bytes ? 1 : iterator_stored_size(side->parts[0]));
}

static Error *count_traffic(const Job *job, const Batch *batch) {
  int64_t *counter = NULL, total = 0;
  TRY(engine_take_counter(job->engine, &counter));
  Error *error = add_up_sizes(job, batch->sizes, counter, &total);
  engine_return_counter(job->engine, counter);
  /* Bad sizes add up to anything, and are reported by the copy itself. */
  if (total < 0 || total > INT64_MAX >> 16) return error;
  job_count_traffic(job, total,
                    batch->sizes->length * iterator_stored_size(batch->sizes) +
                        side_traffic(batch, batch->from, total) +
                        side_traffic(batch, batch->to, total));
  return error;
}

Error *algorithm_copy_batched(const Job *job, const Batch *batch) {
  TRY(check(batch));
  if (batch->sizes->length == 0) return NULL;
  Program program;
  job_begin(job, &program, "batched");
  program_constant(&program, "COUNTS_BYTES", batch->counts_bytes);
  program_iterator(&program, "from", batch->from);
  program_iterator(&program, "to", batch->to);
  program_iterator(&program, "sizes", batch->sizes);
  program_integer(&program, "count", batch->sizes->length);
  TRY(program.target == TARGET_DEVICE ? launch(job, &program, batch) : job_call(job, &program));
  return job->engine->traffic.counting ? count_traffic(job, batch) : NULL;
}
