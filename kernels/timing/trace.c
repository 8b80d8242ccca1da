#include "kernels/timing/trace.h"

#if defined(GPUSH_CUDA_ROOT) && __has_include(<cupti.h>)

#include "kernels/jit/toolkit.h"
#include "kernels/support/library.h"

#include <cupti.h>
#include <pthread.h>
#include <stdlib.h>

#define CUPTI_FUNCTIONS(X)                                                                         \
  X(cuptiSubscribe)                                                                                \
  X(cuptiUnsubscribe)                                                                              \
  X(cuptiFinalize)                                                                                 \
  X(cuptiActivityRegisterCallbacks)                                                                \
  X(cuptiActivityEnable)                                                                           \
  X(cuptiActivityDisable)                                                                          \
  X(cuptiActivityFlushAll)                                                                         \
  X(cuptiActivityGetNextRecord)

enum { BUFFER_BYTES = 1 << 20, MAX_RECORDS = 1 << 18 };

static const CUpti_ActivityKind KINDS[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                           CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};

/* This is a process global because CUPTI's callbacks take no context. CUPTI allows one subscriber,
 * and only the thread that has subscribed uses the fields after the functions. */
static struct {
#define X(name) __typeof__(name) *(name);
  CUPTI_FUNCTIONS(X)
#undef X
  bool is_open;
  CUpti_SubscriberHandle subscriber;
  TracedWork *records;
  int64_t count;
} cupti;

/* The major version is in the library's name. Within it, a newer record only adds fields. */
static void open_cupti(void) {
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(&cupti, name),
      CUPTI_FUNCTIONS(X)
#undef X
  };
  Path path;
  void *library = toolkit_open_library("libcupti.so.13", &path);
  cupti.is_open = library && !library_bind(library, symbols, COUNT_OF(symbols));
}

static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records) {
  *buffer = malloc(BUFFER_BYTES);
  *bytes = *buffer ? BUFFER_BYTES : 0;
  *max_records = 0;
}

#define TRACED(record, name)                                                                       \
  (TracedWork) { (record)->start, (record)->end, (record)->streamId, (record)->correlationId, name }

static TracedWork traced_work(const CUpti_Activity *record) {
  const CUpti_ActivityKernel9 *kernel = (const void *)record;
  const CUpti_ActivityMemcpy5 *copy = (const void *)record;
  const CUpti_ActivityMemset4 *fill = (const void *)record;
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) return TRACED(copy, NULL);
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) return TRACED(fill, NULL);
  return TRACED(kernel, kernel->name);
}

static bool is_traced(CUpti_ActivityKind kind) {
  for (int i = 0; i < COUNT_OF(KINDS); i++)
    if (KINDS[i] == kind) return true;
  return false;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                        size_t used) {
  (void)context, (void)stream, (void)bytes;
  CUpti_Activity *record = NULL;
  while (cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
    if (cupti.records && cupti.count < MAX_RECORDS && is_traced(record->kind))
      cupti.records[cupti.count++] = traced_work(record);
  free(buffer);
}

static void stop(void) {
  for (int i = 0; i < COUNT_OF(KINDS); i++) cupti.cuptiActivityDisable(KINDS[i]);
  free(cupti.records);
  cupti.records = NULL;
  cupti.cuptiUnsubscribe(cupti.subscriber);
}

static bool subscribe(void) {
  CUpti_SubscriberHandle subscriber = NULL;
  if (!cupti.is_open || cupti.cuptiSubscribe(&subscriber, NULL, NULL) != CUPTI_SUCCESS)
    return false;
  cupti.subscriber = subscriber;
  return true;
}

bool trace_begin(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_cupti);
  if (!subscribe()) return false;
  cupti.count = 0;
  cupti.records = malloc(MAX_RECORDS * sizeof *cupti.records);
  bool is_on = cupti.records &&
               cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer) == CUPTI_SUCCESS;
  for (int i = 0; is_on && i < COUNT_OF(KINDS); i++)
    is_on = cupti.cuptiActivityEnable(KINDS[i]) == CUPTI_SUCCESS;
  if (!is_on) stop();
  return is_on;
}

void trace_end(TraceVisitor *visit, void *context) {
  cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  visit(context, cupti.records, cupti.count);
  stop();
}

/* Subscribing first makes sure that no profiler has begun to use CUPTI in the meantime. */
void trace_detach(void) {
  if (subscribe()) cupti.cuptiFinalize();
}

#else

bool trace_begin(void) { return false; }
void trace_end(TraceVisitor *visit, void *context) { visit(context, 0, 0); }
void trace_detach(void) {}

#endif
