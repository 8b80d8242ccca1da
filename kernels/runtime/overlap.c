#include "kernels/runtime/overlap.h"

#include "kernels/support/integers.h"

#include <string.h>

/* The items of an iterator that a call visits: first + i * step for each i below count. The other
 * fields are as in Access. */
typedef struct Visit {
  int64_t first, step, count;
  bool scattered, captured, is_index;
  Digest route;
} Visit;

/* start + i * step, which may wrap around. */
static int64_t wrapping_affine(int64_t start, int64_t i, int64_t step) {
  return (int64_t)((uint64_t)start + (uint64_t)i * (uint64_t)step);
}

static void add_buffer(Accesses *accesses, const Iterator *buffer, Visit visit) {
  /* A call with more than MAX_ACCESSES buffers is refused later, for having too many words. */
  if (accesses->count == MAX_ACCESSES || visit.count == 0) return;
  int size = type_size(buffer->type);
  int64_t last = wrapping_affine(visit.first, visit.count - 1, visit.step);
  uint64_t address = buffer->words[0].bits;
  accesses->list[accesses->count++] = (Access){
      .low = address + (uint64_t)min_of(visit.first, last) * size,
      .high = address + ((uint64_t)max_of(visit.first, last) + 1) * size,
      .start = address + (uint64_t)visit.first * size,
      .stride = visit.count > 1 ? wrapping_affine(0, visit.step, size) : size,
      .size = size,
      .scattered = visit.scattered,
      .captured = visit.captured,
      .is_index = visit.is_index,
      .route = visit.route,
  };
}

/* Extends a digest with everything that decides the addresses of an iterator's items. */
static Digest digest_items(Digest digest, const Iterator *iterator) {
  int64_t head[] = {iterator->kind, iterator->part_count};
  digest = digest_extend(digest, head, sizeof head);
  /* A buffer's second word is its length, which has no bearing on where its items are. */
  int words = iterator->kind == ITERATOR_BUFFER ? 1 : iterator_word_count(iterator);
  digest = digest_extend(digest, iterator->words, words * sizeof(Word));
  digest = digest_extend(digest, &iterator->type, sizeof(Type));
  for (int i = 0; i < iterator->part_count; i++) digest = digest_items(digest, iterator->parts[i]);
  const Closure *closure = iterator->closure;
  if (!closure) return digest;
  digest = digest_extend(digest, &closure->function->digest, sizeof(Digest));
  digest = digest_extend(digest, closure->values, closure->function->value_count * sizeof(Word));
  for (int i = 0; i < closure->function->input_count; i++)
    digest = digest_items(digest, closure->inputs[i]);
  return digest;
}

static Visit through_indices(Visit visit, const Iterator *permutation) {
  int64_t mapping[] = {visit.first, visit.step};
  Digest route =
      digest_items(digest_extend(visit.route, mapping, sizeof mapping), permutation->parts[1]);
  int64_t count = visit.count ? permutation->parts[0]->length : 0;
  return (Visit){0, 1, count, true, visit.captured, visit.is_index, route};
}

static void add_tree(Footprint *footprint, Accesses *accesses, const Iterator *iterator,
                     Visit visit) {
  if (iterator->kind == ITERATOR_BUFFER) add_buffer(accesses, iterator, visit);
  if (iterator->kind == ITERATOR_SLICE || iterator->kind == ITERATOR_STRIDED) {
    int64_t step = iterator->kind == ITERATOR_STRIDED ? iterator->words[1].integer : 1;
    visit.first = wrapping_affine(iterator->words[0].integer, visit.first, step);
    visit.step = wrapping_affine(0, visit.step, step);
  }
  if (iterator->kind == ITERATOR_PERMUTATION) {
    Visit indices = visit;
    indices.is_index |= accesses == &footprint->writes;
    add_tree(footprint, &footprint->reads, iterator->parts[1], indices);
    add_tree(footprint, accesses, iterator->parts[0], through_indices(visit, iterator));
    return;
  }
  for (int i = 0; i < iterator->part_count; i++)
    add_tree(footprint, accesses, iterator->parts[i], visit);
  footprint_call(footprint, iterator->closure);
}

