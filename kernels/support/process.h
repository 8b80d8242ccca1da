/* Runs other programs, with no shell in between. */
#pragma once

#include "kernels/support/files.h"

/* The value of an environment variable, or NULL if it is unset or empty. */
const char *process_variable(const char *name);

/* Finds an executable as a shell would: on PATH, unless the name has a slash. */
bool process_find(const char *name, Path *path);

/* Runs the command `arguments`, a list that ends with NULL, in `folder`, and appends its stdout and
 * stderr to `output`. An exit status other than 0 is an error that quotes the output. The program's
 * TMPDIR is `folder` too, and its locale is C, so its messages are in English. */
Error *process_run(const char *const *arguments, const char *folder, Text *output);

/* From now on, a program that this thread runs is killed, with its children, once `descriptor` can
 * be read. The terminal's Ctrl-C no longer reaches such a program. */
void process_cancel_on(int descriptor);
