/* Chooses a kernel among those of some compiled code, by the name that a user gave. */
#pragma once

#include "kernels/support/text.h"

/* Both are lists of strings (text.h). */
typedef struct KernelList {
  Text symbols;   /* The mangled names of the compiled kernels. */
  Text templates; /* The names of the source's kernel templates, instantiated or not. */
} KernelList;

/* Finds the one kernel that `wanted` names. That may be its symbol, or its C++ name with or without
 * namespaces, template arguments and parameters. NULL asks for the only kernel. Sets `symbol` to a
 * string of the list, and appends a name that C++ can resolve to `name`. The error lists the
 * kernels, and calls their code `where`. */
Error *kernel_choose(const KernelList *list, const char *wanted, const char *where,
                     const char **symbol, Text *name);

void kernel_list_free(KernelList *list);
