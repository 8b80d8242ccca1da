/* Files that hold one array, as .npy or as raw items, read and written a chunk at a time. */
#pragma once

#include "kernels/formats/layout.h"
#include "kernels/support/atomic_file.h"

/* Start one as {0}, and close it whether or not opening it worked. */
typedef struct ArrayFile {
  const char *path; /* The caller's, which must outlast all calls but the closing one. */
  Layout layout;    /* Of the items in the file. */
  int64_t length, chunk_length;
  char *chunk; /* Up to `chunk_length` items as a buffer holds them: just read, or to be written. */
  char *spare; /* The same items as the file holds them. NULL if that is no different. */
  FILE *source;
  AtomicFile draft;
} ArrayFile;

/* A file is .npy if it starts like one; `raw_type`, which may be NULL, is for any other. Succeeds
 * only if the file is large enough for its `length`. */
Error *array_file_open(ArrayFile *file, const char *path, const Type *raw_type);
Error *array_file_read(ArrayFile *file, int64_t count);

/* A file is .npy if it is named so. It replaces what is at `path` once it is committed. */
Error *array_file_create(ArrayFile *file, const char *path, Type type, int64_t length);
Error *array_file_write(ArrayFile *file, int64_t count);
Error *array_file_commit(ArrayFile *file);

/* Idempotent. */
void array_file_close(ArrayFile *file);
