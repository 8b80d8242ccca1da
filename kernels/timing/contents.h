/* Hashes and poisons memory, so that the results of timed work can be checked. None of this counts
 * as activity of the device, and it needs no compile beyond that of its own two kernels. */
#pragma once

#include "kernels/runtime/engine.h"
#include "kernels/timing/contents_layout.h"

/* Memory that is taken as lanes of `lane_bytes`. A span is not empty. */
typedef struct Span {
  char *address;
  int64_t bytes;
  int lane_bytes;
} Span;

enum { MAX_QUEUED_SUMMARIES = 256 };

/* Initialize this as {.engine = engine}, and close it before the engine. */
typedef struct ContentKernels {
  Engine *engine;
  Cache cache; /* Separate from the engine's, so gpu.cache_stats and cache clears skip it. */
  void *summarize, *poison;
  Contents *summaries; /* In the device's memory. */
  int queued;
} ContentKernels;

/* Loads the kernels, which may wait for the device. Call it before the functions below. */
Error *contents_prepare(ContentKernels *kernels);
void contents_close(ContentKernels *kernels);

/* Queues a summary, which contents_fetch gives. If `blank` is NULL, the span's first lane is the
 * blank. At most MAX_QUEUED_SUMMARIES may be queued. */
Error *contents_summarize(ContentKernels *kernels, Span span, const uint64_t *blank);

/* Waits, copies out the queued summaries in their order, and empties the queue. */
Error *contents_fetch(ContentKernels *kernels, Contents *summaries);

/* Sets every lane to `blank`. If `mark_step` is not 0, it then flips the lowest bit of every
 * mark_step-th lane, and of the last one. */
Error *contents_poison(ContentKernels *kernels, Span span, uint64_t blank, int mark_step);
