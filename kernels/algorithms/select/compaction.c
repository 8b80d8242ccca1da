#include "kernels/algorithms/select/compaction.h"

#include "kernels/runtime/checks.h"
#include "kernels/runtime/overlap.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

#include <inttypes.h>

/* The payload of a tile's status has 41 bits. */
#define MAX_LENGTH (((int64_t)1 << 41) - 1)

enum {
  DESCRIPTOR_BYTES = 32,
  STAGING_OVERHEAD = 448,  /* Of struct Staging in kernels/algorithms/select/compact.cuh. */
  SHARED_RESERVED = 1024,  /* What the driver keeps of an SM's shared memory for each block. */
  RESIDENT_THREADS = 1024, /* For each SM, which leaves each thread 64 registers. */
};

typedef struct Tuning {
  int threads, thread_bytes;
  bool many_tiles; /* For each block, and just enough blocks to fill the GPU. */
} Tuning;

/* Small inputs need many tiles to reach every SM. Large ones need few, since each tile looks back.
 * Items of one or two bytes are held up by the work for each, which more blocks overlap better,
 * unless they come with flags; the others by memory, which must not idle while a tile looks back.
 */
static Tuning tuning_for(const DeviceInfo *info, const Iterator *in, bool has_flags) {
  int size = type_size(in->type);
  if (!tiling_is_large(info, in)) return (Tuning){256, 64, false};
  if (size > 2) return (Tuning){512, 128, true};
  if (has_flags) return (Tuning){256, 128, true};
  return (Tuning){256, size == 2 ? 144 : 128, false};
}

/* A tuple takes a register for each field, however narrow, and for each byte of padding. */
static int register_bytes(Type type) {
  int size = type_size(type), bytes = 0;
  if (size <= 2) return size;
  for (int i = 0; i < type.count; i++) {
    int field = type_size(type_of(type.fields[i]));
    bytes += (int)max_of(field, 4);
    size -= field;
  }
  return bytes + 4 * size;
}

static Tiling tiling_for(const DeviceInfo *info, Tuning tuning, const Iterator *in,
                         const Iterator *flags) {
  /* A thread holds its items and its flags at once, as if they were zipped. */
  Iterator held = {ITERATOR_ZIP, in->type, .part_count = flags ? 2 : 1,
                   .parts = (const Iterator *[]){in, flags}};
  int thread_bytes = tuning.thread_bytes * type_size(in->type) / register_bytes(in->type);
  Tiling tiling = tiling_choose(tuning.threads, thread_bytes, (const Iterator *[]){&held, NULL});
  int room = info->shared_per_sm / 2 - SHARED_RESERVED - STAGING_OVERHEAD;
  while (tiling_items(tiling) * type_size(in->type) > room && tiling.threads > 32)
    tiling.threads /= 2;
  return tiling;
}

static Error *launch(const Job *job, Program *program, Compaction compaction, Criteria criteria,
                     bool in_place) {
  const DeviceInfo *info = &job->engine->device->info;
  Tuning tuning = tuning_for(info, compaction.in, criteria.flags != NULL);
  Tiling tiling = tiling_for(info, tuning, compaction.in, criteria.flags);
  int size = type_size(compaction.in->type);
  int shared = tiling_items(tiling) * size + STAGING_OVERHEAD;
  int64_t resident =
      min_of(RESIDENT_THREADS / tiling.threads, info->shared_per_sm / (shared + SHARED_RESERVED));
  int64_t tiles = tiling_count(tiling, compaction.in->length);
  TRY(job_add_descriptors(job, program, tiles, DESCRIPTOR_BYTES));
  tiling_declare(tiling, program);
  program_constant(program, "SHARED_BYTES", shared);
  program_constant(program, "BLOCKS_PER_SM", (int)resident);
  program_constant(program, "MANY_TILES", tuning.many_tiles);
  program_constant(program, "WRITE_RUNS", size <= 2 && iterator_widest(compaction.out) <= size);
  program_integer(program, "tiles", tiles);
  program_pointer(program, "u64 *", "tiles_drawn", job->engine->tally);
  program_integer(program, "in_place", in_place);
  program_integer(program, "skew", iterator_skew(compaction.out));
  int64_t blocks = tuning.many_tiles ? min_of(tiles, info->sm_count * resident) : tiles;
  return job_launch(job, program, "compact_tiles", (Launch){blocks, tiling.threads, shared, false});
}

/* In place, flags may be made from the items too: a tile reads both before it publishes. */
static Error *check(const Job *job, Compaction compaction, Criteria criteria, bool *in_place) {
  int64_t length = compaction.in->length;
  if (length > MAX_LENGTH)
    return error_new("%" PRId64 " items are too many; the limit is 2^41 - 1", length);
  TRY(check_storable(compaction.in->type, compaction.out));
  Footprint footprint;
  footprint_begin(&footprint);
  footprint_read(&footprint, compaction.in, length);
  if (criteria.flags) footprint_read(&footprint, criteria.flags, length);
  footprint_call(&footprint, criteria.closure);
  footprint_write(&footprint, compaction.out, min_of(length, compaction.out->length));
  bool may_be_in_place = !criteria.keeps_rest && overlap_is_total(compaction.in, compaction.out);
  TRY(footprint_check(&footprint, may_be_in_place ? in_place : NULL));
  footprint_count(&footprint, &job->engine->traffic);
  return NULL;
}

static Error *count_traffic(const Job *job, Compaction compaction, Criteria criteria) {
  int64_t length = compaction.in->length, kept = length;
  if (!criteria.keeps_rest) TRY(job_peek_counter(job, compaction.count, &kept));
  int read = iterator_stored_size(compaction.in) +
             (criteria.flags ? iterator_stored_size(criteria.flags) : 0);
  job_count_traffic(job, length, length * read + kept * iterator_stored_size(compaction.out));
  return NULL;
}

Error *compaction_run(const Job *job, Program *program, Compaction compaction, Criteria criteria) {
  bool in_place = false;
  TRY(check(job, compaction, criteria, &in_place));
  if (in_place && criteria.cub_lacks_in_place && program->target == TARGET_CUB)
    return error_of_kind(ERROR_UNSUPPORTED, "this CUB cannot do that in place");
  program_iterator(program, "in", compaction.in);
  program_iterator(program, "out", compaction.out);
  program_integer(program, "length", compaction.in->length);
  program_integer(program, "capacity", compaction.out->length);
  program_pointer(program, "i64 *", "count", compaction.count);
  if (program->target == TARGET_CUB) program_constant(program, "IN_PLACE", in_place);
  TRY(program->target == TARGET_DEVICE ? launch(job, program, compaction, criteria, in_place)
                                       : job_call(job, program));
  return job->engine->traffic.counting ? count_traffic(job, compaction, criteria) : NULL;
}
