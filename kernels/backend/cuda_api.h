/* cuda.h, made to give the same names whichever toolkit gpush is built with. Drivers from CUDA 12.4
 * on have every function under those names. */
#pragma once

#include <cuda.h>

/* CUDA 13 renames this to cuEventElapsedTime_v2, which drivers before 12.8 lack. */
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop);
#endif

/* Only the second version tells the MIG instances of one GPU apart. */
#ifndef cuDeviceGetUuid
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#endif

/* Results of newer drivers, for which the headers of 12.4 have no CUDA_ERROR_ names. */
enum { REQUIRES_NEWER_DRIVER_ERROR = 36, CONTAINED_ERROR = 226, TENSOR_MEMORY_LEAK_ERROR = 721 };
