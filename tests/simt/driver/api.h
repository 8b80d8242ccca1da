/* The CUDA driver's prototypes, with default visibility so that the shim exports its definitions.
 */
#pragma once

#pragma GCC visibility push(default)
#include "kernels/backend/cuda_api.h"
#pragma GCC visibility pop
