/* Finds the headers that a user's source includes, so that editing one causes a recompile. */
#pragma once

#include "kernels/support/text.h"

/* Appends the identity of each header that `source` may include, directly or not. `options` and
 * `folders` hold strings, each with its terminator. A header that is in none of the folders is
 * taken to be the compiler's own. #if is not evaluated, so this may find too many headers. */
Error *headers_identify(const char *source, const Text *options, const Text *folders,
                        Text *identity);
