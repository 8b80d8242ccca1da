/* nvcc pastes its options into shell commands with little quoting, and splits them at commas. So it
 * gets a plain stand-in, in its build_folder folder, for each path that would not survive that. */
#pragma once

#include "kernels/jit/build_folder.h"

/* Appends the option or its stand-in to `words`, with a terminator. Each option of one command
 * needs its own `number`. */
Error *nvcc_add_option(const BuildFolder *build_folder, const char *option, int number,
                       Text *words);

/* Appends `log`, with the real paths in the place of their stand-ins. */
void nvcc_restore_paths(const BuildFolder *build_folder, const char *log, Text *restored);
