/* The steps by which the shim's NVRTC compiles a program. */
#pragma once

#include "kernels/support/text.h"

typedef struct Request {
  const char *source;
  const char *const *options;
  int option_count;
} Request;

/* Appends the source to `mutated`, with each match of GPUSH_SIMT_REPLACE changed to
 * GPUSH_SIMT_WITH. Matching ignores white space and comments. Each change is reported on stderr, so
 * that a test knows it was made. */
void mutate(const char *source, Text *mutated);

/* A function of the toolkit's own NVRTC. */
void *toolkit_function(const char *name);
#define TOOLKIT(name) (__extension__(__typeof__(name) *) toolkit_function(#name))

/* Compiles with the toolkit's NVRTC, only to check that it accepts the source. */
Error *compile_with_toolkit(Request request);

/* Makes an image that the shim's driver can load. */
Error *compile_for_host(Request request, Text *image);
