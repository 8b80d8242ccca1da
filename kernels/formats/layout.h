/* The offsets and byte orders of an item's fields, which may differ between a file and memory. */
#pragma once

#include "kernels/expr/type.h"

typedef struct FieldPlace {
  int offset;
  bool big_endian;
} FieldPlace;

typedef struct Layout {
  Type type;
  int size;
  FieldPlace places[TYPE_MAX_FIELDS];
} Layout;

/* The layout in a buffer: a little-endian C struct. */
Layout layout_of(Type type);

/* Whether layout_unpack would change no byte. */
bool layout_is_plain(const Layout *layout);

/* Converts `count` items from `layout` to a buffer's layout. Padding becomes zeros, and a bool
 * becomes 0 or 1. */
void layout_unpack(const Layout *layout, const char *from, char *to, int64_t count);
