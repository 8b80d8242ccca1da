/* The folder in which one compile works. */
#pragma once

#include "kernels/support/files.h"

typedef struct Scratch {
  Path folder; /* Its path is plain. */
  int lock;    /* Tells other processes that it is in use. */
} Scratch;

/* Unless this fails, scratch_close must follow. */
Error *scratch_open(Scratch *scratch);
void scratch_close(Scratch *scratch);

Error *scratch_path(const Scratch *scratch, const char *name, Path *path);
Error *scratch_write(const Scratch *scratch, const char *name, const void *bytes, size_t length);

/* The error for a disk with no room for one. */
Error *scratch_is_full(void);

/* Removes those that killed processes have left. */
void scratch_remove_abandoned(void);

/* Whether a shell, and a list with commas, would leave the path as it is. */
bool path_is_plain(const char *path);
