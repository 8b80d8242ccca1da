/* An open GPU, which cuda_open.c creates and cuda.c uses. */
#pragma once

#include "kernels/backend/cuda_driver.h"
#include "kernels/backend/device.h"

#include <pthread.h>

typedef struct Cuda {
  Device device;
  Driver driver;
  CUdevice handle;
  CUcontext context;
  CUstream stream;
  CUmemoryPool pool;

  /* The thread of wait_for_all, which goes on waiting after that function has given up. */
  pthread_t waiter;
  bool has_waiter;
  double waited_seconds;
} Cuda;

/* Calls a driver function. Gives NULL, or an error that says "cannot ACTION". */
#define CHECK(cuda, call, action) driver_check(&(cuda)->driver, (cuda)->driver.call, action)

extern const Backend cuda_backend;
