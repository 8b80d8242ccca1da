#include "kernels/algorithms/radix_sort/byte_sort.h"

enum { THREADS = 1024, ITEMS = 8, WARP = 32, VALUES = 256 };

bool byte_sort_fits(const Sort *sort) {
  Type key = sort->keys.in->type;
  return !sort->values.in && !key.tuple && scalar_is_integer(key.fields[0]) &&
         type_size(key) == 1 && sort->job->length <= (int64_t)THREADS * ITEMS;
}

void plan_byte_sort(Plan *plan, const Sort *sort) {
  enum { SHARED_BYTES = (VALUES + THREADS / WARP) * sizeof(uint32_t) };
  Program *program = plan_sort_program(plan, sort, "algorithms/radix_sort", "byte_sort");
  program->thread_items += ITEMS;
  program_constant(program, "THREADS", THREADS);
  program_constant(program, "ITEMS", ITEMS);
  plan_launch(plan, program, "byte_sort", (Launch){1, THREADS, SHARED_BYTES, LAUNCH_PLAIN});
}
