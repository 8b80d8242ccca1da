#include "kernels/algorithms/sort/sort.h"

#include "kernels/runtime/checks.h"
#include "kernels/runtime/overlap.h"

#include <inttypes.h>

/* Keys and values are both read and written, so they may only overlap themselves. */
static Error *check_overlap(Sorting sorting, bool in_place) {
  int64_t length = sorting.in->length;
  Footprint footprint;
  footprint_begin(&footprint);
  if (!in_place) footprint_read(&footprint, sorting.in, length);
  footprint_call(&footprint, sorting.less);
  footprint_write(&footprint, sorting.keys, length);
  if (sorting.values) footprint_write(&footprint, sorting.values, length);
  return footprint_check(&footprint, NULL);
}

static Error *check(Sorting sorting, bool in_place) {
  int64_t length = sorting.in->length;
  if (sorting.less) TRY(check_predicate(sorting.less));
  TRY(check_room(sorting.keys, length));
  if (sorting.values && sorting.values->length != length)
    return error_new("there must be one value for each key, got %" PRId64 " keys and %" PRId64
                     " values",
                     length, sorting.values->length);
  return check_overlap(sorting, in_place);
}

/* The input has been read by the time that `out` is written, so those two may overlap. */
Error *sort_check_output(Sorting sorting, const Iterator *out) {
  TRY(check_storable(sorting.in->type, out));
  TRY(check_room(out, sorting.in->length));
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_write(&footprint, out, sorting.in->length);
  if (sorting.values) footprint_write(&footprint, sorting.values, sorting.values->length);
  return footprint_check(&footprint, NULL);
}

/* The traffic is the least that any sort could do with: each item read once and written once. */
static void count_traffic(const Job *job, Sorting sorting) {
  int64_t length = sorting.in->length;
  int value_size = sorting.values ? iterator_stored_size(sorting.values) : 0;
  int size = iterator_stored_size(sorting.in) + iterator_stored_size(sorting.keys) + 2 * value_size;
  job_count_traffic(job, length, length * size);
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_read(&footprint, sorting.in, length);
  footprint_write(&footprint, sorting.keys, length);
  if (sorting.values) {
    footprint_read(&footprint, sorting.values, length);
    footprint_write(&footprint, sorting.values, length);
  }
  footprint_count(&footprint, &job->engine->traffic);
}

/* gpush has no sort of its own for the GPU. */
Error *algorithm_sort(const Job *job, Sorting sorting) {
  bool in_place = overlap_is_total(sorting.in, sorting.keys);
  TRY(check(sorting, in_place));
  count_traffic(job, sorting);
  if (sorting.in->length == 0) return NULL;
  Job by_cub = *job;
  by_cub.use_cub = true;
  Program program;
  job_begin(&by_cub, &program, "algorithms/sort", "sort");
  program_iterator(&program, "in", sorting.in);
  program_iterator(&program, "keys", sorting.keys);
  program_integer(&program, "length", sorting.in->length);
  program_optional_function(&program, sorting.less);
  program_constant(&program, "IN_PLACE", in_place);
  program_constant(&program, "HAS_VALUES", sorting.values != NULL);
  if (sorting.values) program_iterator(&program, "values", sorting.values);
  return job_call(&by_cub, &program);
}
