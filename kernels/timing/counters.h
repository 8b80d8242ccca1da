/* Collects hardware counters for each kernel that some work launches, with CUPTI's range profiler.
 *
 * A GPU can count only a few things at once, so the caller runs the whole work once for each pass.
 * CUPTI could instead replay each kernel by itself. But it would have to save and restore all the
 * memory in use, and a kernel would not find in L2 what the kernel before it had left there.
 * Within a pass the kernels run one at a time. Copies and memsets are not counted. */
#pragma once

#include "kernels/backend/backend.h"
#include "kernels/timing/counter_set.h"

/* Initialize this with its first two fields. */
typedef struct Counting {
  CounterSet set;
  size_t max_kernels; /* Later kernels of a pass are not counted. */

  bool is_claimed, is_initialized, is_in_pass;
  void *profiler;
  uint8_t *counts; /* CUPTI's counter data image. */
  size_t counts_bytes;
} Counting;

/* The name of a GPU's chip. It is never freed. */
Error *counters_chip(Device *device, const char **chip);

/* Opens the set, and claims CUPTI. Call counting_close even if this fails. */
Error *counting_open(Counting *counting, Device *device);
void counting_close(Counting *counting);

Error *counting_begin_pass(Counting *counting);
/* The pass's work must have finished. */
Error *counting_end_pass(Counting *counting, bool *was_last);

/* After the last pass: how many kernels were counted, and one kernel's value of each counter. */
Error *counting_kernels(const Counting *counting, size_t *count);
Error *counting_values(const Counting *counting, size_t kernel, double *values);
