#include "kernels/expr/iterator_facts.h"

#include "kernels/expr/code_facts.h"
#include "kernels/support/integers.h"

#include <stdlib.h>

enum { MIN_SCATTERED_SIZE = 2 };

static uint32_t find_counters(const Iterator *iterator) {
  Scalar scalar = iterator->type.fields[0];
  if (iterator->kind == ITERATOR_COUNTING)
    return scalar_is_integer(scalar) && !scalar_is_wide(scalar);
  if (iterator->kind != ITERATOR_SLICE && iterator->kind != ITERATOR_ZIP) return 0;
  uint32_t counters = 0;
  for (int i = 0, field = 0; i < iterator->part_count; field += iterator->parts[i++]->type.count)
    counters |= find_counters(iterator->parts[i]) << field;
  return counters;
}

Signature signature_over(const Iterator *iterator) {
  return (Signature){1, {iterator->type}, find_counters(iterator)};
}

static unsigned reads_at_counters(const Closure *closure, bool only_of_buffers) {
  unsigned reads = 0;
  for (int i = 0; i < closure->function->sequential_read_count; i++) {
    SequentialRead read = closure->function->sequential_reads[i];
    if ((!only_of_buffers || closure->inputs[read.input]->kind == ITERATOR_BUFFER) &&
        closure->function->signature.counters >> read.position.field & 1)
      reads |= 1u << i;
  }
  return reads;
}

unsigned closure_preloaded_reads(const Closure *closure) {
  return reads_at_counters(closure, true);
}

bool closure_preloads_all(const Closure *closure) {
  return reads_at_counters(closure, true) == reads_at_counters(closure, false);
}

static uint64_t magnitude(uint64_t bits) { return (int64_t)bits < 0 ? -bits : bits; }

/* Of the reads within reach of one, its base has the constant that is nearest to 0, since that is
 * the likeliest to be aligned. */
static int nearest_to_zero(const Function *function, int number) {
  enum { MAX_SHIFT = 2 };
  const SequentialRead *reads = function->sequential_reads;
  int best = number;
  for (int i = 0; i < function->sequential_read_count; i++) {
    LinearSum own = reads[number].position, other = reads[i].position;
    if (reads[i].input == reads[number].input && own.field == other.field &&
        own.factor == other.factor && (!own.factor || own.captured == other.captured) &&
        magnitude(own.constant - other.constant) <= MAX_SHIFT &&
        magnitude(other.constant) < magnitude(reads[best].position.constant))
      best = i;
  }
  return best;
}

int function_base_read(const Function *function, int number) {
  int base = nearest_to_zero(function, number);
  return nearest_to_zero(function, base) == base ? base : number;
}

/* The size of the item that sequential read number i preloads, or 0. */
static int preloaded_size(const Closure *closure, int i) {
  if (!(closure_preloaded_reads(closure) >> i & 1)) return 0;
  return type_size(closure->inputs[closure->function->sequential_reads[i].input]->type);
}

int closure_loaded_size(const Closure *closure) {
  int size = 0;
  for (int i = 0; i < closure->function->sequential_read_count; i++)
    if (function_base_read(closure->function, i) == i) size += preloaded_size(closure, i);
  return size;
}

/* If nothing is loaded for a function, its reads are at computed positions. */
int closure_widest(const Closure *closure, const Iterator *source) {
  int64_t widest = 0;
  for (int i = 0; i < closure->function->sequential_read_count; i++)
    widest = max_of(widest, preloaded_size(closure, i));
  if (widest > 0 || iterator_loaded_size(source) > 0) return (int)widest;
  for (int i = 0; i < closure->function->input_count; i++)
    widest = max_of(widest, max_of(iterator_widest(closure->inputs[i]), MIN_SCATTERED_SIZE));
  return (int)widest;
}

int iterator_stored_size(const Iterator *iterator) {
  int size = iterator->kind == ITERATOR_BUFFER ? type_size(iterator->type) : 0;
  for (int i = 0; i < iterator->part_count; i++) size += iterator_stored_size(iterator->parts[i]);
  return size;
}

int iterator_loaded_size(const Iterator *iterator) {
  int size = iterator->kind == ITERATOR_BUFFER ? type_size(iterator->type) : 0;
  if (iterator->kind == ITERATOR_TRANSFORM) size += closure_loaded_size(iterator->closure);
  for (int i = 0; i < iterator->part_count; i++) size += iterator_loaded_size(iterator->parts[i]);
  return size;
}

