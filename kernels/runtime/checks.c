#include "kernels/runtime/checks.h"

#include "kernels/runtime/overlap.h"
#include "kernels/support/integers.h"

#include <inttypes.h>

Error *check_storable(Type item, const Iterator *out) {
  if (type_converts(item, out->type)) return NULL;
  return error_new("items of type %s cannot be stored in an output of type %s: they have %d "
                   "fields, not %d",
                   type_name(item).text, type_name(out->type).text, item.count, out->type.count);
}

Error *check_length(int64_t length) {
  if (length <= MAX_CALL_LENGTH) return NULL;
  return error_new("%" PRId64 " items are too many for one call; the limit is 2^46", length);
}

Error *check_look_back_length(int64_t length) {
  if (length < (int64_t)1 << STATUS_PAYLOAD_BITS) return NULL;
  return error_new("%" PRId64 " items are too many; the limit is 2^%d - 1", length,
                   STATUS_PAYLOAD_BITS);
}

Error *check_capacity(int64_t capacity, int64_t length) {
  if (length <= capacity) return NULL;
  return error_new("the output is too short: it holds %" PRId64
                   " items, and the result has %" PRId64,
                   capacity, length);
}

static Error *check_predicate(const Closure *predicate) {
  Type result = predicate->function->result;
  if (type_equal(result, type_of(SCALAR_BOOL))) return NULL;
  if (result.tuple)
    return error_new("a predicate must return one boolean, not %d values", result.count);
  return error_new("a predicate must return a boolean, and this one returns a number: 0 is true in "
                   "Lua; write x ~= 0");
}

Error *check_scalars(const Iterator *iterator, const char *what, bool allow_booleans) {
  Type type = iterator->type;
  if (!type.tuple && !allow_booleans && scalar_is_wide(type.fields[0]))
    return error_new("%s must be numbers of up to 64 bits, got %s", what, type_name(type).text);
  if (!type.tuple && (allow_booleans || type.fields[0] != SCALAR_BOOL)) return NULL;
  return error_new("%s must be numbers%s, got %s", what, allow_booleans ? " or booleans" : "",
                   type_name(type).text);
}

void set_job_lengths(Job *job) {
  job->length = job->operands[0].items->length;
  job->capacity = UNBOUNDED;
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    const Iterator *items = job->operands[i].items;
    if (operand->kind == OPERAND_LIMIT) job->capacity = job->operands[i].word.integer;
    if (operand->length == LENGTH_EDGES)
      job->bins = items ? items->length - 1 : job->operands[i].word.integer;
    if (!items) continue;
    if (operand->kind == OPERAND_INPUT && operand->length == LENGTH_ANY)
      job->length = min_of(job->length, items->length);
    if (operand->kind == OPERAND_SEGMENTS) job->segment_count = items->length - 1;
    if (operand->length == LENGTH_ADDED) job->length += items->length;
    if (operand->length == LENGTH_COUNTED) job->capacity = min_of(job->capacity, items->length);
  }
}

static Error *check_same_length(const Job *job, int index) {
  const char *noun = job->algorithm->operands[index].noun, *main = job->algorithm->operands[0].noun;
  int64_t length = job->operands[index].items->length;
  if (length == job->length) return NULL;
  return error_new("there must be one %s for each %s, got %" PRId64 " %ss and %" PRId64 " %ss",
                   noun, main, job->length, main, length, noun);
}

static Error *check_operand(const Job *job, int index) {
  const Operand *operand = &job->algorithm->operands[index];
  const OperandValue *value = &job->operands[index];
  if (value->function && operand->kind != OPERAND_OPERATOR) return check_predicate(value->function);
  if (!value->items) return NULL;
  if (operand->items == ITEMS_NUMBERS || operand->items == ITEMS_SCALARS)
    TRY(check_scalars(value->items, operand->what, operand->items == ITEMS_SCALARS));
  if (operand->kind != OPERAND_OUTPUT)
    return operand->length == LENGTH_SAME ? check_same_length(job, index) : NULL;
  TRY(check_storable(value->written, value->items));
  return check_capacity(value->items->length, job_max_written(job, index));
}

