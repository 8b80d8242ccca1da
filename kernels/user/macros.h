/* The macros of a build's `defines`. They reach the user's source and headers, and are hidden from
 * the toolkit's headers and from gpush's own text. NVRTC has no #pragma push_macro, so a macro is
 * hidden by #undef, and restored by defining it again. */
#pragma once

#include "kernels/support/text.h"

/* `macros` is a list of strings (text.h), each what follows a #define. `code` is the user's source
 * and headers. Appends the directives that hide the macros, and those that restore them. */
void macros_write_hiding(const Text *macros, const char *code, Text *hide, Text *restore);
