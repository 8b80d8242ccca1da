/* Reads the PTX that NVRTC and nvcc write. */
#pragma once

#include "kernels/support/text.h"

/* Appends the mangled name of each kernel that the PTX defines to a list of strings (text.h). */
void ptx_list_kernels(const char *ptx, Text *symbols);

/* Appends the PTX without any kernel but `symbol`. */
void ptx_keep_kernel(const char *ptx, const char *symbol, Text *kept);
