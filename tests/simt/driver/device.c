/* The device and its properties. Work is done as it is queued, so contexts, streams and events
 * have nothing to do. */
#include "kernels/support/error.h"
#include "tests/simt/driver/api.h"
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
  default: return 0;
  }
}

static const char *describe(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return "out of memory";
  case CUDA_ERROR_NO_DEVICE: return "GPUSH_SIMT_ARCH must be sm_75, sm_90 or sm_120";
  case CUDA_ERROR_INVALID_VALUE: return "it asks for more than the device has, or for nothing";
  case CUDA_ERROR_INVALID_IMAGE: return "the SIMT shim cannot load it";
  case CUDA_ERROR_NOT_FOUND: return "named symbol not found";
  default: return "the SIMT shim does not support that";
  }
}

static CUresult give(int *result, int value) {
  *result = value;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) { return model_chosen() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE; }
CUresult cuDriverGetVersion(int *version) { return give(version, CUDA_VERSION); }
CUresult cuDeviceGetCount(int *count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice *device, int index) { return give(device, index); }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  return give(value, attribute(model_chosen(), which));
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  snprintf(name, (size_t)size, "SIMT shim (tests only)");
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char **text) {
  *text = describe(result);
  return CUDA_SUCCESS;
}

/* gpush takes a null handle for one that was never made. */
static CUresult give_handle(void *result) {
  static char nothing;
  memcpy(result, &(void *){&nothing}, sizeof(void *));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *made, CUdevice device) { return give_handle(made); }
CUresult cuDevicePrimaryCtxRelease(CUdevice device) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return CUDA_SUCCESS; }
CUresult cuStreamCreate(CUstream *made, unsigned flags) { return give_handle(made); }
CUresult cuStreamDestroy(CUstream stream) { return CUDA_SUCCESS; }
CUresult cuStreamSynchronize(CUstream stream) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent *made, unsigned flags) { return give_handle(made); }
CUresult cuEventDestroy(CUevent event) { return CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent event, CUstream stream) { return CUDA_SUCCESS; }
CUresult cuMemPoolCreate(CUmemoryPool *made, const CUmemPoolProps *p) { return give_handle(made); }
CUresult cuMemPoolDestroy(CUmemoryPool pool) { return CUDA_SUCCESS; }
