/* Stray work is work that a run puts on another stream, and that lies outside the timed interval.
 *
 * To look for it, begin a search and take a sample, since the first launches under a trace are slow
 * enough to hide stray work. Then mark the search, take the sample that counts, and end it. */
#pragma once

#include "kernels/timing/sampler.h"

typedef struct StrayWork {
  bool was_traced; /* Without a trace, only `is_late` is known, and only for long work. */
  bool has_work;   /* The run put some work on the device, on any stream. */
  bool is_early;   /* Some work began while the gate was closed. */
  bool is_late;    /* Some work went on after the stop event. */
} StrayWork;

/* The whole device must be idle. Unless this fails, stray_search_end must follow. */
Error *stray_search_begin(Sampler *sampler, StrayWork *stray);
Error *stray_search_mark(Sampler *sampler);
void stray_search_end(Sampler *sampler, StrayWork *stray);