static bool is_scattered(const Iterator *iterator) {
  if (iterator->kind != ITERATOR_STRIDED) return iterator->kind == ITERATOR_PERMUTATION;
  return iterator->words[1].integer != -1 || iterator->parts[0]->kind != ITERATOR_BUFFER;
}

int iterator_widest(const Iterator *iterator) {
  if (iterator->kind == ITERATOR_BUFFER) return type_size(iterator->type);
  int64_t widest = is_scattered(iterator) ? MIN_SCATTERED_SIZE : 1;
  if (iterator->kind == ITERATOR_TRANSFORM)
    widest = max_of(widest, closure_widest(iterator->closure, iterator->parts[0]));
  for (int i = 0; i < iterator->part_count; i++)
    widest = max_of(widest, iterator_widest(iterator->parts[i]));
  return (int)widest;
}

int64_t iterator_max_step(const Iterator *iterator) {
  int64_t step = 1;
  switch (iterator->kind) {
  case ITERATOR_BUFFER:
  case ITERATOR_COUNTING:
  case ITERATOR_CONSTANT: return 1;
  case ITERATOR_STRIDED:
    if (iterator->parts[0]->kind != ITERATOR_BUFFER) return INT64_MAX;
    return iterator->words[1].integer == INT64_MIN ? INT64_MAX : llabs(iterator->words[1].integer);
  case ITERATOR_SLICE:
  case ITERATOR_ZIP:
  case ITERATOR_TRANSFORM:
    for (int i = 0; i < iterator->part_count; i++)
      step = max_of(step, iterator_max_step(iterator->parts[i]));
    return step;
  default: return INT64_MAX;
  }
}

int iterator_skew(const Iterator *iterator) {
  enum { LINE = 128 };
  if (iterator->kind == ITERATOR_BUFFER)
    return (int)(iterator->words[0].bits % LINE) / type_size(iterator->type);
  if (iterator->part_count == 0) return 0;
  uint64_t first = iterator->kind == ITERATOR_SLICE ? iterator->words[0].bits : 0;
  return (int)((first + (uint64_t)iterator_skew(iterator->parts[0])) % LINE);
}

enum { HAS_ALIGNED = 1, HAS_OTHER = 2 };

static int classify_counters(const Iterator *iterator, uint64_t first, int items) {
  const Word *words = iterator->words;
  if (iterator->kind == ITERATOR_COUNTING)
    return words[1].integer == 1 && (words[0].bits + first) % items == 0 ? HAS_ALIGNED : HAS_OTHER;
  if (iterator->kind == ITERATOR_STRIDED) return 0;
  if (iterator->kind == ITERATOR_SLICE) first += words[0].bits;
  int found = 0;
  /* Of a permutation's parts, only the indices are read in order. */
  for (int i = iterator->kind == ITERATOR_PERMUTATION; i < iterator->part_count; i++)
    found |= classify_counters(iterator->parts[i], first, items);
  return found;
}

bool iterator_has_aligned_counters(const Iterator *iterator, int64_t first, int items) {
  return classify_counters(iterator, (uint64_t)first, items) == HAS_ALIGNED;
}

Interval iterator_bounds(const Iterator *iterator) {
  Type type = iterator->type, wide = type_of(SCALAR_I64);
  if (iterator->kind == ITERATOR_SLICE) return iterator_bounds(iterator->parts[0]);
  if (iterator->kind == ITERATOR_TRANSFORM && type_equal(type, wide) &&
      type_equal(iterator->closure->function->result, wide))
    return iterator->closure->function->bounds;
  return interval_of_type(type.tuple ? SCALAR_I64 : type.fields[0]);
}

Type iterator_narrowest_type(const Iterator *iterator) {
  static const Scalar narrow[] = {SCALAR_I8,  SCALAR_U8,  SCALAR_I16,
                                  SCALAR_U16, SCALAR_I32, SCALAR_U32};
  if (!type_equal(iterator->type, type_of(SCALAR_I64))) return iterator->type;
  Interval bounds = iterator_bounds(iterator);
  for (int i = 0; i < COUNT_OF(narrow); i++)
    if (bounds.low >= scalar_min(narrow[i]) && bounds.high <= scalar_max(narrow[i]))
      return type_of(narrow[i]);
  return iterator->type;
}

