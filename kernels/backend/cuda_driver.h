/* The CUDA driver, opened at run time so that one binary runs with or without a GPU. */
#pragma once

#include "kernels/backend/cuda_api.h"
#include "kernels/support/error.h"

/* The driver functions that gpush calls. Macros of cuda.h turn these names into the versioned names
 * that match its prototypes, such as cuMemGetInfo_v2. Those are the symbols to look up, because the
 * unversioned symbols have older ABIs. */
#define DRIVER_FUNCTIONS(X)                                                                        \
  X(cuInit)                                                                                        \
  X(cuDriverGetVersion)                                                                            \
  X(cuGetErrorString)                                                                              \
  X(cuDeviceGetCount)                                                                              \
  X(cuDeviceGet)                                                                                   \
  X(cuDeviceGetName)                                                                               \
  X(cuDeviceGetUuid)                                                                               \
  X(cuDeviceGetAttribute)                                                                          \
  X(cuDeviceTotalMem)                                                                              \
  X(cuDevicePrimaryCtxRetain)                                                                      \
  X(cuDevicePrimaryCtxRelease)                                                                     \
  X(cuCtxSetCurrent)                                                                               \
  X(cuCtxSynchronize)                                                                              \
  X(cuCtxResetPersistingL2Cache)                                                                   \
  X(cuPointerGetAttribute)                                                                         \
  X(cuStreamCreate)                                                                                \
  X(cuStreamDestroy)                                                                               \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamQuery)                                                                                 \
  X(cuStreamWaitEvent)                                                                             \
  X(cuMemGetInfo)                                                                                  \
  X(cuMemPoolCreate)                                                                               \
  X(cuMemPoolDestroy)                                                                              \
  X(cuMemPoolSetAttribute)                                                                         \
  X(cuMemPoolGetAttribute)                                                                         \
  X(cuMemPoolTrimTo)                                                                               \
  X(cuMemAllocFromPoolAsync)                                                                       \
  X(cuMemFreeAsync)                                                                                \
  X(cuMemAlloc)                                                                                    \
  X(cuMemFree)                                                                                     \
  X(cuMemHostAlloc)                                                                                \
  X(cuMemFreeHost)                                                                                 \
  X(cuMemcpyAsync)                                                                                 \
  X(cuMemsetD8Async)                                                                               \
  X(cuModuleLoadData)                                                                              \
  X(cuModuleUnload)                                                                                \
  X(cuModuleGetFunction)                                                                           \
  X(cuModuleGetGlobal)                                                                             \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                   \
  X(cuOccupancyMaxActiveClusters)                                                                  \
  X(cuTensorMapEncodeTiled)                                                                        \
  X(cuFuncGetAttribute)                                                                            \
  X(cuFuncGetParamInfo)                                                                            \
  X(cuFuncSetAttribute)                                                                            \
  X(cuLaunchKernelEx)                                                                              \
  X(cuLaunchKernel)                                                                                \
  X(cuEventCreate)                                                                                 \
  X(cuEventDestroy)                                                                                \
  X(cuEventRecord)                                                                                 \
  X(cuEventElapsedTime)

typedef struct Driver {
#define X(name) __typeof__(name) *(name);
  DRIVER_FUNCTIONS(X)
#undef X
} Driver;

/* Loads and initialises the driver. It stays loaded for the life of the process. */
Error *driver_open(Driver *driver);

/* NULL for CUDA_SUCCESS; otherwise an error that says what could not be done. */
Error *driver_check(const Driver *driver, CUresult result, const char *action);
