#include "kernels/runtime/tiling.h"

#include "kernels/support/integers.h"

enum { ACCESS_BYTES = 16, MAX_RUN_BYTES = 64, MAX_RUNS = 16 };

/* The registers that one item takes, in bytes: as loaded, or as computed if that is more. */
static int held_size(const Iterator *iterator) {
  return (int)max_of(iterator_stored_size(iterator), type_size(iterator->type));
}

Tiling tiling_choose(int threads, int thread_bytes, const Iterator *const *iterators) {
  int64_t widest = 1, held = 1;
  for (; *iterators; iterators++) {
    widest = max_of(widest, iterator_widest(*iterators));
    held = max_of(held, held_size(*iterators));
  }
  int run = power_of_two_within(min_of(ACCESS_BYTES / widest, MAX_RUN_BYTES / held));
  int runs = (int)min_of(max_of((thread_bytes + run * held / 3) / (run * held), 1), MAX_RUNS);
  return (Tiling){threads, run, runs};
}

bool tiling_is_large(const DeviceInfo *info, const Iterator *in) {
  enum { BYTES_PER_SM = 96 * 1024 };
  return in->length >= (int64_t)info->sm_count * BYTES_PER_SM / held_size(in);
}

int64_t tiling_count(Tiling tiling, int64_t length) {
  return max_of(divide_up(length, tiling_items(tiling)), 1);
}

void tiling_declare(Tiling tiling, Program *program) {
  program_constant(program, "THREADS", tiling.threads);
  program_constant(program, "RUN", tiling.run);
  program_constant(program, "RUNS", tiling.runs);
}
