/* An open GPU, which cuda_open.c creates, and cuda.c and cuda_user.c use. */
#pragma once

#include "kernels/backend/cuda_driver.h"
#include "kernels/backend/device.h"

#include <pthread.h>

enum { STAGING_BYTES = 4 << 20 };

typedef struct Cuda {
  Device device;
  Driver driver;
  CUdevice handle;
  CUcontext context;
  CUstream stream;
  CUmemoryPool pool; /* NULL if the GPU lacks pools. */

  /* Pinned memory, from which small uploads are queued. The first `staged` bytes are in use until
   * the next wait for the stream. */
  char *staging;
  int64_t staged;

  /* The thread of wait_for_all, which goes on waiting after that function has given up. */
  pthread_t waiter;
  bool has_waiter;
  double waited_seconds;
} Cuda;

/* Calls a driver function. Gives NULL, or an error that says "cannot ACTION". */
#define CHECK(cuda, call, action) driver_check(&(cuda)->driver, (cuda)->driver.call, action)

/* Makes the device's context current. CUDA keeps that setting for each thread, and a host may call
 * gpush from any thread. A failure is ignored: the next driver call fails too, with a better
 * message. */
static inline Cuda *make_current(Device *device) {
  Cuda *cuda = (Cuda *)device;
  cuda->driver.cuCtxSetCurrent(cuda->context);
  return cuda;
}

/* Returns all unused memory to the driver: what the `reclaim` hook releases, blocks whose release
 * is still queued, and the free fragments of the pool. The driver needs memory outside the pool for
 * code and stacks, and a large allocation may need the fragments joined. */
Error *cuda_free_unused_memory(Cuda *cuda);

/* Like TRY(CHECK(...)), but if the call runs out of memory, frees unused memory and calls again. */
#define TRY_WITH_OOM_RETRY(cuda, call, action)                                                     \
  do {                                                                                             \
    CUresult result = (cuda)->driver.call;                                                         \
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {                                                      \
      TRY(cuda_free_unused_memory(cuda));                                                          \
      result = (cuda)->driver.call;                                                                \
    }                                                                                              \
    if (result != CUDA_SUCCESS) return driver_check(&(cuda)->driver, result, action);              \
  } while (0)

/* The functions of the Backend that are in cuda_user.c. */
Error *cuda_describe_kernel(Device *device, void *kernel, KernelFacts *facts);
Error *cuda_measure_parameters(Device *device, void *kernel, int *sizes, int *count);
Error *cuda_launch_grid(Device *device, void *stream, void *kernel, Grid grid, void **arguments);
Error *cuda_count_resident(Device *device, void *kernel, Grid grid, int64_t *blocks);
Error *cuda_find_variable(Device *device, void *module, const char *name, void **address,
                          int64_t *bytes);
Error *cuda_encode_tensor(Device *device, const Tensor *tensor, void *descriptor);

extern const Backend cuda_backend;
