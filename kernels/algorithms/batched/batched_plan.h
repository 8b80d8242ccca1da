/* Plans and tunes the two GPU launches of a batched copy. batched_device.cuh has the kernels. */
#pragma once

#include "kernels/runtime/plan.h"

/* An entry of the list behind ITERATOR_LISTED_RANGES. */
typedef struct ListedBuffer {
  void *address;
  int64_t length;
} ListedBuffer;

/* A job's operands by name. */
typedef struct Batch {
  const Iterator *sizes, *from, *to;
  const ListedBuffer *listed;
  bool counts_bytes;
} Batch;

/* Whether a side's ranges are plain memory, and not the items of some other iterator. */
bool batch_side_is_memory(const Iterator *side);

/* Adds both launches of `program` to the plan. The batch has at least one range. */
void plan_batch_launches(Plan *plan, Program *program, const DeviceInfo *info, const Batch *batch);
