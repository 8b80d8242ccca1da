/* Records when each kernel, copy and memset runs on a GPU, whoever launched it. The records come
 * from CUPTI, which is opened at run time. A process can have only one trace at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct TracedWork {
  uint64_t start, end; /* In nanoseconds. Both are 0 for work that has not ended. */
  uint32_t stream;
  uint32_t call;    /* Rises with each call of the driver. */
  const char *name; /* A kernel's name; NULL for a copy or a memset. */
} TracedWork;

typedef void TraceVisitor(void *context, const TracedWork *work, int64_t count);

/* Returns false if CUPTI is missing, or if a profiler or another trace is using it. Otherwise
 * trace_end must follow. */
bool trace_begin(void);

/* Gives the records to `visit`, without waiting for the device. */
void trace_end(TraceVisitor *visit, void *context);

/* Detaches CUPTI, which otherwise adds about a microsecond to the host's time for each launch. Call
 * it after trace_end, and only while the whole device is idle. */
void trace_detach(void);
