#include "kernels/support/library.h"

#include "kernels/support/files.h"

#include <dlfcn.h>

void library_open_beside(void *library, const char *name) {
  Path folder, path;
  if (dlinfo(library, RTLD_DI_ORIGIN, folder.text) != 0) return;
  Error *error = path_format(&path, "%s/%s", folder.text, name);
  if (!error) dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
  error_free(error);
}

const char *library_bind(void *library, const LibrarySymbol *symbols, int count) {
  for (int i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address) return symbols[i].name;
    /* ISO C has no cast from an object pointer to a function pointer. */
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return NULL;
}
