/* Reads the PTX that NVRTC and nvcc write. */
#pragma once

#include "kernels/support/text.h"

/* A kernel's declaration or definition, from the start of its first line. */
typedef struct PtxEntry {
  const char *start, *name, *end;
  size_t name_length;
  bool has_body;
} PtxEntry;

/* Finds a kernel's definition, and returns whether there is one. */
bool ptx_find_kernel(const char *ptx, const char *symbol, PtxEntry *entry);

/* Appends the mangled name of each kernel that the PTX defines to a list of strings (text.h). */
void ptx_list_kernels(const char *ptx, Text *symbols);

/* Appends the PTX without any kernel but `symbol`. */
void ptx_keep_kernel(const char *ptx, const char *symbol, Text *kept);
