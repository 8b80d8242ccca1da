/* Passes paths with special characters to nvcc. nvcc pastes its options into shell commands with
 * little quoting, and splits them at commas. So each such path is replaced by an alias: a link or a
 * file with a plain name, in the build folder. */
#pragma once

#include "kernels/jit/build_folder.h"

/* Appends the option to the list of strings `words`, with an alias for its path if it needs one.
 * Each option of a command needs a different `number`. */
Error *nvcc_add_option(const BuildFolder *folder, const char *option, int number, Text *words);

/* Like nvcc_add_option, for the option -I that names the source's own folder. It is searched only
 * for headers in quotes, so that a program there called "random" does not hide <random>. */
Error *nvcc_add_own_folder(const BuildFolder *folder, const char *option, int number, Text *words);

/* Appends `log`, with each alias replaced by the real path. */
void nvcc_restore_paths(const BuildFolder *folder, const char *log, Text *restored);
