/* An open GPU, which cuda_open.c creates and cuda.c uses. */
#pragma once

#include "kernels/backend/cuda_driver.h"
#include "kernels/backend/device.h"

typedef struct Cuda {
  Device device;
  Driver driver;
  CUdevice handle;
  CUcontext context;
  CUstream stream;
  CUmemoryPool pool;
} Cuda;

/* Calls a driver function. Gives NULL, or an error that says "cannot ACTION". */
#define CHECK(cuda, call, action) driver_check(&(cuda)->driver, (cuda)->driver.call, action)

extern const Backend cuda_backend;
