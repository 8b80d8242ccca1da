/* gpush's merge sort on a GPU, which takes any keys in any order. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

void plan_merge_sort(Plan *plan, const Sort *sort);

/* The rest of this file also serves the sorts of segments and of rows. */

/* The size of a struct of a key and a value. */
int sort_entry_bytes(const Sort *sort);

/* Whether the input is long enough to keep every SM busy with large tiles. */
bool sort_is_large(const Sort *sort);

/* How many entries a thread should hold, up to `max_items` or one more. */
int sort_thread_items(const Sort *sort, int max_items);

int count_merge_passes(int64_t length, int64_t run_length, int ways);

/* The two buffers between which the passes move a column. It is in scratch[n % 2] while n passes
 * are still to come, and ends in the output. A NULL buffer stands for the output too. */
typedef struct Places {
  void *scratch[2];
} Places;
Places plan_places(Plan *plan, const Sort *sort, SortColumn column, int passes);

/* Declares what group.cuh needs, for threads that first sort `sort_items` each. */
void declare_entries(Program *program, const Sort *sort, int sort_items);
