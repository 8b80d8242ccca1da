/* Checks and reads a CUBIN. The driver trusts the offsets in one, so a user's is checked first. */
#pragma once

#include "kernels/support/text.h"

/* Checks that the bytes are a whole CUBIN that a GPU of `architecture` (90 for sm_90) can run. The
 * error calls them `name`. The other functions need a CUBIN that passes. */
Error *cubin_check(const Text *cubin, const char *name, int architecture);

bool cubin_is_relocatable(const Text *cubin);

/* Appends each kernel's symbol to a list of strings (text.h). */
void cubin_list_kernels(const Text *cubin, Text *symbols);

/* The block that a kernel must be launched with (PTX's .reqntid), or zeros if any will do. */
void cubin_required_block(const Text *cubin, const char *symbol, int threads[3]);

/* Whether a kernel uses shared memory, static or dynamic. */
bool cubin_has_shared_memory(const Text *cubin, const char *symbol);

/* Whether a launch's grid counts the kernel's clusters, and not its blocks (__block_size__). */
bool cubin_counts_clusters(const Text *cubin, const char *symbol);

typedef struct CubinVariable {
  const char *symbol;
  size_t bytes;
  bool is_constant;
} CubinVariable;

/* Visits each __constant__ and __device__ variable. */
typedef void CubinVisitor(void *context, CubinVariable variable);
void cubin_visit_variables(const Text *cubin, CubinVisitor *visit, void *context);

/* Whether a GPU runs code that was built for `built`. `specific` means a name such as sm_90a. */
bool architecture_runs(int architecture, int built, bool specific);
