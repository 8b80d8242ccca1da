/* Defines every other driver function that gpush looks up, as a function that fails. */
#include "tests/simt/driver/api.h"

#include "kernels/backend/cuda_driver.h"

__attribute__((used)) static CUresult unsupported(void) { return CUDA_ERROR_NOT_SUPPORTED; }

/* In assembly, since C allows no alias to a function of another type. */
#define FALL_BACK(name) __asm__(".weak " #name "\n.set " #name ", unsupported");
#define X(name) FALL_BACK(name)
DRIVER_FUNCTIONS(X)
