#include "kernels/formats/layout.h"

#include <string.h>

Layout layout_of(Type type) {
  Layout layout = {.type = type, .size = type_size(type)};
  for (int i = 0; i < type.count; i++) layout.places[i].offset = type_offset(type, i);
  return layout;
}

/* Fields never overlap or change order. So if neither the file nor the buffer has padding, their
 * offsets agree. */
bool layout_is_plain(const Layout *layout) {
  int filled = 0;
  for (int i = 0; i < layout->type.count; i++) {
    if (layout->places[i].big_endian || layout->type.fields[i] == SCALAR_BOOL) return false;
    filled += scalar_size(layout->type.fields[i]);
  }
  return filled == layout->size && filled == type_size(layout->type);
}

static void unpack_field(const Layout *layout, int field, const char *from, char *to,
                         int64_t count) {
  Scalar scalar = layout->type.fields[field];
  int size = scalar_size(scalar), from_step = layout->size, to_step = type_size(layout->type);
  /* Sizes are powers of two, so flipping the low bits of a byte's position reverses the order. */
  int flip = layout->places[field].big_endian ? size - 1 : 0;
  from += layout->places[field].offset;
  to += type_offset(layout->type, field);
  for (int64_t i = 0; i < count; i++) {
    for (int byte = 0; byte < size; byte++)
      to[i * to_step + byte] = from[i * from_step + (byte ^ flip)];
    if (scalar == SCALAR_BOOL) to[i * to_step] = (char)(to[i * to_step] != 0);
  }
}

void layout_unpack(const Layout *layout, const char *from, char *to, int64_t count) {
  memset(to, 0, (size_t)(count * type_size(layout->type)));
  for (int i = 0; i < layout->type.count; i++) unpack_field(layout, i, from, to, count);
}
