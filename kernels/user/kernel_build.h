/* Builds a user's kernel from source, with whichever compiler can, and finds it by its name. */
#pragma once

#include "kernels/user/assembly.h"

/* The build of a recipe, for the cache. A kernel's image is a packed GpuCode. It stands for all the
 * compiles that it took, so a second build makes none of them. */
Build assembled_build(Assembled *assembled);
