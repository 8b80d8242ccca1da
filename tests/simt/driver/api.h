/* The driver's prototypes. The functions that the shim defines for them are all that it exports. */
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop
