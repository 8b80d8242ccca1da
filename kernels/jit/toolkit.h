/* Where the CUDA Toolkit's files are. */
#pragma once

#include "kernels/support/files.h"

/* Finds a file, such as "bin/nvcc", in the CUDA Toolkit: that of $CUDA_HOME or $CUDA_PATH, of the
 * nvcc on PATH, of the build, or in one of the usual places. */
bool toolkit_find(const char *name, Path *path);

/* Appends the identity of such a file, if there is one. */
void toolkit_identify(const char *name, Text *identity);