void footprint_begin(Footprint *footprint) {
  footprint->reads.count = footprint->writes.count = 0;
  footprint->may_skip_reads = false;
}

void footprint_read(Footprint *footprint, const Iterator *in, int64_t count) {
  add_tree(footprint, &footprint->reads, in, (Visit){.step = 1, .count = count});
}

void footprint_write(Footprint *footprint, const Iterator *out, int64_t count) {
  add_tree(footprint, &footprint->writes, out, (Visit){.step = 1, .count = count});
}

void footprint_read_apart(Footprint *footprint, const Iterator *in) {
  add_tree(footprint, &footprint->reads, in,
           (Visit){.step = 1, .count = in->length, .scattered = true});
}

void footprint_read_any(Footprint *footprint, const Iterator *in) {
  add_tree(footprint, &footprint->reads, in,
           (Visit){.step = 1, .count = in->length, .captured = true});
}

static bool always_uses_arguments(const Function *function) {
  uint64_t always_used = function->arguments_read & ~function->conditional_arguments;
  return __builtin_popcountll(always_used) == signature_argument_count(&function->signature);
}

void footprint_call(Footprint *footprint, const Closure *closure) {
  if (!closure) return;
  footprint->may_skip_reads |= !always_uses_arguments(closure->function);
  for (int i = 0; i < closure->function->input_count; i++)
    footprint_read_any(footprint, closure->inputs[i]);
}

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

/* Two accesses with the same stride can interleave without sharing a byte. */
static bool overlaps(const Access *a, const Access *b) {
  if (a->high <= b->low || b->high <= a->low) return false;
  uint64_t period = magnitude(a->stride);
  if (period == 0 || period != magnitude(b->stride)) return true;
  uint64_t gap = (b->low % period + period - a->low % period) % period;
  return gap < (uint64_t)a->size || period - gap < (uint64_t)b->size;
}

static bool is_same_position(const Access *read, const Access *write) {
  return !read->captured && read->start == write->start && read->stride == write->stride &&
         read->size == write->size && read->scattered == write->scattered &&
         digest_equal(read->route, write->route);
}

static Error *check_write(const Footprint *footprint, int index, bool *is_in_place) {
  const Access *write = &footprint->writes.list[index];
  for (int i = 0; i < index; i++)
    if (overlaps(&footprint->writes.list[i], write))
      return error_new("two parts of the output overlap each other");
  for (int i = 0; i < footprint->reads.count; i++) {
    const Access *read = &footprint->reads.list[i];
    if (!overlaps(read, write)) continue;
    if (read->captured)
      return error_new(
          "the output overlaps a buffer that a function reads; write to another buffer");
    if (read->is_index)
      return error_new("the output overlaps its own indices; write to another buffer");
    if (!is_in_place || !is_same_position(read, write))
      return error_new("the output overlaps an input; write to another buffer");
    *is_in_place = true;
  }
  return NULL;
}

Error *footprint_check(const Footprint *footprint, bool *is_in_place) {
  if (is_in_place) *is_in_place = false;
  for (int i = 0; i < footprint->writes.count; i++) TRY(check_write(footprint, i, is_in_place));
  return NULL;
}

bool footprint_also_reads(const Footprint *footprint, const Access *write) {
  for (int i = 0; i < footprint->reads.count; i++)
    if (overlaps(&footprint->reads.list[i], write)) return true;
  return false;
}

void footprint_note_writes(const Footprint *footprint, Traffic *traffic) {
  for (int i = 0; i < footprint->writes.count; i++) {
    const Access *write = &footprint->writes.list[i];
    ByteRange bytes = {write->low, write->high};
    if (footprint_also_reads(footprint, write))
      traffic_note_in_place(traffic, bytes);
    else if (!write->scattered && magnitude(write->stride) == (uint64_t)write->size)
      traffic_note_fresh(traffic, bytes);
  }
}

bool is_same_memory(const Iterator *in, const Iterator *out) {
  return in->kind == out->kind && in->words[0].bits == out->words[0].bits &&
         digest_equal(digest_items((Digest){0}, in), digest_items((Digest){0}, out));
}
