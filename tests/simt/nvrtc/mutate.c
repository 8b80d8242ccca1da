#include "tests/simt/nvrtc/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mutate(const char *source, Text *mutated) {
  const char *old = getenv("GPUSH_SIMT_REPLACE"), *new = getenv("GPUSH_SIMT_WITH");
  for (const char *found = NULL; old && *old && (found = strstr(source, old));) {
    text_append(mutated, source, (size_t)(found - source));
    text_add(mutated, new ? new : "");
    source = found + strlen(old);
    fputs("SIMT shim: mutated a kernel\n", stderr);
  }
  text_add(mutated, source);
}
