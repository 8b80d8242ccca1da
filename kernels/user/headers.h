/* What a user's source includes, so that editing a header compiles it again. */
#pragma once

#include "kernels/support/text.h"

/* Appends the identity of each header that `source` may include, directly or not. `options` and
 * `folders` hold strings, each with its terminator. Headers found in none of the folders are the
 * compiler's own. Conditions are not evaluated, so this errs towards too many. */
Error *headers_identify(const char *source, const Text *options, const Text *folders,
                        Text *identity);
