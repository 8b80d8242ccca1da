#include "kernels/algorithms/registry.h"

#include <stddef.h>

/* X(name) stands for the row `name_algorithm`. The forms of one function are neighbours. */
#define ALGORITHMS(X)                                                                              \
  X(sequence)                                                                                      \
  X(fill)                                                                                          \
  X(copy)                                                                                          \
  X(equal)                                                                                         \
  X(select)                                                                                        \
  X(select_flagged)                                                                                \
  X(unique)                                                                                        \
  X(partition)                                                                                     \
  X(three_way_partition)                                                                           \
  X(run_lengths)                                                                                   \
  X(reduce_by_key)                                                                                 \
  X(reduce)                                                                                        \
  X(segmented_reduce)                                                                              \
  X(argmin)                                                                                        \
  X(segmented_argmin)                                                                              \
  X(argmax)                                                                                        \
  X(segmented_argmax)                                                                              \
  X(count)                                                                                         \
  X(where)                                                                                         \
  X(find)                                                                                          \
  X(inclusive_scan)                                                                                \
  X(segmented_inclusive_scan)                                                                      \
  X(inclusive_scan_by_key)                                                                         \
  X(exclusive_scan)                                                                                \
  X(segmented_exclusive_scan)                                                                      \
  X(exclusive_scan_by_key)                                                                         \
  X(sort)                                                                                          \
  X(segmented_sort)                                                                                \
  X(top_k)                                                                                         \
  X(segmented_top_k)                                                                               \
  X(merge)                                                                                         \
  X(lower_bound)                                                                                   \
  X(upper_bound)                                                                                   \
  X(histogram)                                                                                     \
  X(copy_batched)                                                                                  \
  X(memcpy_batched)

#define DECLARE(name) extern const Algorithm name##_algorithm;
ALGORITHMS(DECLARE)

#define ADDRESS(name) &name##_algorithm,
const Algorithm *const algorithms[] = {ALGORITHMS(ADDRESS) NULL};
