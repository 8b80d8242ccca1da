#include "kernels/backend/cuda_driver.h"

#include "kernels/support/library.h"

#include <dlfcn.h>

enum { OLDEST_DRIVER = 13000 };

#define NEWER_DRIVER "install version 580 or later"

/* The version comes first, since an old driver lacks functions too. */
static Error *check_version(void *library, Driver *driver) {
  int version = 0;
  if (library_bind(library, &(LibrarySymbol)LIBRARY_SYMBOL(driver, cuDriverGetVersion), 1) ||
      driver->cuDriverGetVersion(&version) != CUDA_SUCCESS)
    return error_new("libcuda.so.1 is no working NVIDIA driver; take any folder of stubs out of "
                     "LD_LIBRARY_PATH, or " NEWER_DRIVER);
  if (version >= OLDEST_DRIVER) return NULL;
  return error_new(
      "the NVIDIA driver is too old: it is for CUDA %d.%d, and gpush needs 13.0; " NEWER_DRIVER,
      version / 1000, version % 1000 / 10);
}

Error *driver_open(Driver *driver) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return error_new("no NVIDIA driver was found (%s); to use a GPU, " NEWER_DRIVER, dlerror());
  TRY(check_version(library, driver));
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(driver, name),
      DRIVER_FUNCTIONS(X)
#undef X
  };
  const char *missing = library_bind(library, symbols, COUNT_OF(symbols));
  if (missing) return error_new("the NVIDIA driver lacks %s; " NEWER_DRIVER, missing);
  return driver_check(driver, driver->cuInit(0), "start the NVIDIA driver");
}

/* After these the context refuses all further work. Gives what to do before the restart. */
static const char *remedy_if_fatal(CUresult result) {
  switch (result) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_TENSOR_MEMORY_LEAK: return "; compute-sanitizer can find the kernel at fault";
  case CUDA_ERROR_LAUNCH_TIMEOUT: return "; use shorter kernels, or a GPU that drives no display";
  case CUDA_ERROR_ECC_UNCORRECTABLE:
  case CUDA_ERROR_NVLINK_UNCORRECTABLE:
  case CUDA_ERROR_CONTAINED:
  case CUDA_ERROR_MPS_CLIENT_TERMINATED:
  case CUDA_ERROR_EXTERNAL_DEVICE: return "; check its health with nvidia-smi -q";
  default: return NULL;
  }
}

static const char *remedy(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return "; free some buffers, or end other programs on the GPU";
  case CUDA_ERROR_NO_DEVICE: return "; check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists a GPU";
  case CUDA_ERROR_DEVICE_UNAVAILABLE: return "; end the program that holds it, or choose another";
  case CUDA_ERROR_STUB_LIBRARY: return "; take the folder of stubs out of LD_LIBRARY_PATH";
  case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return "; reboot if the driver was just updated";
  case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
  case CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return "; update the NVIDIA driver";
  case CUDA_ERROR_NO_BINARY_FOR_GPU: return "; leave out the option that names an architecture";
  default: return "";
  }
}

/* Sweeps and the shell know a fatal error by the words "the GPU has faulted". */
Error *driver_check(const Driver *driver, CUresult result, const char *action) {
  if (result == CUDA_SUCCESS) return NULL;
  const char *reason = NULL, *if_fatal = remedy_if_fatal(result);
  if (driver->cuGetErrorString(result, &reason) != CUDA_SUCCESS) reason = "unknown CUDA error";
  if (if_fatal)
    return error_new("the GPU has faulted (%s), and this process must restart to use it%s", reason,
                     if_fatal);
  ErrorKind kind = result == CUDA_ERROR_OUT_OF_MEMORY ? ERROR_NO_MEMORY : ERROR_GENERAL;
  return error_of_kind(kind, "cannot %s: %s%s", action, reason, remedy(result));
}
