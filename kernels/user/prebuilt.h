/* Kernels that come as PTX, as a CUBIN or in a fatbin. */
#pragma once

#include "kernels/jit/compiler.h"

/* Makes a checked CUBIN of the recipe's file, and finds the kernel in it. Its builds come from
 * recipe_assemble, and its images are packed GpuCodes. */
extern const Compiler prebuilt_builder;
