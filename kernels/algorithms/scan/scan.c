#include "kernels/runtime/checks.h"
#include "kernels/runtime/fold.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { SECTOR = 32, RESIDENT_THREADS = 1024, AHEAD_BYTES_PER_SM = 16 * 1024 };

/* A thread keeps one total for each of its runs, besides its items. */
static Tiling tune(const DeviceInfo *info, Fold fold) {
  enum { MAX_TOTAL_BYTES = 64 };
  const Iterator *both[] = {fold.in, fold.out, NULL};
  Tiling tiling =
      tiling_is_large(info, fold.in) ? tiling_choose(512, 128, both) : tiling_choose(256, 64, both);
  tiling.runs = (int)min_of(tiling.runs, max_of(MAX_TOTAL_BYTES / type_size(fold.total), 1));
  return tiling;
}

static Error *launch(const Job *job, Program *program, Fold fold) {
  Engine *engine = job->engine;
  Tiling tiling = tune(&engine->device->info, fold);
  int size = type_size(fold.total);
  int shared = tiling.threads / 32 * (2 * size + type_alignment(fold.total));
  /* Each 32 bits of a total take a status of 64. */
  int descriptor_bytes = (int)divide_up(divide_up(size, 4) * 8, SECTOR) * SECTOR;
  int64_t tiles = tiling_count(tiling, fold.in->length);
  tiling_declare(tiling, program);
  program_constant(program, "SHARED_BYTES", shared);
  program_constant(program, "BLOCKS_PER_SM", RESIDENT_THREADS / tiling.threads);
  int64_t tile_bytes = tiling_items(tiling) * max_of(iterator_stored_size(fold.in), 1);
  program_integer(
      program, "ahead",
      divide_up((int64_t)engine->device->info.sm_count * AHEAD_BYTES_PER_SM, tile_bytes));
  TRY(job_add_descriptors(job, program, tiles, descriptor_bytes));
  return job_launch(job, program, "scan_tiles", (Launch){tiles, tiling.threads, shared, false});
}

Error *algorithm_scan(const Job *job, Fold fold, bool exclusive) {
  if (exclusive && !fold.init && fold.operator_kind != OPERATOR_SUM)
    return error_new("an exclusive scan that is no sum needs the option init, for its first item");
  TRY(check_item_for_item(job, fold.in, fold.out, fold.in->length, fold.function));
  if (fold.in->length == 0) return NULL;
  Program program;
  fold_begin(job, &program, "algorithms/scan", "scan", fold, exclusive);
  program_constant(&program, "EXCLUSIVE", exclusive);
  return program.target == TARGET_DEVICE ? launch(job, &program, fold) : job_call(job, &program);
}
