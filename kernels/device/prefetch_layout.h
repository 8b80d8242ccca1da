/* What prefetch.cuh shares with the plans. Valid as C and as C++. */
#pragma once

/* A strided buffer is prefetched, gaps and all, if its step is at most this in either direction. */
enum { MAX_PREFETCHED_STEP = 4 };
