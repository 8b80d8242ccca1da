/* Breaks a kernel's source on purpose, for mutation_test.lua. */
#include "tests/simt/nvrtc/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_space_and_comments(const char *text) {
  for (;;) {
    text += strspn(text, " \t\r\n");
    if (text_starts_with(text, "//"))
      text += strcspn(text, "\n");
    else if (text_starts_with(text, "/*") && strstr(text + 2, "*/"))
      text = strstr(text + 2, "*/") + 2;
    else
      return text;
  }
}

/* The end of the match if `source` starts with `pattern`, and otherwise NULL. */
static const char *match(const char *source, const char *pattern) {
  while (*(pattern = skip_space_and_comments(pattern))) {
    source = skip_space_and_comments(source);
    if (*source++ != *pattern++) return NULL;
  }
  return source;
}

void mutate(const char *source, Text *mutated) {
  const char *old = getenv("GPUSH_SIMT_REPLACE"), *new = getenv("GPUSH_SIMT_WITH");
  bool has_pattern = old && *skip_space_and_comments(old);
  const char *at = skip_space_and_comments(source);
  while (has_pattern && *at) {
    const char *end = match(at, old);
    if (end) {
      text_append(mutated, source, (size_t)(at - source));
      text_add(mutated, new ? new : "");
      source = end;
      fputs("SIMT shim: mutated a kernel\n", stderr);
    }
    at = skip_space_and_comments(end ? end : at + 1);
  }
  text_add(mutated, source);
}
