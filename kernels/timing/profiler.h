/* Named NVTX ranges, for Nsight. They take effect only if gpush was built with NVTX's headers and a
 * profiler is attached. */
#pragma once

void profiler_begin_range(const char *name);
void profiler_end_range(void);
