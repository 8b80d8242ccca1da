/* Records each kernel, copy and memset that runs on a GPU, whoever launched it. The records come
 * from CUPTI, so a process can have only one trace at a time. */
#pragma once

#include "kernels/backend/backend.h"

typedef enum TracedKind {
  TRACED_KERNEL,
  TRACED_MEMSET,
  TRACED_COPY,
  TRACED_UPLOAD,  /* A copy from the host to the device. */
  TRACED_DOWNLOAD /* A copy from the device to the host. */
} TracedKind;

typedef struct TracedWork {
  TracedKind kind;
  uint64_t start, end; /* In nanoseconds. Both are 0 for work that has not ended. */
  uint32_t stream;
  uint32_t call; /* Rises with each call of the driver. */
  int64_t bytes; /* Of a copy or a memset. */
  /* The remaining fields are a kernel's, and otherwise 0. */
  const char *name;
  Grid grid; /* Its shared memory is the static and the dynamic together. */
  int registers;
  bool is_in_graph;
} TracedWork;

typedef void TraceVisitor(void *context, const TracedWork *work, int64_t count);

typedef enum TraceMode {
  TRACE_CONCURRENT, /* Adds code to each block, which slows a kernel of many short blocks. */
  TRACE_SERIAL,     /* Leaves the kernels as they are, but runs them one at a time. */
} TraceMode;

/* Claims CUPTI (cupti_library.h). Unless this fails, trace_end must follow. */
Error *trace_begin(TraceMode mode);

/* Gives the records to `visit`, without waiting for the device, and releases CUPTI. */
void trace_end(TraceVisitor *visit, void *context);
