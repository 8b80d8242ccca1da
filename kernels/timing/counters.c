#include "kernels/timing/counters.h"

#include "kernels/timing/cupti_library.h"

#ifdef GPUSH_HAS_COUNTERS

#include "kernels/backend/cuda_backend.h"

#include <stdlib.h>

static Error *initialize(Counting *counting, Device *device) {
  void *stream = NULL;
  TRY(device->backend->enter(device, &stream));
  TRY(cupti_open_counters());
  TRY(cupti_claim());
  counting->is_claimed = true;
  CUPTI_PARAMS(Profiler_Initialize, profiling, .pPriv = NULL);
  TRY(CUPTI_CALL(cuptiProfilerInitialize, &profiling));
  counting->is_initialized = true;
  return NULL;
}

Error *counters_chip(Device *device, const char **chip) {
  Counting counting = {0};
  CUPTI_PARAMS(Device_GetChipName, name, .deviceIndex = (size_t)device->info.index);
  Error *error = initialize(&counting, device);
  if (!error) error = CUPTI_CALL(cuptiDeviceGetChipName, &name);
  counting_close(&counting);
  *chip = name.pChipName;
  return error;
}

static Error *allocate_counts(Counting *counting) {
  CUPTI_PARAMS(RangeProfiler_GetCounterDataSize, size, .pRangeProfilerObject = counting->profiler,
               .pMetricNames = counting->set.names, .numMetrics = counting->set.count,
               .maxNumOfRanges = counting->max_kernels,
               .maxNumRangeTreeNodes = (uint32_t)counting->max_kernels);
  TRY(CUPTI_CALL(cuptiRangeProfilerGetCounterDataSize, &size));
  counting->counts_bytes = size.counterDataSize;
  counting->counts = calloc(1, counting->counts_bytes);
  if (!counting->counts) return error_no_host_memory();
  CUPTI_PARAMS(RangeProfiler_CounterDataImage_Initialize, image,
               .pRangeProfilerObject = counting->profiler,
               .counterDataSize = counting->counts_bytes, .pCounterData = counting->counts);
  return CUPTI_CALL(cuptiRangeProfilerCounterDataImageInitialize, &image);
}

Error *counting_open(Counting *counting, Device *device) {
  TRY(initialize(counting, device));
  TRY(counter_set_open(&counting->set));
  CUPTI_PARAMS(RangeProfiler_Enable, enable, .ctx = ((Cuda *)device)->context);
  TRY(CUPTI_CALL(cuptiRangeProfilerEnable, &enable));
  counting->profiler = enable.pRangeProfilerObject;
  TRY(allocate_counts(counting));
  CUPTI_PARAMS(RangeProfiler_SetConfig, config, .pRangeProfilerObject = counting->profiler,
               .configSize = counting->set.schedule_bytes, .pConfig = counting->set.schedule,
               .counterDataImageSize = counting->counts_bytes,
               .pCounterDataImage = counting->counts, .range = CUPTI_AutoRange,
               .replayMode = CUPTI_UserReplay, .maxRangesPerPass = counting->max_kernels,
               .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
  return CUPTI_CALL(cuptiRangeProfilerSetConfig, &config);
}

void counting_close(Counting *counting) {
  CUPTI_PARAMS(RangeProfiler_Stop, stop, .pRangeProfilerObject = counting->profiler);
  CUPTI_PARAMS(RangeProfiler_Disable, disable, .pRangeProfilerObject = counting->profiler);
  CUPTI_PARAMS(Profiler_DeInitialize, profiling, .pPriv = NULL);
  if (counting->is_in_pass) cupti.cuptiRangeProfilerStop(&stop);
  if (counting->profiler) cupti.cuptiRangeProfilerDisable(&disable);
  counter_set_close(&counting->set);
  if (counting->is_initialized) cupti.cuptiProfilerDeInitialize(&profiling);
  if (counting->is_claimed) cupti_release();
  free(counting->counts);
  *counting = (Counting){0};
}

Error *counting_begin_pass(Counting *counting) {
  CUPTI_PARAMS(RangeProfiler_Start, start, .pRangeProfilerObject = counting->profiler);
  TRY(CUPTI_CALL(cuptiRangeProfilerStart, &start));
  counting->is_in_pass = true;
  return NULL;
}

Error *counting_end_pass(Counting *counting, bool *was_last) {
  CUPTI_PARAMS(RangeProfiler_Stop, stop, .pRangeProfilerObject = counting->profiler);
  CUPTI_PARAMS(RangeProfiler_DecodeData, decode, .pRangeProfilerObject = counting->profiler);
  counting->is_in_pass = false;
  TRY(CUPTI_CALL(cuptiRangeProfilerStop, &stop));
  *was_last = stop.isAllPassSubmitted;
  return *was_last ? CUPTI_CALL(cuptiRangeProfilerDecodeData, &decode) : NULL;
}

Error *counting_kernels(const Counting *counting, size_t *count) {
  CUPTI_PARAMS(RangeProfiler_GetCounterDataInfo, info, .pCounterDataImage = counting->counts,
               .counterDataImageSize = counting->counts_bytes);
  TRY(CUPTI_CALL(cuptiRangeProfilerGetCounterDataInfo, &info));
  *count = info.numTotalRanges;
  return NULL;
}

Error *counting_values(const Counting *counting, size_t kernel, double *values) {
  CUPTI_PARAMS(Profiler_Host_EvaluateToGpuValues, evaluate, .pHostObject = counting->set.host,
               .pCounterDataImage = counting->counts,
               .counterDataImageSize = counting->counts_bytes, .rangeIndex = kernel,
               .ppMetricNames = counting->set.names, .numMetrics = counting->set.count);
  evaluate.pMetricValues = values;
  return CUPTI_CALL(cuptiProfilerHostEvaluateToGpuValues, &evaluate);
}

#else

/* Without CUPTI's counters nothing can be opened, so only the first three functions are ever
 * called. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
Error *counters_chip(Device *device, const char **chip) { return cupti_open_counters(); }
Error *counting_open(Counting *counting, Device *device) { return cupti_open_counters(); }
void counting_close(Counting *counting) {}
Error *counting_begin_pass(Counting *counting) { return cupti_open_counters(); }
Error *counting_end_pass(Counting *counting, bool *was_last) { return cupti_open_counters(); }
Error *counting_kernels(const Counting *counting, size_t *count) { return cupti_open_counters(); }
Error *counting_values(const Counting *counting, size_t kernel, double *values) {
  return cupti_open_counters();
}

#endif
