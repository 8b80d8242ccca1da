/* Text files that the build puts into the binary (cmake/Embed.cmake). */
#pragma once

#include <stddef.h>

/* A list of these ends with a NULL name. */
typedef struct EmbeddedFile {
  const char *name;
  const char *text;
} EmbeddedFile;

/* NULL if there is no such file. `name` need not be terminated. */
const EmbeddedFile *embedded_find(const EmbeddedFile *files, const char *name, size_t length);
