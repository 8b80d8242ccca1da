#include "kernels/backend/cuda_driver.h"

#include "kernels/backend/backend.h"
#include "kernels/support/library.h"
#include "kernels/support/memory_limit.h"

#include <dlfcn.h>

#define DRIVER_ADVICE "install version 550 or later"

/* The version is checked before the other functions are looked up. An old driver lacks some of
 * them, and its age is the more useful message. */
static Error *check_version(void *library, Driver *driver) {
  int version = 0;
  if (library_bind(library, &(LibrarySymbol)LIBRARY_SYMBOL(driver, cuDriverGetVersion), 1) ||
      driver->cuDriverGetVersion(&version) != CUDA_SUCCESS)
    return error_new("libcuda.so.1 is no working NVIDIA driver; take any folder of stubs out of "
                     "LD_LIBRARY_PATH, or " DRIVER_ADVICE);
  if (version >= MIN_CUDA_VERSION) return NULL;
  return error_new(
      "the NVIDIA driver is too old: it is for CUDA %d.%d, and gpush needs %d.%d; " DRIVER_ADVICE,
      CUDA_VERSION_PARTS(version), CUDA_VERSION_PARTS(MIN_CUDA_VERSION));
}

Error *driver_open(Driver *driver) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return error_new("no NVIDIA driver was found (%s); to use a GPU, " DRIVER_ADVICE, dlerror());
  TRY(check_version(library, driver));
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(driver, name),
      DRIVER_FUNCTIONS(X)
#undef X
  };
  const char *missing = library_bind(library, symbols, COUNT_OF(symbols));
  if (missing) return error_new("the NVIDIA driver lacks %s; " DRIVER_ADVICE, missing);
  return driver_check(driver, driver->cuInit(0), "start the NVIDIA driver");
}

/* After a fatal ("sticky") error, the context refuses all further work. Returns the advice for such
 * an error, or NULL if the error is not fatal. */
static const char *remedy_if_fatal(CUresult result) {
  switch ((int)result) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case TENSOR_MEMORY_LEAK_ERROR: return "; compute-sanitizer can find the kernel at fault";
  case CUDA_ERROR_LAUNCH_TIMEOUT: return "; use shorter kernels, or a GPU that drives no display";
  case CUDA_ERROR_ECC_UNCORRECTABLE:
  case CUDA_ERROR_NVLINK_UNCORRECTABLE:
  case CONTAINED_ERROR:
  case CUDA_ERROR_MPS_CLIENT_TERMINATED:
  case CUDA_ERROR_EXTERNAL_DEVICE: return "; check its health with nvidia-smi -q";
  default: return NULL;
  }
}

static const char *remedy(CUresult result) {
  switch ((int)result) {
  case CUDA_ERROR_OUT_OF_MEMORY:
    return memory_limit(LIMIT_ADDRESS_SPACE) == NO_MEMORY_LIMIT
               ? "; free some buffers, or end other programs on the GPU"
               : "; CUDA reserves a great deal of address space, so lift ulimit -v if the GPU is "
                 "not full";
  case CUDA_ERROR_NO_DEVICE: return "; check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists a GPU";
  case CUDA_ERROR_DEVICE_UNAVAILABLE: return "; end the program that holds it, or choose another";
  case CUDA_ERROR_STUB_LIBRARY: return "; take the folder of stubs out of LD_LIBRARY_PATH";
  case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return "; reboot if the driver was just updated";
  case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
  case REQUIRES_NEWER_DRIVER_ERROR:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return "; update the NVIDIA driver";
  case CUDA_ERROR_NO_BINARY_FOR_GPU: return "; leave out the option that names an architecture";
  default: return "";
  }
}

Error *driver_check(const Driver *driver, CUresult result, const char *action) {
  if (result == CUDA_SUCCESS) return NULL;
  const char *reason = NULL, *if_fatal = remedy_if_fatal(result);
  if (driver->cuGetErrorString(result, &reason) != CUDA_SUCCESS) reason = "unknown CUDA error";
  if (if_fatal)
    return error_of_kind(ERROR_DEVICE_FAULT,
                         "the GPU has faulted (%s), and this process must restart to use it%s",
                         reason, if_fatal);
  ErrorKind kind = result == CUDA_ERROR_OUT_OF_MEMORY ? ERROR_NO_MEMORY : ERROR_GENERAL;
  return error_of_kind(kind, "cannot %s: %s%s", action, reason, remedy(result));
}
