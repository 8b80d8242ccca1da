#include "kernels/backend/cuda_driver.h"

#include "kernels/support/library.h"

#include <dlfcn.h>

enum { OLDEST_DRIVER = 13000 };

static Error *old_driver(const char *evidence) {
  return error_new("the NVIDIA driver is too old for CUDA 13 (%s); install version 580 or later",
                   evidence);
}

Error *driver_open(Driver *driver) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) return error_new("no NVIDIA driver was found (%s)", dlerror());
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(driver, name),
      DRIVER_FUNCTIONS(X)
#undef X
  };
  if (library_bind(library, symbols, COUNT_OF(symbols))) return old_driver("it lacks a function");
  int version = 0;
  TRY(driver_check(driver, driver->cuDriverGetVersion(&version), "ask the driver's version"));
  if (version < OLDEST_DRIVER) return old_driver("it reports an earlier version");
  return driver_check(driver, driver->cuInit(0), "start the NVIDIA driver");
}

/* After these the context refuses all further work. */
static bool is_fatal(CUresult result) {
  return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
         result == CUDA_ERROR_ASSERT ||
         (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

Error *driver_check(const Driver *driver, CUresult result, const char *action) {
  if (result == CUDA_SUCCESS) return NULL;
  const char *reason = NULL;
  if (driver->cuGetErrorString(result, &reason) != CUDA_SUCCESS) reason = "unknown CUDA error";
  if (is_fatal(result))
    return error_new("the GPU has faulted (%s), and this process must restart to use it", reason);
  ErrorKind kind = result == CUDA_ERROR_OUT_OF_MEMORY ? ERROR_NO_MEMORY : ERROR_GENERAL;
  return error_of_kind(kind, "cannot %s: %s", action, reason);
}
