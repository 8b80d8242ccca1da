/* Finds the CUDA Toolkit's files. */
#pragma once

#include "kernels/support/files.h"

/* Finds a file of the toolkit, such as "bin/nvcc". Looks under $CUDA_HOME, $CUDA_PATH, the toolkit
 * of the nvcc on PATH, the toolkit that gpush was built with, and the usual places, in that order.
 */
bool toolkit_find(const char *name, Path *path);

/* Opens a shared library from the loader's own folders, or else from the toolkit's. Returns NULL if
 * neither has it. `path` is set to the file's path in the toolkit, or else is made empty. */
void *toolkit_open_library(const char *name, Path *path);

/* Appends the identity (identity.h) of a file of the toolkit, if the file exists. */
void toolkit_identify(const char *name, Text *identity);

/* The error for a GPU that is newer than the toolkit's compiler. */
Error *toolkit_too_old(const char *compiler, int architecture);
