#include "bindings/handles/handle.h"

#include "kernels/support/integers.h"

#include <string.h>

/* A handle's user values are its parts, and then these slots. A buffer uses the first slot to keep
 * its base or its loan alive. */
enum { FUNCTION_SLOT = 1, COUNT_SLOT, EXTRA_SLOTS = COUNT_SLOT };

static Handle *push_node(lua_State *L, size_t size, IteratorKind kind, int64_t length,
                         int part_count) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  Handle *handle = memset(lua_newuserdatauv(L, size, part_count + EXTRA_SLOTS), 0, size);
  *handle = (Handle){kind,
                     .node_count = 1,
                     .readable = true,
                     .writable = true,
                     .length = length,
                     .max_length = UNBOUNDED};
  luaL_setmetatable(L, kind == ITERATOR_BUFFER ? BUFFER_NAME : ITERATOR_NAME);
  return handle;
}

static void adopt_part(lua_State *L, Handle *handle, int index) {
  const Handle *part = lua_touserdata(L, index);
  handle->node_count += part->node_count;
  if (part->length == UNBOUNDED) handle->max_length = min_of(handle->max_length, part->max_length);
  handle->readable &= part->readable;
  handle->writable &= part->writable;
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, ++handle->part_count);
}

Handle *handle_push(lua_State *L, IteratorKind kind, int64_t length, int first_part,
                    int part_count) {
  first_part = lua_absindex(L, first_part);
  Handle *handle = push_node(L, sizeof *handle, kind, length, part_count);
  for (int i = 0; i < part_count; i++) adopt_part(L, handle, first_part + i);
  if (handle->node_count > HANDLE_MAX_NODES)
    raise_error(L, "an iterator can be made of at most %d others; collect() a part of it first",
                HANDLE_MAX_NODES);
  return handle;
}

void *handle_push_buffer(lua_State *L, size_t size, Type type, int64_t length) {
  Handle *handle = push_node(L, size, ITERATOR_BUFFER, length, 0);
  handle->type = type;
  return handle;
}

void handle_set_function(lua_State *L, int index) {
  const Handle *handle = lua_touserdata(L, -1);
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, handle->part_count + FUNCTION_SLOT);
}

void handle_set_count(lua_State *L, int index, bool is_rest) {
  Handle *handle = lua_touserdata(L, -1);
  handle->pending = lua_touserdata(L, index);
  handle->is_rest = is_rest;
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, handle->part_count + COUNT_SLOT);
}

Handle *handle_test(lua_State *L, int index) {
  Handle *handle = luaL_testudata(L, index, BUFFER_NAME);
  return handle ? handle : luaL_testudata(L, index, ITERATOR_NAME);
}

int64_t handle_length(lua_State *L, Handle *handle) {
  if (!handle->pending) return handle->length;
  int64_t count = pending_count_value(L, handle->pending);
  handle->length = handle->is_rest ? handle->length - count : count;
  handle->pending = NULL;
  return handle->length;
}

int64_t handle_bounded_length(lua_State *L, Handle *handle, const char *what) {
  if (handle_length(L, handle) == UNBOUNDED)
    raise_error(L, "%s is unbounded, and a length is needed here; use :take(n)", what);
  return handle->length;
}

int64_t handle_max_length(lua_State *L, Handle *handle) {
  return handle_length(L, handle) == UNBOUNDED ? handle->max_length : handle->length;
}

void handle_check_max_length(lua_State *L, const Handle *handle, int64_t first, int64_t count) {
  if (count > handle->max_length - first)
    raise_error(L,
                "from position %I on, this unbounded input would be read beyond 2^63, or would "
                "count beyond 64 bits",
                (lua_Integer)handle->max_length);
}
