/* What cuda_open.c makes, and cuda.c works with. */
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

#define CHECK(cuda, call, action) driver_check(&(cuda)->driver, (cuda)->driver.call, action)

extern const Backend cuda_backend;
