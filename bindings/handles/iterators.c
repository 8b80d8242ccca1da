#include "bindings/handles/iterators.h"

#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "kernels/support/integers.h"

#include <string.h>

/* A slice of a slice becomes one slice, so that taking ever smaller parts never nests. */
Handle *iterator_push_slice(lua_State *L, int index, int64_t first, int64_t length) {
  const Handle *source = lua_touserdata(L, index);
  if (source->kind == ITERATOR_BUFFER)
    return &buffer_push_view(L, index, first * type_size(source->type), source->type, length)
                ->handle;
  bool is_bounded = length != UNBOUNDED;
  if (source->length == UNBOUNDED)
    handle_check_max_length(L, source, first, is_bounded ? length : 1);
  if (source->kind == ITERATOR_SLICE) {
    first += source->words[0].integer;
    lua_getiuservalue(L, index, 1);
  } else {
    lua_pushvalue(L, index);
  }
  Handle *slice = handle_push(L, ITERATOR_SLICE, length, -1, 1);
  slice->words[0].integer = first;
  if (!is_bounded) slice->max_length -= first;
  lua_remove(L, -2);
  return slice;
}

Handle *iterator_push_strided(lua_State *L, int index, int64_t first, int64_t step,
                              int64_t length) {
  Handle *handle = handle_push(L, ITERATOR_STRIDED, length, index, 1);
  handle->words[0].integer = first;
  handle->words[1].integer = step;
  if (length == UNBOUNDED) handle->max_length = divide_up(handle->max_length, step);
  return handle;
}

Handle *iterator_push_generator(lua_State *L, IteratorKind kind, Type type, int64_t length) {
  Handle *handle = handle_push(L, kind, length, 1, 0);
  handle->type = type;
  handle->writable = false;
  return handle;
}

void iterator_zip_fields(lua_State *L, Type type, int64_t length) {
  if (!type.tuple) return;
  int first = lua_gettop(L) - type.count + 1;
  handle_push(L, ITERATOR_ZIP, length, first, type.count);
  lua_replace(L, first);
  lua_settop(L, first);
}

void iterator_push_constant(lua_State *L, int value, const char *what, Type type) {
  char item[TYPE_MAX_SIZE];
  item_check(L, value, what, type, item);
  for (int i = 0; i < type.count; i++) {
    Handle *field =
        iterator_push_generator(L, ITERATOR_CONSTANT, type_of(type.fields[i]), UNBOUNDED);
    memcpy(field->words, item + type_offset(type, i), (size_t)scalar_size(type.fields[i]));
  }
  iterator_zip_fields(L, type, UNBOUNDED);
}
