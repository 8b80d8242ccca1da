/* Named NVTX ranges, for Nsight. They do nothing unless a profiler is attached, or if gpush was
 * built without NVTX's headers. */
#pragma once

void profiler_begin_range(const char *name);
void profiler_end_range(void);
