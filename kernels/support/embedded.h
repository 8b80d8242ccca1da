/* Text files that the build puts into the binary (cmake/Embed.cmake). */
#pragma once

#include <stddef.h>

/* An array of embedded files ends with a NULL name. */
typedef struct EmbeddedFile {
  const char *name;
  const char *text;
} EmbeddedFile;

/* Returns NULL if there is no such file. `name` needs no terminating zero. */
const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *name, size_t length);
