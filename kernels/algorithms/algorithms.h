/* The algorithms. Each checks what it can, then queues its work on the job's target. Inputs are
 * readable and outputs writable; unless said otherwise, inputs are bounded. */
#pragma once

#include "kernels/runtime/job.h"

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
Error *algorithm_select_flagged(const Job *job, Compaction compaction, const Iterator *flags);

/* With no `equal`, neighbours are compared with ==. */
Error *algorithm_unique(const Job *job, Compaction compaction, const Closure *equal);

/* The items that fail end up reversed, at the back of the output's first in->length items. */
Error *algorithm_partition(const Job *job, Compaction compaction, const Closure *keep);

typedef enum Operator { OPERATOR_SUM, OPERATOR_MIN, OPERATOR_MAX, OPERATOR_FUNCTION } Operator;

/* A reduction or a scan. */
typedef struct Fold {
  const Iterator *in, *out;
  Operator operator_kind;
  const Closure *function; /* From two totals to a total. */
  Type total;              /* Items are converted to this first. */
  const Iterator *init;    /* A constant of that type, or NULL. */
} Fold;

Error *algorithm_reduce(const Job *job, Fold fold);
Error *algorithm_scan(const Job *job, Fold fold, bool exclusive);

/* `keys` is readable and writable, with the items' own type; it may be `in`. `values`, which may be
 * NULL, is reordered in place. With no `less`: ascending, NaN last, field by field. */
typedef struct Sorting {
  const Iterator *in, *keys, *values;
  const Closure *less;
} Sorting;

Error *algorithm_sort(const Job *job, Sorting sorting);
/* An entry of the table behind ITERATOR_LISTED_RANGES. */
typedef struct ListedBuffer {
  void *address;
  int64_t length;
} ListedBuffer;

/* `from` and `to` are of the range kinds; their lengths count ranges. */
typedef struct Batch {
  const Iterator *from, *to, *sizes;
  bool counts_bytes;
  const ListedBuffer *listed; /* The host's copy of the table, if `to` is a list. */
} Batch;

Error *algorithm_copy_batched(const Job *job, const Batch *batch);
