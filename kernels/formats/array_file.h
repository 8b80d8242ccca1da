/* Reads or writes one array of a file in any format, a chunk at a time. */
#pragma once

#include "kernels/formats/array_names.h"
#include "kernels/formats/file_format.h"
#include "kernels/formats/stored_array.h"
#include "kernels/support/atomic_file.h"

/* Initialize it to {0}, and close it whether or not opening it succeeded. */
typedef struct ArrayFile {
  /* Borrowed. They must stay valid for every call but array_file_close. */
  const char *path, *name;
  FileFormat format;
  StoredArray array;
  ShownName chosen; /* The name of the array that is read, or "". */
  int64_t chunk_length;
  char *chunk;        /* Up to `chunk_length` items, laid out as in a buffer. */
  char *file_chunk;   /* The same items as the file holds them; NULL if the bytes are the same. */
  int64_t *positions; /* In Fortran order, each item's position in the buffer; otherwise NULL. */
  Source source;
  AtomicFile destination;
} ArrayFile;

/* Opens the array `name` of a file, or its only array if that is NULL. A file in no known format
 * holds raw items of `raw_type`, which may be NULL. Fails if the file is truncated. */
Error *array_file_open(ArrayFile *file, const char *path, const char *name, const Type *raw_type);

/* If the format has a checksum, reads all the items once to compare it. Call it before any read. */
Error *array_file_verify(ArrayFile *file);

/* Puts the next `count` items in `chunk`. `first` items have been read before. */
Error *array_file_read(ArrayFile *file, int64_t first, int64_t count);

/* Creates a file in the format that its name's ending stands for. `name` may be NULL. Each write
 * appends `count` items from `chunk`. The commit replaces whatever is at `path`. */
Error *array_file_create(ArrayFile *file, const char *path, const char *name, Type type,
                         int64_t length);
Error *array_file_write(ArrayFile *file, int64_t count);
Error *array_file_commit(ArrayFile *file);

/* Idempotent. */
void array_file_close(ArrayFile *file);
