/* Allocates memory of an exact size, so that AddressSanitizer sees any overrun, and fills it with
 * junk, so that no kernel can rely on zeros. */
#pragma once

#include <stdlib.h>
#include <string.h>

/* NULL if there is no memory. */
static inline void *junk_allocate(size_t bytes, size_t alignment) {
  void *memory = NULL;
  return posix_memalign(&memory, alignment, bytes) == 0 ? memset(memory, 0xa5, bytes) : NULL;
}
