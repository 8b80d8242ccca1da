#include "kernels/timing/trace.h"

#include "kernels/timing/cupti_library.h"

#ifdef GPUSH_HAS_CUPTI

#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20, MAX_RECORDS = 1 << 18 };

/* This is a process global because CUPTI's callbacks take no context. Only the thread that has
 * claimed CUPTI uses it. */
static struct {
  CUpti_ActivityKind kernel_kind;
  TracedWork *records;
  int64_t count;
} trace;

static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records) {
  *buffer = malloc(BUFFER_BYTES);
  *bytes = *buffer ? BUFFER_BYTES : 0;
  *max_records = 0;
}

#define COMMON_FIELDS(record)                                                                      \
  .start = (record)->start, .end = (record)->end, .stream = (record)->streamId,                    \
  .call = (record)->correlationId

static TracedWork traced_kernel(const CUpti_ActivityKernel9 *kernel) {
  Grid grid = {.blocks = {kernel->gridX, kernel->gridY, kernel->gridZ},
               .threads = {kernel->blockX, kernel->blockY, kernel->blockZ},
               .shared_bytes = kernel->staticSharedMemory + kernel->dynamicSharedMemory};
  return (TracedWork){.kind = TRACED_KERNEL,
                      COMMON_FIELDS(kernel),
                      .name = kernel->name,
                      .grid = grid,
                      .registers = kernel->registersPerThread,
                      .is_in_graph = kernel->graphId != 0};
}

static TracedWork traced_copy(const CUpti_ActivityMemcpy5 *copy) {
  TracedKind kind = TRACED_COPY;
  if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) kind = TRACED_UPLOAD;
  if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH) kind = TRACED_DOWNLOAD;
  return (TracedWork){.kind = kind, COMMON_FIELDS(copy), .bytes = (int64_t)copy->bytes};
}

static TracedWork traced_memset(const CUpti_ActivityMemset4 *fill) {
  return (TracedWork){.kind = TRACED_MEMSET, COMMON_FIELDS(fill), .bytes = (int64_t)fill->bytes};
}

static void keep(const CUpti_Activity *record) {
  const void *fields = record;
  if (record->kind == trace.kernel_kind)
    trace.records[trace.count++] = traced_kernel(fields);
  else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
    trace.records[trace.count++] = traced_copy(fields);
  else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
    trace.records[trace.count++] = traced_memset(fields);
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                        size_t used) {
  (void)context, (void)stream, (void)bytes;
  CUpti_Activity *record = NULL;
  while (cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
    if (trace.records && trace.count < MAX_RECORDS) keep(record);
  free(buffer);
}

static Error *start(void) {
  trace.count = 0;
  trace.records = malloc(MAX_RECORDS * sizeof *trace.records);
  if (!trace.records) return error_no_host_memory();
  TRY(CUPTI_CALL(cuptiActivityRegisterCallbacks, give_buffer, take_buffer));
  TRY(CUPTI_CALL(cuptiActivityEnable, trace.kernel_kind));
  TRY(CUPTI_CALL(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMCPY));
  return CUPTI_CALL(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMSET);
}

static void stop(void) {
  cupti.cuptiActivityDisable(trace.kernel_kind);
  cupti.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_MEMCPY);
  cupti.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_MEMSET);
  free(trace.records);
  trace.records = NULL;
  cupti_release();
}

Error *trace_begin(TraceMode mode) {
  TRY(cupti_claim());
  trace.kernel_kind =
      mode == TRACE_SERIAL ? CUPTI_ACTIVITY_KIND_KERNEL : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  Error *error = start();
  if (error) stop();
  return error;
}

void trace_end(TraceVisitor *visit, void *context) {
  cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  visit(context, trace.records, trace.count);
  stop();
}

#else

Error *trace_begin(TraceMode mode) { return (void)mode, cupti_open(); }
void trace_end(TraceVisitor *visit, void *context) { visit(context, NULL, 0); }

#endif
