/* CUPTI, NVIDIA's library for tracing and for hardware counters, which is opened at run time. A
 * process can have only one user of CUPTI at a time, so a trace or a count first claims it. */
#pragma once

#include "kernels/support/files.h"

#if defined(GPUSH_CUDA_ROOT) && __has_include(<cupti.h>)
#define GPUSH_HAS_CUPTI

#include <cupti.h>

/* Counting needs the range profiler, which CUPTI has from CUDA 12.6 on. */
#if __has_include(<cupti_range_profiler.h>)
#define GPUSH_HAS_COUNTERS
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#endif

#define CUPTI_TRACE_FUNCTIONS(X)                                                                   \
  X(cuptiGetResultString)                                                                          \
  X(cuptiSubscribe)                                                                                \
  X(cuptiUnsubscribe)                                                                              \
  X(cuptiFinalize)                                                                                 \
  X(cuptiActivityRegisterCallbacks)                                                                \
  X(cuptiActivityEnable)                                                                           \
  X(cuptiActivityDisable)                                                                          \
  X(cuptiActivityFlushAll)                                                                         \
  X(cuptiActivityGetNextRecord)

#define CUPTI_COUNTER_FUNCTIONS(X)                                                                 \
  X(cuptiDeviceGetChipName)                                                                        \
  X(cuptiProfilerInitialize)                                                                       \
  X(cuptiProfilerDeInitialize)                                                                     \
  X(cuptiProfilerHostInitialize)                                                                   \
  X(cuptiProfilerHostDeinitialize)                                                                 \
  X(cuptiProfilerHostGetBaseMetrics)                                                               \
  X(cuptiProfilerHostGetSubMetrics)                                                                \
  X(cuptiProfilerHostConfigAddMetrics)                                                             \
  X(cuptiProfilerHostGetConfigImageSize)                                                           \
  X(cuptiProfilerHostGetConfigImage)                                                               \
  X(cuptiProfilerHostGetNumOfPasses)                                                               \
  X(cuptiProfilerHostEvaluateToGpuValues)                                                          \
  X(cuptiRangeProfilerEnable)                                                                      \
  X(cuptiRangeProfilerDisable)                                                                     \
  X(cuptiRangeProfilerGetCounterDataSize)                                                          \
  X(cuptiRangeProfilerCounterDataImageInitialize)                                                  \
  X(cuptiRangeProfilerSetConfig)                                                                   \
  X(cuptiRangeProfilerStart)                                                                       \
  X(cuptiRangeProfilerStop)                                                                        \
  X(cuptiRangeProfilerDecodeData)                                                                  \
  X(cuptiRangeProfilerGetCounterDataInfo)

/* These may be called once cupti_open has succeeded, or for the counters cupti_open_counters. */
extern struct CuptiFunctions {
#define X(name) __typeof__(name) *(name);
  CUPTI_TRACE_FUNCTIONS(X)
#ifdef GPUSH_HAS_COUNTERS
  CUPTI_COUNTER_FUNCTIONS(X)
#endif
#undef X
} cupti;

/* NULL for CUPTI_SUCCESS. Otherwise an error that names the remedy, if one is known. */
Error *cupti_check(CUptiResult result, const char *function);

#define CUPTI_CALL(function, ...) cupti_check(cupti.function(__VA_ARGS__), #function)

/* Declares the struct of parameters that one of CUPTI's profiling functions takes. */
#define CUPTI_PARAMS(type, name, ...)                                                              \
  CUpti_##type##_Params name = {.structSize = CUpti_##type##_Params_STRUCT_SIZE, __VA_ARGS__}

#endif

/* Fails if CUPTI is missing. */
Error *cupti_open(void);

/* Opens CUPTI, and gives its file. */
Error *cupti_locate(Path *path);

/* Also fails if CUPTI is too old to count. */
Error *cupti_open_counters(void);

/* Opens CUPTI. Also fails if a profiler is using it, or if it is already claimed. Otherwise
 * cupti_release must follow. */
Error *cupti_claim(void);
void cupti_release(void);

/* Detaches CUPTI, which otherwise adds about a microsecond to the host's time for each launch. Call
 * it after cupti_release, and only while the whole device is idle. */
void cupti_detach(void);
