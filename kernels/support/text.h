/* A growing string, which may hold any bytes. Initialize it to {0}. A failed allocation is
 * remembered, so a caller can append many times and check once, with text_status. */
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

/* Appends `other`. If an allocation failed in `other`, `text` counts as failed too. */
void text_join(Text *text, const Text *other);

/* The contents: never NULL, and always followed by a zero byte. */
const char *text_string(const Text *text);

Error *text_status(const Text *text);
void text_free(Text *text);

/* Appends `count` texts to `packed`, and then their lengths. */
Error *text_pack(const Text *parts, int count, Text *packed);

/* Appends each part of what text_pack has made to one of `parts`. */
Error *text_unpack(const Text *packed, Text *parts, int count);

/* A Text can hold a list of strings, each followed by a zero byte. text_add_item appends a string
 * to such a list, and FOR_EACH_STRING loops over it. */
void text_add_item(Text *list, const char *string);
bool text_list_has(const Text *list, const char *string);
#define FOR_EACH_STRING(string, list)                                                              \
  for (const char *(string) = text_string(list); (string) < text_string(list) + (list)->length;    \
       (string) += strlen(string) + 1)

static inline bool text_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}
