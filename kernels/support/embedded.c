#include "kernels/support/embedded.h"

#include <string.h>

const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *name, size_t length) {
  for (const EmbeddedFile *file = files; file->name; file++)
    if (strlen(file->name) == length && memcmp(file->name, name, length) == 0) return file;
  return NULL;
}
