#include "kernels/timing/counter_set.h"

#include "kernels/timing/cupti_library.h"

#ifdef GPUSH_HAS_COUNTERS

#include <stdlib.h>

static Error *open_host(CounterSet *set) {
  TRY(cupti_open_counters());
  CUPTI_PARAMS(Profiler_Host_Initialize, host, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
               .pChipName = set->chip);
  CUptiResult result = cupti.cuptiProfilerHostInitialize(&host);
  /* The CUPTI of CUDA 12 gives the second result. */
  if (result == CUPTI_ERROR_INVALID_CHIP_NAME || result == CUPTI_ERROR_INVALID_PARAMETER)
    return error_new("CUPTI does not know the chip %s; install a newer CUDA Toolkit", set->chip);
  TRY(cupti_check(result, "cuptiProfilerHostInitialize"));
  set->host = host.pHostObject;
  return NULL;
}

/* The CUPTI of CUDA 12 refuses a bare base, so it gets a suffix that the type always has. */
static Error *list_suffixes(const CounterSet *set, int type, const char *base, Text *list) {
  static const char *const usual[] = {[CUPTI_METRIC_TYPE_COUNTER] = ".sum",
                                      [CUPTI_METRIC_TYPE_RATIO] = ".ratio",
                                      [CUPTI_METRIC_TYPE_THROUGHPUT] =
                                          ".avg.pct_of_peak_sustained_elapsed"};
  Path name;
  TRY(path_format(&name, "%s%s", base, type < COUNT_OF(usual) ? usual[type] : ""));
  CUPTI_PARAMS(Profiler_Host_GetSubMetrics, suffixes, .pHostObject = set->host, .metricType = type,
               .pMetricName = name.text);
  TRY(CUPTI_CALL(cuptiProfilerHostGetSubMetrics, &suffixes));
  for (size_t i = 0; i < suffixes.numOfSubmetrics; i++)
    text_add_item(list, suffixes.ppSubMetrics[i]);
  return NULL;
}

static Error *list_names(const CounterSet *set, const char *base, Text *list) {
  for (int type = 0; type < CUPTI_METRIC_TYPE__COUNT; type++) {
    CUPTI_PARAMS(Profiler_Host_GetBaseMetrics, bases, .pHostObject = set->host, .metricType = type);
    TRY(CUPTI_CALL(cuptiProfilerHostGetBaseMetrics, &bases));
    for (size_t i = 0; i < bases.numMetrics; i++) {
      if (!base)
        text_add_item(list, bases.ppMetricNames[i]);
      else if (strcmp(base, bases.ppMetricNames[i]) == 0)
        TRY(list_suffixes(set, type, base, list));
    }
  }
  return text_status(list);
}

Error *counter_names(const char *chip, const char *base, Text *list) {
  CounterSet set = {.chip = chip};
  Error *error = open_host(&set);
  if (!error) error = list_names(&set, base, list);
  counter_set_close(&set);
  return error;
}

Error *counter_set_open(CounterSet *set) {
  TRY(open_host(set));
  CUPTI_PARAMS(Profiler_Host_ConfigAddMetrics, add, .pHostObject = set->host,
               .ppMetricNames = set->names, .numMetrics = set->count);
  TRY(CUPTI_CALL(cuptiProfilerHostConfigAddMetrics, &add));
  CUPTI_PARAMS(Profiler_Host_GetConfigImageSize, size, .pHostObject = set->host);
  TRY(CUPTI_CALL(cuptiProfilerHostGetConfigImageSize, &size));
  set->schedule_bytes = size.configImageSize;
  set->schedule = malloc(set->schedule_bytes);
  if (!set->schedule) return error_no_host_memory();
  CUPTI_PARAMS(Profiler_Host_GetConfigImage, image, .pHostObject = set->host,
               .configImageSize = set->schedule_bytes, .pConfigImage = set->schedule);
  TRY(CUPTI_CALL(cuptiProfilerHostGetConfigImage, &image));
  CUPTI_PARAMS(Profiler_Host_GetNumOfPasses, passes, .configImageSize = set->schedule_bytes,
               .pConfigImage = set->schedule);
  TRY(CUPTI_CALL(cuptiProfilerHostGetNumOfPasses, &passes));
  set->passes = (int)passes.numOfPasses;
  return NULL;
}

void counter_set_close(CounterSet *set) {
  CUPTI_PARAMS(Profiler_Host_Deinitialize, host, .pHostObject = set->host);
  if (set->host) cupti.cuptiProfilerHostDeinitialize(&host);
  free(set->schedule);
  set->host = set->schedule = NULL;
}

#else

Error *counter_names(const char *chip, const char *base, Text *list) {
  (void)chip, (void)base, (void)list;
  return cupti_open_counters();
}

Error *counter_set_open(CounterSet *set) { return (void)set, cupti_open_counters(); }
void counter_set_close(CounterSet *set) { (void)set; }

#endif
