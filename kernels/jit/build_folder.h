/* The folder in which one compile works. */
#pragma once

#include "kernels/support/files.h"

typedef struct BuildFolder {
  Path path; /* Its path is plain. */
  int lock;  /* Tells other processes that it is in use. */
} BuildFolder;

/* Unless this fails, build_folder_close must follow. */
Error *build_folder_open(BuildFolder *build_folder);
void build_folder_close(BuildFolder *build_folder);

Error *build_folder_path(const BuildFolder *build_folder, const char *name, Path *path);
Error *build_folder_write(const BuildFolder *build_folder, const char *name, const void *bytes,
                          size_t length);

/* The error for a disk with no room for one. */
Error *build_folder_is_full(void);

/* Removes those that killed processes have left. */
void build_folder_remove_abandoned(void);

/* Whether a shell, and a list with commas, would leave the path as it is. */
bool path_is_plain(const char *path);
