/* What the shim's NVRTC does with a program. */
#pragma once

#include "kernels/support/text.h"

typedef struct Request {
  const char *source;
  const char *const *options;
  int option_count;
} Request;

/* Appends the source to `mutated`, with the text GPUSH_SIMT_REPLACE, if that is set, changed to
 * GPUSH_SIMT_WITH. Each change is told on stderr, so that a test knows it was made. */
void mutate(const char *source, Text *mutated);

/* Compiles with the toolkit's NVRTC, only to see whether that succeeds. */
Error *compile_with_toolkit(Request request);

/* Makes an image that the shim's driver can load. */
Error *compile_for_host(Request request, Text *image);
