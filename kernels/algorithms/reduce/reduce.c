#include "kernels/runtime/checks.h"
#include "kernels/runtime/fold.h"
#include "kernels/runtime/overlap.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { THREADS = 256, THREAD_BYTES = 64, BLOCKS_PER_SM = 8 };

static Error *check(Fold fold) {
  if (fold.in->length == 0 && !fold.init && fold.operator_kind != OPERATOR_SUM)
    return error_new("the input is empty, so it needs the option init");
  TRY(check_storable(fold.total, fold.out));
  TRY(check_room(fold.out, 1));
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_read(&footprint, fold.in, fold.in->length);
  footprint_call(&footprint, fold.function);
  footprint_write(&footprint, fold.out, 1);
  return footprint_check(&footprint, NULL);
}

static Error *launch(const Job *job, Program *program, Fold fold) {
  Device *device = job->engine->device;
  Tiling tiling = tiling_choose(THREADS, THREAD_BYTES, (const Iterator *[]){fold.in, NULL});
  int64_t blocks =
      min_of(tiling_count(tiling, fold.in->length), (int64_t)device->info.sm_count * BLOCKS_PER_SM);
  int size = type_size(fold.total), shared = (THREADS / 32 + 1) * size;
  void *block_totals = NULL;
  TRY(engine_take_scratch(job->engine, blocks * size, &block_totals));
  tiling_declare(tiling, program);
  program_constant(program, "SHARED_BYTES", shared);
  program_pointer(program, "Total *", "block_totals", block_totals);
  program_pointer(program, "u64 *", "finished_blocks", job->engine->tally);
  Error *error = job_launch(job, program, "reduce_tiles", (Launch){blocks, THREADS, shared, false});
  engine_return_scratch(job->engine, block_totals);
  return error;
}

Error *algorithm_reduce(const Job *job, Fold fold) {
  TRY(check(fold));
  Program program;
  fold_begin(job, &program, "algorithms/reduce", "reduce", fold,
             fold.operator_kind == OPERATOR_SUM);
  job_count_traffic(job, fold.in->length, fold.in->length * iterator_stored_size(fold.in));
  return program.target == TARGET_DEVICE ? launch(job, &program, fold) : job_call(job, &program);
}
