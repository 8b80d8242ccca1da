#include "kernels/timing/profiler.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

void profiler_begin_range(const char *name) { nvtxRangePushA(name); }
void profiler_end_range(void) { nvtxRangePop(); }
#else
void profiler_begin_range(const char *name) { (void)name; }
void profiler_end_range(void) {}
#endif
