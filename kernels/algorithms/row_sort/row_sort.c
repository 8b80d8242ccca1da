#include "kernels/algorithms/row_sort/row_sort.h"

#include "kernels/algorithms/merge/merge_pass.h"
#include "kernels/algorithms/merge_sort/merge_sort.h"
#include "kernels/support/integers.h"

enum { MAX_THREADS = 1024, MAX_ITEMS = 22 };

typedef struct RowTiling {
  MergeTiling block;
  int row_shift; /* A row has 2^row_shift threads. */
} RowTiling;

/* A row gets the fewest threads that can hold it, up to the largest block. */
static RowTiling choose_tiling(const Sort *sort) {
  int64_t row_length = sort->segments.word.integer;
  int max_items = sort_thread_items(sort, MAX_ITEMS), bytes = sort_entry_bytes(sort), shift = 0;
  while ((int64_t)max_items << shift < row_length && 1 << shift < MAX_THREADS) shift++;
  int items = (int)min_of(divide_up(row_length, 1 << shift) | 1, max_items);
  int threads = merge_threads(&sort->job->engine->device->info, items * bytes);
  return (RowTiling){{2, (int)max_of(threads, 1 << shift), items, bytes, true}, shift};
}

bool row_sort_fits(const Sort *sort) {
  int64_t row_length = sort->segments.word.integer;
  if (row_length == 0) return false;
  RowTiling tiling = choose_tiling(sort);
  return row_length <= (int64_t)tiling.block.items << tiling.row_shift &&
         merge_shared_bytes(tiling.block) <= sort->job->engine->device->info.shared_per_block;
}

void plan_row_sort(Plan *plan, const Sort *sort, int64_t kept) {
  RowTiling tiling = choose_tiling(sort);
  int threads = tiling.block.threads;
  int64_t blocks = divide_up(sort->segments.items->length - 1, threads >> tiling.row_shift);
  Program *program = plan_sort_program(plan, sort, "algorithms/row_sort", "row_sort");
  declare_entries(program, sort, tiling.block.items);
  declare_merge(plan, program, tiling.block, blocks);
  program_integer(program, "row_shift", tiling.row_shift);
  program_integer(program, "kept", kept);
  program_integer(program, "kept_reciprocal", divide_up((int64_t)1 << 31, kept));
  program_integer(program, "length_reciprocal",
                  divide_up((int64_t)1 << 31, sort->segments.word.integer));
  program_integer(program, "prefetch_distance",
                  sort->job->engine->device->info.sm_count * MAX_THREADS / threads);
  plan_launch(plan, program, "sort_rows",
              (Launch){blocks, threads, merge_shared_bytes(tiling.block), LAUNCH_PLAIN});
}
