/* Paths, folders, and reading whole files. To write a file, see atomic_file.h. */
#pragma once

#include "kernels/support/text.h"

#include <limits.h>

typedef struct Path {
  char text[PATH_MAX];
} Path;

Error *path_format(Path *path, const char *format, ...) PRINTF_LIKE(2);

/* The error "cannot ACTION PATH", with the reason and the kind that errno gives. */
Error *file_error(const char *action, const char *path) __attribute__((returns_nonnull));

enum { FILE_MAX_READ_BYTES = 1 << 30 };

/* Appends the file's bytes to `contents`, and fails if there are more than that limit. */
Error *file_read(const char *path, Text *contents);

/* Like file_read, for the file at the relative path `name`. */
Error *folder_read(const char *folder, const char *name, Text *contents);

/* Whether the folder has something readable at the relative path `name`. */
bool folder_has(const char *folder, const char *name);

/* Makes a folder and its missing parents. Only their owner can access them. */
Error *folder_make(const char *path);

/* Like folder_make, but with the permissions that the umask allows. */
Error *folder_make_public(const char *path);

/* $TMPDIR if it is writable, else /tmp. */
const char *folder_for_temporaries(void);

/* Makes a new private folder in folder_for_temporaries(). */
Error *folder_make_temporary(Path *path);

/* Removes a folder and everything in it. Ignores failures. */
void folder_remove(const char *path);