int64_t iterator_cost(const Iterator *iterator) {
  int64_t cost =
      iterator->closure && !iterator_is_tabulated(iterator) ? iterator->closure->function->cost : 0;
  for (int i = 0; i < iterator->part_count; i++) cost += iterator_cost(iterator->parts[i]);
  return cost;
}

bool iterator_can_fault(const Iterator *iterator) {
  const Function *function = iterator->closure ? iterator->closure->function : NULL;
  bool can_fault = iterator->kind == ITERATOR_PERMUTATION ||
                   (function && (function->can_fault || function->divisors));
  for (int i = 0; i < iterator->part_count; i++)
    can_fault |= iterator_can_fault(iterator->parts[i]);
  return can_fault;
}

bool iterator_reads_in_function(const Iterator *iterator) {
  const Closure *closure = iterator->closure;
  bool reads = closure && closure->function->input_count > 0 && !iterator_is_tabulated(iterator) &&
               closure_preloaded_reads(closure) == 0;
  for (int i = 0; i < iterator->part_count; i++)
    reads |= iterator_reads_in_function(iterator->parts[i]);
  return reads;
}

bool closure_is_bounded(const Closure *closure) {
  for (int i = 0; i < closure->function->input_count; i++)
    if (closure->inputs[i]->kind != ITERATOR_BUFFER) return false;
  return !closure->function->has_loop;
}

bool closure_clamps_reads(const Closure *closure, int input) {
  const Iterator *source = closure->inputs[input];
  return closure->function->signature.counters && source->kind == ITERATOR_BUFFER &&
         source->length > 0;
}

/* A wider result costs more to look up, since a warp's lookups then have more bank conflicts. */
bool closure_is_tabulated(const Closure *closure, Type result) {
  enum { LOOKUP_COST_PER_BYTE = 3, CONVERSION_COST = 4, MAX_RESULT_SIZE = 8 };
  const Function *function = closure->function;
  Type item = function->signature.parameters[0];
  bool converts = scalar_is_float(function->result.fields[0]) != scalar_is_float(result.fields[0]);
  int size = type_size(result);
  return function->signature.count == 1 && !item.tuple && type_size(item) == 1 &&
         size <= MAX_RESULT_SIZE && closure_is_bounded(closure) &&
         function->cost + converts * CONVERSION_COST >= size * LOOKUP_COST_PER_BYTE;
}

bool iterator_is_tabulated(const Iterator *iterator) {
  if (iterator->kind != ITERATOR_TRANSFORM) return false;
  IteratorKind source = iterator->parts[0]->kind;
  return (source == ITERATOR_BUFFER || source == ITERATOR_STRIDED ||
          source == ITERATOR_PERMUTATION) &&
         closure_is_tabulated(iterator->closure, iterator->type);
}

uint32_t iterator_late_parts(const Iterator *iterator) {
  enum { MIN_SIZE = 4 };
  if (iterator->kind != ITERATOR_TRANSFORM) return 0;
  const Iterator *zip = iterator->parts[0];
  if (zip->kind != ITERATOR_ZIP || iterator_cost(zip) > 0 || !closure_is_bounded(iterator->closure))
    return 0;
  uint32_t late = 0;
  int late_size = 0;
  for (int i = 0, field = 0; i < zip->part_count; field += zip->parts[i++]->type.count) {
    const Iterator *part = zip->parts[i];
    int argument = type_argument_count(zip->type, field), size = type_size(part->type);
    if (part->kind == ITERATOR_BUFFER && size >= MIN_SIZE &&
        type_argument_count(part->type, part->type.count) == 1 &&
        iterator->closure->function->conditional_arguments >> argument & 1)
      late |= 1u << i, late_size += size;
  }
  return late_size >= 2 * (iterator_loaded_size(zip) - late_size) ? late : 0;
}

bool iterator_has_table(const Iterator *iterator) {
  bool has_table = iterator_is_tabulated(iterator);
  for (int i = 0; i < iterator->part_count; i++)
    has_table |= iterator_has_table(iterator->parts[i]);
  return has_table;
}
