/* Chooses one of the named arrays in an .npz or .safetensors file. */
#pragma once

#include "kernels/support/text.h"

/* A name for messages: shortened, and without control characters. */
typedef struct ShownName {
  char text[200];
} ShownName;

ShownName array_name_shown(const char *name);

/* Fails unless a name can be written to a file. */
Error *array_name_check(const char *name);

/* Finds `wanted` in `names`, a list of strings (text.h). If `wanted` is NULL, the list must have
 * one name. `chosen` points into the list. An error lists the names. */
Error *array_name_choose(const Text *names, const char *wanted, const char **chosen);
