/* Whole files and folders. */
#pragma once

#include "kernels/support/text.h"

#include <limits.h>

typedef struct Path {
  char text[PATH_MAX];
} Path;

Error *path_format(Path *path, const char *format, ...) PRINTF_LIKE(2);

/* Says that `action`, such as "write", has failed for the reason in errno. */
Error *file_error(const char *action, const char *path) __attribute__((returns_nonnull));

/* Appends the file's bytes to `contents`. */
Error *file_read(const char *path, Text *contents);

/* Readers see the old file or the whole new one, never a part. The file is private to its user. */
Error *file_replace(const char *path, const void *bytes, size_t length);

/* Makes a folder and its missing parents, private to their user. */
Error *folder_make(const char *path);

/* The same, with the permissions that the umask leaves. */
Error *folder_make_public(const char *path);

/* $TMPDIR if that can be written to, else /tmp. */
const char *folder_for_temporaries(void);

/* Makes a new private folder there. */
Error *folder_make_temporary(Path *path);

/* Removes a folder and all that it holds, as far as it can. */
void folder_remove(const char *path);
