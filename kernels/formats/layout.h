/* Where the fields of an item lie in its bytes, which in a file need not be as in memory. */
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

/* As in a buffer: a little-endian C struct. */
Layout layout_of(Type type);

/* Whether layout_unpack would change no byte. */
bool layout_is_plain(const Layout *layout);

/* Rewrites `count` items in layout_of's form, with zeros for padding and 0 or 1 for a bool. */
void layout_unpack(const Layout *layout, const char *from, char *to, int64_t count);
