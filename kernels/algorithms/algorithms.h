/* The algorithms. Each checks what it can, then queues its work on the job's target. Inputs are
 * readable and outputs writable; unless said otherwise, inputs are bounded. */
#pragma once

#include "kernels/algorithms/job.h"

/* The three are one kernel in gpush, and three calls in Thrust. */
typedef enum CopyKind { COPY_ITEMS, COPY_SEQUENCE, COPY_FILL } CopyKind;

/* Copies the first `length` items. A sequence's input is a counting iterator, a fill's a constant.
 */
Error *algorithm_copy(const Job *job, CopyKind kind, const Iterator *in, const Iterator *out,
                      int64_t length);

/* Waits. Gives the first position that differs or is missing, or -1. */
Error *algorithm_equal(const Job *job, const Iterator *left, const Iterator *right,
                       double tolerance, int64_t *mismatch);

/* What the selecting algorithms read and write. `out` may be `in`. */
typedef struct Compaction {
  const Iterator *in, *out;
  int64_t *count; /* On the device. */
} Compaction;

Error *algorithm_select(const Job *job, Compaction compaction, const Closure *keep);
