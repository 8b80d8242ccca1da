#include "bindings/data/transfer.h"

#include "bindings/calls/call.h"
#include "bindings/core/api.h"
#include "bindings/core/host_limits.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/item.h"
#include "bindings/handles/iterators.h"
#include "bindings/handles/watch.h"
#include "kernels/support/integers.h"

/* Pushes a new buffer with `count` items of an input, from `first` on. */
static Buffer *collect_range(lua_State *L, int index, int64_t first, int64_t count,
                             const Type *type, MemoryKind memory) {
  int top = lua_gettop(L);
  Call call;
  call_begin(&call, L, 0);
  const Iterator *in = call_slice(&call, call_input(&call, index), first, count);
  Buffer *buffer = buffer_push(L, type ? *type : in->type, count, memory);
  int result = lua_gettop(L);
  call_copy(&call, in, call_output(&call, result, in->type));
  lua_copy(L, result, top + 1);
  lua_settop(L, top + 1);
  return buffer;
}

void transfer_collect(lua_State *L, int index, const Type *type, MemoryKind memory) {
  int64_t length = handle_bounded_length(L, handle_check_input(L, index, "the input"), "the input");
  collect_range(L, index, 0, length, type, memory);
}

const char *transfer_download(lua_State *L, int index, int64_t first, int64_t count, Type *type) {
  Buffer *buffer = buffer_test(L, index);
  if (buffer) {
    *type = buffer->handle.type;
    watch_buffer(L, index, USE_READ);
    return buffer_download(L, buffer, first, count);
  }
  Buffer *copy = collect_range(L, index, first, count, NULL, MEMORY_DEVICE);
  const char *items = buffer_download(L, copy, 0, count);
  *type = copy->handle.type;
  buffer_release(L, copy);
  lua_remove(L, -2);
  return items;
}

void transfer_store(lua_State *L, int index, int64_t position, int value) {
  Buffer *buffer = buffer_test(L, index);
  if (buffer) {
    char item[TYPE_MAX_SIZE];
    item_check(L, value, "the value", buffer->handle.type, item);
    watch_item(L, index, position);
    handle_check_live(L, &buffer->handle);
    buffer_store(L, buffer, position, item);
    return;
  }
  Call call;
  call_begin(&call, L, 0);
  iterator_push_constant(L, value, "the value", call_type_to_store(L, value, index));
  const Iterator *in = call_prefix(&call, call_input(&call, -1), 1);
  call_copy(&call, in, call_slice(&call, call_output(&call, index, in->type), position, 1));
}

static int collect(lua_State *L) {
  expect_arguments(L, 1);
  transfer_collect(L, 1, NULL, MEMORY_DEVICE);
  return 1;
}

/* The host memory that one item of a list takes: in Lua 5.4, and as downloaded bytes. */
static int64_t size_in_list(Type type) {
  enum { VALUE = 16, TABLE = 56 };
  int wide_fields = type_argument_count(type, type.count) - type.count;
  return type_size(type) + VALUE + wide_fields * (TABLE + 2 * VALUE) +
         (type.tuple ? TABLE + VALUE * type.count : 0);
}

static int totable(lua_State *L) {
  expect_arguments(L, 1);
  int64_t length = handle_bounded_length(L, handle_check_input(L, 1, "the input"), "the input");
  if (length > INT_MAX) raise_error(L, "%I items are too many for a Lua list", (lua_Integer)length);
  Type type = call_item_type(L, 1);
  check_host_memory(L, length, size_in_list(type));
  const char *items = transfer_download(L, 1, 0, length, &type);
  int64_t size = type_size(type);
  lua_createtable(L, (int)length, 0);
  for (int64_t i = 0; i < length; i++) {
    item_push(L, type, items + i * size);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static const char *push_items(lua_State *L, int64_t first, int64_t count, Type *type) {
  const char *items = transfer_download(L, 1, first, count, type);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (int64_t i = 0; i < count; i++) {
    if (i > 0) luaL_addstring(&text, ", ");
    item_print(&text, *type, items + i * type_size(*type));
  }
  luaL_pushresult(&text);
  return lua_tostring(L, -1);
}

static const char *push_ends(lua_State *L, const Handle *handle, Type *type) {
  enum { SHOWN_WHOLE = 10, SHOWN_AT_ENDS = 3 };
  int64_t length = handle->length;
  if (length <= SHOWN_WHOLE) return push_items(L, 0, length, type);
  const char *head = push_items(L, 0, min_of(SHOWN_AT_ENDS, handle->max_length), type);
  if (length == UNBOUNDED) return lua_pushfstring(L, "%s, ...", head);
  const char *tail = push_items(L, length - SHOWN_AT_ENDS, SHOWN_AT_ENDS, type);
  return lua_pushfstring(L, "%s, ..., %s", head, tail);
}

int transfer_tostring(lua_State *L) {
  Handle *handle = handle_test(L, 1);
  if (handle && handle_is_freed(L, handle)) {
    lua_pushfstring(L, "%s buffer (freed)", type_name(handle->type).text);
    return 1;
  }
  handle = handle_check(L, 1, "the value");
  int64_t length = handle_length(L, handle);
  const char *extent =
      length == UNBOUNDED ? "unbounded" : lua_pushfstring(L, "%I", (lua_Integer)length);
  if (!handle->readable) {
    lua_pushfstring(L, "output[%s]", extent);
    return 1;
  }
  Type type = {0};
  const char *items = push_ends(L, handle, &type);
  lua_pushfstring(L, "%s[%s] {%s}", type_name(type).text, extent, items);
  return 1;
}

const luaL_Reg transfer_methods[] = {{"collect", collect}, {"totable", totable}, {NULL, NULL}};
