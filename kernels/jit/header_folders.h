/* Folders of headers that reach a compiler by other ways than gpush's own options. Each function
 * appends the absolute ones to a list of strings (text.h). */
#pragma once

#include "kernels/support/text.h"

/* Those that the environment adds for any compiler. */
void header_folders_in_variables(Text *folders);

/* Those that follow "-I" anywhere in `options`. */
void header_folders_in_options(const char *options, Text *folders);
