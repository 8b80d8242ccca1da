#include "kernels/support/library.h"

#include <dlfcn.h>
#include <string.h>

const char *library_bind(void *library, const LibrarySymbol *symbols, int count) {
  for (int i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address) return symbols[i].name;
    /* ISO C has no cast from an object pointer to a function pointer. */
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return NULL;
}
