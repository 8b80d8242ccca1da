/* The bytes of a file, or of one member of a ZIP archive, read in order. Errors do not name the
 * file. */
#pragma once

#include "kernels/support/error.h"

#include <stdint.h>
#include <stdio.h>
#include <zip.h>

/* Initialize it to {0}, and close it whether or not opening it succeeded. */
typedef struct Source {
  FILE *file;
  zip_t *archive;
  zip_file_t *member; /* If there is one, the bytes come from it. */
  int64_t member_index;
  int64_t size, position;
} Source;

/* Opens a regular file. */
Error *source_open(Source *source, const char *path);

/* Continues at the start of the member `member_index` of `archive`, which has `size` bytes. */
Error *source_open_member(Source *source);

/* Only for a file, since a compressed member cannot seek. */
Error *source_seek(Source *source, int64_t position);

/* The caller checks first that source_left is at least `count`, and says what is truncated. */
Error *source_read(Source *source, void *bytes, int64_t count);

static inline int64_t source_left(const Source *source) { return source->size - source->position; }

/* The error for one of libzip's. */
Error *source_archive_error(zip_error_t *cause) __attribute__((returns_nonnull));

/* Idempotent. */
void source_close(Source *source);
