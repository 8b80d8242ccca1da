/* A file, written piece by piece under another name so that it replaces the old one whole or not at
 * all. */
#pragma once

#include "kernels/support/files.h"

#include <stdio.h>

/* Start one as {0}, and close it whether or not opening it worked. */
typedef struct AtomicFile {
  FILE *file;
  Path target;
  Path temporary; /* Empty unless a file of this name is ours to remove. */
  bool is_private;
} AtomicFile;

/* For a user's file. Links are followed and permissions kept. A pipe or a device is written
 * directly. */
Error *atomic_file_open(AtomicFile *draft, const char *path);

/* For a file of gpush's own, which replaces whatever has that name. Only its user can read it, and
 * it may not survive a crash of the machine. */
Error *atomic_file_open_private(AtomicFile *draft, const char *path);

/* Refuses at once what would otherwise fill the disk before it failed. */
Error *atomic_file_check_room(const AtomicFile *draft, double bytes);

Error *atomic_file_write(AtomicFile *draft, const void *bytes, size_t length);
Error *atomic_file_commit(AtomicFile *draft);

/* Drops what has not been committed. Idempotent. */
void atomic_file_close(AtomicFile *draft);

/* Whether drafts have such a name. A process that is killed leaves its draft behind. */
bool atomic_file_is_name(const char *name);
