/* The device and its properties. */
#include "kernels/support/error.h"
#include "tests/simt/driver/injection.h"
#include "tests/simt/driver/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With so few SMs, small inputs reach the tunings that are meant for large ones. */
enum { SM_COUNT = 2, KIB = 1024 };

static const Model models[] = {
    {"sm_90", 9, 0, 2048, 227 * KIB, 228 * KIB},
    {"sm_75", 7, 5, 1024, 64 * KIB, 64 * KIB},
    {"sm_120", 12, 0, 1536, 99 * KIB, 100 * KIB},
    {"sm_70", 7, 0, 2048, 96 * KIB, 96 * KIB},
};

const Model *model_chosen(void) {
  const char *name = getenv("GPUSH_SIMT_ARCH");
  for (int i = 0; i < COUNT_OF(models); i++)
    if (!name || strcmp(name, models[i].name) == 0) return &models[i];
  return NULL;
}

static int attribute(const Model *model, CUdevice_attribute which) {
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return model->major;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return model->minor;
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return SM_COUNT;
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return model->threads_per_sm;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return model->shared_per_block;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return model->shared_per_sm;
  case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 256 * KIB;
  case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return !getenv("GPUSH_SIMT_NO_POOLS");
  default: return 0;
  }
}

static const char *describe(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return "out of memory";
  case CUDA_ERROR_NO_DEVICE: return "GPUSH_SIMT_ARCH must be sm_70, sm_75, sm_90 or sm_120";
  case CUDA_ERROR_INVALID_VALUE: return "it asks for more than the device has, or for nothing";
  case CUDA_ERROR_INVALID_IMAGE: return "the SIMT shim cannot load it";
  case CUDA_ERROR_NOT_FOUND: return "named symbol not found";
  case CUDA_ERROR_ILLEGAL_ADDRESS: return "an injected illegal address";
  case CUDA_ERROR_UNKNOWN: return "an injected error";
  default: return "the SIMT shim does not support that";
  }
}

CUresult cuInit(unsigned flags) {
  MAY_FAIL();
  return model_chosen() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version) {
  MAY_FAIL();
  const char *chosen = getenv("GPUSH_SIMT_VERSION");
  *version = chosen ? (int)strtol(chosen, NULL, 10) : CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  MAY_FAIL();
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int index) {
  MAY_FAIL();
  *device = index;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  MAY_FAIL();
  *value = attribute(model_chosen(), which);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  MAY_FAIL();
  snprintf(name, (size_t)size, "SIMT shim (tests only)");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  MAY_FAIL();
  for (int i = 0; i < COUNT_OF(uuid->bytes); i++) uuid->bytes[i] = (char)(0x11 * i);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char **text) {
  *text = describe(result);
  return CUDA_SUCCESS;
}
