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

static void set_job_lengths(Job *job) {
  job->length = job->operands[0].items->length;
  job->capacity = UNBOUNDED;
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    const Iterator *items = job->operands[i].items;
    if (!items) continue;
    if (operand->kind == OPERAND_INPUT && operand->length == LENGTH_ANY)
      job->length = min_of(job->length, items->length);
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

/* Flags that choose which of a job's accesses go in a footprint. The writes to an OPERAND_UPDATED
 * always do. */
enum { WITH_READS = 1, WITH_OUTPUTS = 2, WITHOUT_SINGLE_ITEMS = 4 };

static void find_footprint(const Job *job, int with, Footprint *footprint) {
  footprint_begin(footprint);
  FOR_EACH_OPERAND(i, job->algorithm) {
    OperandKind kind = job->algorithm->operands[i].kind;
    const OperandValue *value = &job->operands[i];
    if (with & WITH_READS) footprint_call(footprint, value->function);
    if (!value->items) continue;
    if (job->algorithm->operands[i].length == LENGTH_ONE && with & WITHOUT_SINGLE_ITEMS) continue;
    if (kind == OPERAND_INPUT && with & WITH_READS)
      footprint_read(footprint, value->items, job->length);
    if (kind == OPERAND_UPDATED || (kind == OPERAND_OUTPUT && with & WITH_OUTPUTS))
      footprint_write(footprint, value->items, job_max_written(job, i));
  }
}

static bool first_output_is_main_input(const Job *job) {
  FOR_EACH_OPERAND(i, job->algorithm) {
    if (job->algorithm->operands[i].kind == OPERAND_OUTPUT)
      return is_same_memory(job->operands[0].items, job->operands[i].items);
  }
  return false;
}

static Error *check_overlap(Job *job) {
  Footprint footprint;
  job->is_in_place = false;
  if (job->aliasing == ALIAS_ANY) {
    find_footprint(job, WITH_OUTPUTS, &footprint);
    TRY(footprint_check(&footprint, NULL));
    find_footprint(job, WITH_READS, &footprint);
    return footprint_check(&footprint, NULL);
  }
  bool may_be_in_place = job->aliasing == ALIAS_SAME_POSITION ||
                         (job->aliasing == ALIAS_WHOLE && first_output_is_main_input(job));
  find_footprint(job, WITH_READS | WITH_OUTPUTS, &footprint);
  return footprint_check(&footprint, may_be_in_place ? &job->is_in_place : NULL);
}

Error *check_job(Job *job) {
  set_job_lengths(job);
  job->aliasing = job->algorithm->aliasing;
  if (job->algorithm->check) TRY(job->algorithm->check(job));
  FOR_EACH_OPERAND(i, job->algorithm) TRY(check_operand(job, i));
  TRY(check_length(job->length));
  return check_overlap(job);
}

static void add_updated_reads(const Job *job, Footprint *footprint) {
  FOR_EACH_OPERAND(i, job->algorithm) {
    if (job->algorithm->operands[i].kind == OPERAND_UPDATED && job->operands[i].items)
      footprint_read(footprint, job->operands[i].items, job->length);
  }
}

void job_footprint(const Job *job, Footprint *footprint) {
  find_footprint(job, WITH_READS | WITH_OUTPUTS, footprint);
  add_updated_reads(job, footprint);
  if (job->algorithm->add_ranges) job->algorithm->add_ranges(job, footprint);
}

/* Single items are left out, or a loop of reductions would fill the traffic's list of fresh memory.
 */
void note_written_memory(const Job *job, Traffic *traffic) {
  Footprint footprint;
  find_footprint(job, WITH_READS | WITH_OUTPUTS | WITHOUT_SINGLE_ITEMS, &footprint);
  add_updated_reads(job, &footprint);
  footprint_note_writes(&footprint, traffic);
}
