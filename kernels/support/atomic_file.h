/* Writes a file atomically. The bytes go to a temporary file, which is then renamed over the
 * target, so readers see the old file or the whole new one. */
#pragma once

#include "kernels/support/files.h"

#include <stdio.h>

/* Initialize it to {0}, and close it even if opening failed. */
typedef struct AtomicFile {
  FILE *file;
  Path target;
  Path temporary; /* Empty unless there is a temporary file, which closing must remove. */
  bool is_private;
} AtomicFile;

/* Replaces a symbolic link's path with that of the file which writing to it would replace. Unlike
 * realpath, this also follows a link to a file that does not exist yet. */
Error *atomic_file_follow_links(Path *path);

/* Opens a user's file. Symbolic links are followed, and an existing file keeps its permissions. A
 * pipe or a device is written directly. */
Error *atomic_file_open(AtomicFile *atomic, const char *path);

/* Fails if the disk has fewer than `bytes` free. Writing would fail too, but only after filling the
 * disk. */
Error *atomic_file_check_space(const AtomicFile *atomic, double bytes);

Error *atomic_file_write(AtomicFile *atomic, const void *bytes, size_t length);

/* Replaces the target with what has been written. */
Error *atomic_file_commit(AtomicFile *atomic);

/* Discards the bytes unless they were committed. May be called more than once. */
void atomic_file_close(AtomicFile *atomic);

/* Writes one of gpush's own files in one call, replacing whatever has that name, even a link. Only
 * the owner can read the file. It is not synced, so it may not survive a crash of the machine. */
Error *atomic_file_replace(const char *path, const void *bytes, size_t length);

/* Whether `name` has the form of a temporary file's name. A killed process leaves such a file. */
bool atomic_file_is_temporary_name(const char *name);
