#include "kernels/algorithms/algorithms.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

/* With one run a thread, a full GPU has enough in flight, and more a thread measures slower. */
enum { THREADS = 256, THREAD_BYTES = 16 };

/* A computed input is narrowed as it is stored, so only the output decides the length of a run. */
static Tiling tune(const Iterator *in, const Iterator *out) {
  if (iterator_stored_size(in) > 0)
    return tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){out, in, NULL});
  int runs = type_size(out->type) == 1 ? 2 : 1; /* Bytes take longer to make than to store. */
  return tiling_choose(THREADS, runs * THREAD_BYTES, (const Iterator *[]){out, NULL});
}

static Error *launch(const Job *job, Program *program, const Iterator *in, const Iterator *out,
                     int64_t length) {
  Tiling tiling = tune(in, out);
  int64_t head = min_of(length, -iterator_skew(out) & (tiling.run - 1));
  tiling_declare(tiling, program);
  program_integer(program, "head", head);
  return job_launch(job, program, "copy_tiles",
                    (Launch){tiling_count(tiling, length - head), tiling.threads, 0, false});
}

Error *algorithm_copy(const Job *job, CopyKind kind, const Iterator *in, const Iterator *out,
                      int64_t length) {
  static const char *const thrust_calls[] = {
      [COPY_ITEMS] = "copy", [COPY_SEQUENCE] = "sequence", [COPY_FILL] = "fill"};
  TRY(check_item_for_item(job, in, out, length, NULL));
  if (length == 0) return NULL;
  Program program;
  job_begin(job, &program, "algorithms/copy",
            job_target(job) == TARGET_CUB ? thrust_calls[kind] : "copy");
  program_iterator(&program, "out", out);
  program_iterator(&program, "in", in);
  program_integer(&program, "length", length);
  return program.target == TARGET_DEVICE ? launch(job, &program, in, out, length)
                                         : job_call(job, &program);
}
