/* Files that hold one array, as .npy or as raw items, read and written a chunk at a time. */
#pragma once

#include "kernels/formats/layout.h"
#include "kernels/support/atomic_file.h"

/* Initialize it to {0}, and close it whether or not opening it succeeded. */
typedef struct ArrayFile {
  const char *path; /* Borrowed. It must stay valid for every call but array_file_close. */
  Layout layout;    /* The layout of the items in the file. */
  int64_t length, chunk_length;
  char *chunk;      /* Up to `chunk_length` items, laid out as in a buffer. */
  char *file_chunk; /* The same items as the file holds them; NULL if the bytes are the same. */
  FILE *source;
  AtomicFile destination;
} ArrayFile;

/* Opens a file, as .npy if it starts with NumPy's magic string, and otherwise as raw items of
 * `raw_type`, which may be NULL. Fails if the file is too short for its `length`. Each read then
 * puts the next `count` items in `chunk`. */
Error *array_file_open(ArrayFile *file, const char *path, const Type *raw_type);
Error *array_file_read(ArrayFile *file, int64_t count);

/* Creates a file, as .npy if its name ends so, and otherwise as raw items. Each write appends
 * `count` items from `chunk`. The commit replaces whatever is at `path`. */
Error *array_file_create(ArrayFile *file, const char *path, Type type, int64_t length);
Error *array_file_write(ArrayFile *file, int64_t count);
Error *array_file_commit(ArrayFile *file);

/* Whether the name ends as a text file's does, such as in ".csv". */
bool array_file_has_text_name(const char *path);

/* Idempotent. */
void array_file_close(ArrayFile *file);
