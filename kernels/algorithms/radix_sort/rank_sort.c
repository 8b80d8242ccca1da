#include "kernels/algorithms/radix_sort/rank_sort.h"

#include "kernels/support/integers.h"

enum { THREADS = 1024, WARP = 32, BATCH = 4 };

static int64_t block_items(const Sort *sort, int64_t blocks) {
  return divide_up(sort->job->length, blocks * WARP) * WARP;
}

/* The size of KeyBits in kernels/device/key_bits.cuh. */
static int bits_size(const Sort *sort) {
  int bytes = sort_key_bytes(sort->keys.in->type);
  return bytes <= 4 ? 4 : bytes <= 8 ? 8 : 16;
}

static int64_t shared_bytes(const Sort *sort) {
  return THREADS * (int64_t)sizeof(uint32_t) + (sort->job->length + BATCH) * bits_size(sort);
}

bool rank_sort_fits(const Sort *sort) {
  enum { MAX_BLOCK_COMPARISONS = 1 << 19 };
  const DeviceInfo *info = &sort->job->engine->device->info;
  return sort_key_bytes(sort->keys.in->type) <= MAX_KEY_BYTES &&
         shared_bytes(sort) <= info->shared_per_block &&
         block_items(sort, info->sm_count) * sort->job->length <= MAX_BLOCK_COMPARISONS;
}

void plan_rank_sort(Plan *plan, const Sort *sort) {
  bool overlaps = sort->keys.is_in_place || sort->values.is_in_place;
  int64_t items = block_items(sort, plan_cooperating_sms(plan));
  Program *program = plan_sort_program(plan, sort, "algorithms/radix_sort", "rank_sort");
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "BATCH", BATCH);
  program_constant(program, "BITS_SIZE", bits_size(sort));
  program_integer(program, "block_items", items);
  program_integer(program, "overlaps", overlaps);
  program_grid_barrier(plan, program);
  plan_launch(plan, program, "rank_sort",
              (Launch){divide_up(sort->job->length, items), THREADS, (int)shared_bytes(sort),
                       overlaps ? LAUNCH_COOPERATIVE : LAUNCH_PLAIN});
}
