/* Users' kernels, which the shim loads as real CUBINs and does not run. Their variables get memory
 * that starts as zeros. A launch only copies its first argument to the variable `echo`, if there is
 * one, so that a test can see what a kernel would get. */
#pragma once

#include "tests/simt/driver/api.h"

#include <stdbool.h>

typedef struct Variable Variable; /* A list. */

/* Returns whether the image is a CUBIN. */
bool user_kernel_load(const char *image, Variable **variables);
void user_kernel_unload(Variable *variables);

/* NULL if there is no such variable. */
void *user_kernel_variable(const Variable *variables, const char *name, size_t *bytes);

CUresult user_kernel_launch(const Variable *variables, void **parameters);
