/* Identities, from which cache keys are made. The identity of a file, an option or a compiler is
 * some bytes that change whenever that thing does. Each function appends them to `identity`. */
#pragma once

#include "kernels/support/text.h"

/* Identifies a file by its real path, size and times. A missing file has an identity too. */
void identify_file(const char *path, Text *identity);

/* Identifies every file under a folder. */
void identify_tree(const char *root, Text *identity);

/* Identifies each option in a list that ends with NULL. */
void identify_options(const char *const *options, Text *identity);

/* Identifies the environment variables in a list that ends with NULL, and the files they name. */
void identify_variables(const char *const *names, Text *identity);

/* Identifies the files that an option names by absolute paths, as in "-Xlinker=/a/b.o,/c/d.a". */
void identify_named_files(const char *option, Text *identity);

/* Identifies a compiler's file, and for a wrapper such as ccache what --version prints. */
Error *identify_compiler(const char *path, Text *identity);

/* Identifies the environment variables that affect GCC and Clang. */
void identify_cxx_variables(Text *identity);
