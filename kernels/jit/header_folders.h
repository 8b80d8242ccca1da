/* Finds the include folders that a compiler gets other than through gpush's own options. Each
 * function appends the absolute folders that it finds to a list of strings (text.h). */
#pragma once

#include "kernels/support/text.h"

/* The folders in CPATH, CPLUS_INCLUDE_PATH and nvcc's variables of flags. */
void header_folders_in_variables(Text *folders);

/* The folders that follow "-I" anywhere in `options`. */
void header_folders_in_options(const char *options, Text *folders);
