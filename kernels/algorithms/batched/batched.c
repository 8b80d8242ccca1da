#include "kernels/algorithms/algorithms.h"
#include "kernels/algorithms/batched/batch_launch.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/overlap.h"

#include <inttypes.h>

/* What a side reads once for each range: its offsets, or its values. */
static const Iterator *per_range(const Iterator *side) {
  return side->part_count > 0 ? side->parts[side->part_count - 1] : NULL;
}

static Error *check_side(const Batch *batch, const Iterator *side, const char *name) {
  if (side->length < batch->sizes->length)
    return error_new("there are %" PRId64 " sizes, but the %s has only %" PRId64 " ranges",
                     batch->sizes->length, name, side->length);
  if (batch->counts_bytes && !batch_side_is_memory(side))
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
  job_begin(job, &program, "algorithms/batched", "batched");
  program_constant(&program, "COUNTS_BYTES", batch->counts_bytes);
  program_iterator(&program, "from", batch->from);
  program_iterator(&program, "to", batch->to);
  program_iterator(&program, "sizes", batch->sizes);
  program_integer(&program, "count", batch->sizes->length);
  TRY(program.target == TARGET_DEVICE ? batch_launch(job, &program, batch)
                                      : job_call(job, &program));
  return job->engine->traffic.counting ? count_traffic(job, batch) : NULL;
}
