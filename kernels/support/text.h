/* A growing string, which may hold any bytes. Start one as {0}. A failed allocation is remembered,
 * so a writer appends freely and checks once, with text_status. */
#pragma once

#include "kernels/support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct Text {
  char *data;
  size_t length, capacity;
  bool failed;
} Text;

void text_append(Text *text, const void *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* Appends `other`, and takes over its failure if it has one. */
void text_join(Text *text, const Text *other);

/* Never NULL, and always terminated. */
const char *text_string(const Text *text);

Error *text_status(const Text *text);
void text_free(Text *text);

/* A Text can be a list of strings, each with its terminator. These add to one, and walk it. */
void text_add_item(Text *list, const char *string);
#define FOR_EACH_STRING(string, list)                                                              \
  for (const char *(string) = text_string(list); (string) < text_string(list) + (list)->length;    \
       (string) += strlen(string) + 1)

static inline bool text_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}
