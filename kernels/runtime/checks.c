#include "kernels/runtime/checks.h"

#include "kernels/runtime/overlap.h"

#include <inttypes.h>

Error *check_storable(Type item, const Iterator *out) {
  if (item.count == out->type.count) return NULL;
  return error_new("items of type %s cannot be stored in an output of type %s: they have %d "
                   "fields, not %d",
                   type_name(item).text, type_name(out->type).text, item.count, out->type.count);
}

Error *check_length(int64_t length) {
  if (length <= (int64_t)1 << 46) return NULL;
  return error_new("%" PRId64 " items are too many for one call; the limit is 2^46", length);
}

Error *check_room(const Iterator *out, int64_t length) {
  if (length <= out->length) return NULL;
  return error_new("the output is too short: it holds %" PRId64
                   " items, and the result has %" PRId64,
                   out->length, length);
}

Error *check_predicate(const Closure *predicate) {
  Type result = predicate->function->result;
  if (type_equal(result, type_of(SCALAR_BOOL))) return NULL;
  if (result.tuple)
    return error_new("a predicate must return one boolean, not %d values", result.count);
  return error_new("a predicate must return a boolean, and this one returns a number: 0 is true in "
                   "Lua; write x ~= 0");
}

Error *check_scalars(const Iterator *iterator, const char *what, bool booleans_too) {
  Type type = iterator->type;
  if (!type.tuple && (booleans_too || type.fields[0] != SCALAR_BOOL)) return NULL;
  return error_new("%s must be numbers%s, got %s", what, booleans_too ? " or booleans" : "",
                   type_name(type).text);
}

Error *check_item_for_item(const Job *job, const Iterator *in, const Iterator *out, int64_t length,
                           const Closure *function) {
  TRY(check_storable(in->type, out));
  TRY(check_room(out, length));
  TRY(check_length(length));
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_read(&footprint, in, length);
  footprint_call(&footprint, function);
  footprint_write(&footprint, out, length);
  bool in_place = false;
  TRY(footprint_check(&footprint, &in_place));
  footprint_count(&footprint, &job->engine->traffic);
  job_count_traffic(job, length, length * (iterator_stored_size(in) + iterator_stored_size(out)));
  return NULL;
}
