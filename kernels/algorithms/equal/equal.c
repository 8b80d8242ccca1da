#include "kernels/algorithms/algorithms.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { THREADS = 256, THREAD_BYTES = 32 };

static Error *queue(const Job *job, Program *program, const Iterator *left, const Iterator *right,
                    int64_t length) {
  /* Thrust waits for its result. */
  if (program->target == TARGET_CUB) device_expect_wait(job->engine->device);
  if (program->target != TARGET_DEVICE) return job_call(job, program);
  Tiling tiling = tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){left, right, NULL});
  tiling_declare(tiling, program);
  return job_launch(job, program, "find_mismatch",
                    (Launch){tiling_count(tiling, length), tiling.threads, 0, false});
}

/* Gives the first difference within `length` items, or a number that is no such position. */
static Error *search(const Job *job, const Iterator *left, const Iterator *right, double tolerance,
                     int64_t *counter, int64_t *found) {
  int64_t length = min_of(left->length, right->length);
  TRY(device_set_bytes(job->engine->device, counter, 0xff, sizeof *counter));
  Program program;
  job_begin(job, &program, "algorithms/equal", "equal");
  program_iterator(&program, "left", left);
  program_iterator(&program, "right", right);
  program_integer(&program, "length", length);
  program_number(&program, "tolerance", tolerance);
  program_pointer(&program, "u64 *", "mismatch", counter);
  TRY(queue(job, &program, left, right, length));
  job_count_traffic(job, length,
                    length * (iterator_stored_size(left) + iterator_stored_size(right)));
  return engine_read_counter(job->engine, counter, found);
}

Error *algorithm_equal(const Job *job, const Iterator *left, const Iterator *right,
                       double tolerance, int64_t *mismatch) {
  int64_t length = min_of(left->length, right->length), *counter = NULL;
  *mismatch = left->length == right->length ? -1 : length;
  if (length == 0) return device_wait(job->engine->device);
  if (left->type.count != right->type.count)
    return error_new("items of type %s cannot be compared with items of type %s",
                     type_name(left->type).text, type_name(right->type).text);
  int64_t found = -1;
  TRY(engine_take_counter(job->engine, &counter));
  Error *error = search(job, left, right, tolerance, counter, &found);
  engine_return_counter(job->engine, counter);
  if (found >= 0 && found < length) *mismatch = found;
  return error;
}