/* Flags that leave some of a job's accesses out of a footprint. */
enum {
  WITHOUT_READS = 1,
  WITHOUT_READS_IN_PLACE = 2, /* Those of an input that is also the output of its own items. */
  WITHOUT_FIRST_OUTPUT = 4,
  WITHOUT_SINGLE_ITEMS = 8,
};

/* Whether an input is the very memory of the output that gets its items. */
static bool is_own_output(const Job *job, int input) {
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    if (operand->kind == OPERAND_OUTPUT && operand->source == input)
      return is_same_memory(job->operands[input].items, job->operands[i].items);
  }
  return false;
}

static void find_footprint(const Job *job, int without, Footprint *footprint) {
  footprint_begin(footprint);
  int outputs = 0;
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    const OperandValue *value = &job->operands[i];
    if (!(without & WITHOUT_READS)) footprint_call(footprint, value->function);
    if (!value->items || (operand->length == LENGTH_ONE && without & WITHOUT_SINGLE_ITEMS))
      continue;
    if (operand->kind == OPERAND_OUTPUT && (outputs++ > 0 || !(without & WITHOUT_FIRST_OUTPUT)))
      footprint_write(footprint, value->items, job_max_written(job, i));
    if (without & WITHOUT_READS) continue;
    if (operand->is_read_apart) footprint_read_apart(footprint, value->items);
    if (operand->kind != OPERAND_INPUT || operand->is_read_apart) continue;
    if (without & WITHOUT_READS_IN_PLACE && is_own_output(job, i)) continue;
    int64_t length = value->items->length;
    bool is_read_whole = operand->length == LENGTH_OWN || operand->length == LENGTH_EDGES;
    footprint_read(footprint, value->items, is_read_whole ? length : min_of(length, job->length));
  }
}

static Error *check_footprint(const Job *job, int without, bool *is_in_place) {
  Footprint footprint;
  find_footprint(job, without, &footprint);
  return footprint_check(&footprint, is_in_place);
}

/* Applies the job's Aliasing. If ALIAS_SOURCES_OR_ANY finds an overlap, it checks again for those
 * that it does not allow: between two outputs, and between a later output and what is read. */
static Error *check_overlap(Job *job) {
  job->is_in_place = job->overlaps_input = false;
  if (job->aliasing != ALIAS_SOURCES && job->aliasing != ALIAS_SOURCES_OR_ANY) {
    bool may_be_in_place = job->aliasing == ALIAS_SAME_POSITION ||
                           (job->aliasing == ALIAS_WHOLE && is_own_output(job, 0));
    return check_footprint(job, 0, may_be_in_place ? &job->is_in_place : NULL);
  }
  Error *overlap = check_footprint(job, WITHOUT_READS_IN_PLACE, NULL);
  if (!overlap || job->aliasing == ALIAS_SOURCES) return overlap;
  error_free(overlap);
  job->overlaps_input = true;
  TRY(check_footprint(job, WITHOUT_READS, NULL));
  return check_footprint(job, WITHOUT_READS_IN_PLACE | WITHOUT_FIRST_OUTPUT, NULL);
}

Error *check_job(Job *job) {
  set_job_lengths(job);
  job->aliasing = job->algorithm->aliasing;
  if (job->algorithm->check) TRY(job->algorithm->check(job));
  FOR_EACH_OPERAND(i, job->algorithm) TRY(check_operand(job, i));
  TRY(check_length(job->length));
  return check_overlap(job);
}

void job_footprint(const Job *job, Footprint *footprint) {
  find_footprint(job, 0, footprint);
  if (job->algorithm->add_ranges) job->algorithm->add_ranges(job, footprint);
}

/* Outputs of one item are left out. A loop of reductions would otherwise fill the traffic's list of
 * fresh memory. */
void note_written_memory(const Job *job, Traffic *traffic) {
  Footprint footprint;
  find_footprint(job, WITHOUT_SINGLE_ITEMS, &footprint);
  footprint_note_writes(&footprint, traffic);
}
