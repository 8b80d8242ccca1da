/* The parts of a cache key. Each function appends what changes when its subject does. */
#pragma once

#include "kernels/support/text.h"

/* Its real path, size and times. A missing file has an identity too. */
void identify_file(const char *path, Text *identity);

/* The same for every file under a folder. */
void identify_tree(const char *root, Text *identity);

/* These lists end with NULL. */
void identify_options(const char *const *options, Text *identity);
void identify_variables(const char *const *names, Text *identity);

/* The files that an option names by an absolute path, as in "-Xlinker=/a/b.o,/c/d.a". */
void identify_named_files(const char *option, Text *identity);

/* Its file; and if that only hands over to a compiler, as ccache does, the version it gives. */
Error *identify_compiler(const char *path, Text *identity);

/* The variables of the environment that GCC and Clang obey. */
void identify_cxx_variables(Text *identity);
