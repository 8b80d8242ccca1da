/* Finds the headers that a user's source includes, so that editing one causes a recompile. */
#pragma once

#include "kernels/support/text.h"

/* Initialize it to {0}. */
typedef struct Headers {
  Text code;    /* The source, and the user's own headers. */
  Text foreign; /* A list of strings (text.h): the other headers that this code includes. */
} Headers;

/* Fills in `headers`, and appends the identity of each header that `source` may include, directly
 * or not. `options` and `folders` are lists of strings. A header that is in none of the folders is
 * taken to be the compiler's own. #if is not evaluated, so this may find too many headers. */
Error *headers_find(const char *source, const Text *options, const Text *folders, Headers *headers,
                    Text *identity);

void headers_free(Headers *headers);
