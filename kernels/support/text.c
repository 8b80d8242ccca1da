#include "kernels/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(Text *text, size_t extra) {
  if (text->failed) return false;
  if (text->length + extra < text->capacity) return true;
  size_t capacity = 2 * (text->length + extra) + 64;
  char *data = realloc(text->data, capacity);
  text->failed = !data;
  if (!data) return false;
  text->data = data;
  text->capacity = capacity;
  return true;
}

void text_append(Text *text, const void *bytes, size_t length) {
  if (!reserve(text, length)) return;
  memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_add_item(Text *list, const char *string) {
  text_append(list, string, strlen(string) + 1);
}

bool text_list_has(const Text *list, const char *string) {
  FOR_EACH_STRING(item, list) {
    if (strcmp(item, string) == 0) return true;
  }
  return false;
}

void text_format(Text *text, const char *format, ...) {
  char *piece = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&piece, format, arguments);
  va_end(arguments);
  if (length < 0) {
    text->failed = true;
    return;
  }
  text_append(text, piece, (size_t)length);
  free(piece);
}

void text_join(Text *text, const Text *other) {
  text_append(text, text_string(other), other->length);
  text->failed |= other->failed;
}

const char *text_string(const Text *text) { return text->data ? text->data : ""; }

Error *text_status(const Text *text) { return text->failed ? error_no_host_memory() : NULL; }

void text_free(Text *text) {
  free(text->data);
  *text = (Text){0};
}

Error *text_pack(const Text *parts, int count, Text *packed) {
  for (int i = 0; i < count; i++) text_join(packed, &parts[i]);
  for (int i = 0; i < count; i++) text_append(packed, &parts[i].length, sizeof(size_t));
  return text_status(packed);
}

Error *text_unpack(const Text *packed, Text *parts, int count) {
  const char *part = text_string(packed);
  const char *lengths = part + packed->length - (size_t)count * sizeof(size_t);
  for (int i = 0; i < count; i++) {
    size_t length = 0;
    memcpy(&length, lengths + (size_t)i * sizeof length, sizeof length);
    text_append(&parts[i], part, length);
    TRY(text_status(&parts[i]));
    part += length;
  }
  return NULL;
}
