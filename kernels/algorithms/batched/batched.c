#include "kernels/algorithms/batched/batched.h"

#include "kernels/algorithms/reduce/reduce.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/overlap.h"

#include <inttypes.h>

static Batch batch_of(const Job *job) {
  const OperandValue *operands = job->operands;
  return (Batch){operands[BATCH_SIZES].items, operands[BATCH_FROM].items, operands[BATCH_TO].items,
                 operands[BATCH_TO].word.pointer, job->algorithm == &memcpy_batched_algorithm};
}

/* The iterator that a side reads once for each range: its offsets or its values. NULL if the side
 * has neither. */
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

/* The source's items may overlap the destination. The sizes and offsets may not: a size or offset
 * that changed during the copy could get past the bounds check. */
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

static Error *check_batch(const Batch *batch) {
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

static Error *check(Job *job) {
  Batch batch = batch_of(job);
  return check_batch(&batch);
}

/* The bytes that one side reads or writes, if the sizes add up to `total`. */
static int64_t side_traffic(const Batch *batch, const Iterator *side, int64_t total) {
  int64_t count = batch->sizes->length;
  if (side->kind == ITERATOR_LISTED_RANGES)
    return count * (int64_t)sizeof(ListedBuffer) +
           total * (batch->counts_bytes ? 1 : type_size(side->type));
  int64_t bytes = per_range(side) ? count * iterator_stored_size(per_range(side)) : 0;
  if (side->kind != ITERATOR_RANGES) return bytes;
  return bytes + total * (batch->counts_bytes ? 1 : iterator_stored_size(side->parts[0]));
}

/* The sizes decide which items are copied, so each side counts as a whole. The buffers of a list
 * are left out, since only the binding has them. */
static void add_ranges(const Job *job, Footprint *footprint) {
  Batch batch = batch_of(job);
  if (per_range(batch.from)) footprint_read(footprint, per_range(batch.from), job->length);
  if (per_range(batch.to)) footprint_read(footprint, per_range(batch.to), job->length);
  footprint_call(footprint, batch.from->closure);
  if (batch.from->kind == ITERATOR_RANGES) footprint_read_any(footprint, batch.from->parts[0]);
  if (batch.to->kind == ITERATOR_RANGES)
    footprint_write(footprint, batch.to->parts[0], batch.to->parts[0]->length);
}

static Error *count_traffic(const Job *job) {
  Batch batch = batch_of(job);
  int64_t total = 0;
  TRY(reduce_unobserved_sum(job, batch.sizes, &total));
  /* Bad sizes can add up to anything. The copy itself reports them. */
  if (total < 0 || total > INT64_MAX >> 16) return NULL;
  Traffic *traffic = &job->engine->traffic;
  traffic->elements += total;
  traffic->written_bytes += total * (batch.counts_bytes ? 1 : type_size(batch.to->type));
  traffic->bytes += job->length * iterator_stored_size(batch.sizes) +
                    side_traffic(&batch, batch.from, total) + side_traffic(&batch, batch.to, total);
  return NULL;
}

static void plan_batch(Plan *plan, const Job *job) {
  Batch batch = batch_of(job);
  Program *program = plan_program(plan, job, "batched");
  program_constant(program, "COUNTS_BYTES", batch.counts_bytes);
  if (job->target == TARGET_DEVICE)
    plan_batch_launches(plan, program, &job->engine->device->info, &batch);
  else
    plan_call(plan, program);
}

#define BATCHED_FAMILY                                                                             \
  .folder = "algorithms/batched",                                                                  \
  .operands = {[BATCH_SIZES] = {OPERAND_INPUT, "sizes", "the sizes", .position = 3,                \
                                .items = ITEMS_NUMBERS},                                           \
               [BATCH_FROM] = {OPERAND_RANGES, "from", "the source", .position = 1},               \
               [BATCH_TO] = {OPERAND_RANGES, "to", "the destination", .position = 2}},             \
  .has_own_binding = true, .check = check, .count_traffic = count_traffic,                         \
  .add_ranges = add_ranges, .implementations = {plan_batch, plan_batch, plan_batch}

const Algorithm copy_batched_algorithm = {"copy_batched", BATCHED_FAMILY};
const Algorithm memcpy_batched_algorithm = {"memcpy_batched", BATCHED_FAMILY};
