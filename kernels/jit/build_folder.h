/* A temporary folder for the files of one compile. */
#pragma once

#include "kernels/support/files.h"

typedef struct BuildFolder {
  Path path; /* Satisfies path_is_plain. */
  int lock;  /* A descriptor of the folder, locked to show other processes that it is in use. */
} BuildFolder;

/* Makes a new folder. If this succeeds, build_folder_close must follow, and removes the folder. */
Error *build_folder_open(BuildFolder *folder);
void build_folder_close(BuildFolder *folder);

/* These take the name of a file in the folder. */
Error *build_folder_path(const BuildFolder *folder, const char *name, Path *path);
Error *build_folder_write(const BuildFolder *folder, const char *name, const void *bytes,
                          size_t length);
Error *build_folder_read(const BuildFolder *folder, const char *name, Text *contents);

/* Runs a command in the folder, and appends its messages to `log`. */
Error *build_folder_run(const BuildFolder *folder, const char *const *command, Text *log);

/* The kind of error that a failed compiler's log reports. A mistake in the code is general. */
ErrorKind build_log_error_kind(const char *log);

/* Builds a shared object by running `command` in the folder. The command finds `source` in the file
 * `source_name` and a linker script in "exports.map", and must write "program.so". Appends the
 * compiler's messages to `log`, and the object to `image`. */
Error *build_folder_compile(const BuildFolder *folder, const char *const *command,
                            const char *source_name, const char *source, Text *log, Text *image);

/* Removes the build folders that killed processes have left behind. */
void build_folder_remove_abandoned(void);

/* Whether the path can go unquoted into a shell command, and into a comma-separated list. */
bool path_is_plain(const char *path);
