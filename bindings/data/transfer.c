#include "bindings/data/transfer.h"

#include "bindings/calls/call.h"
#include "bindings/core/api.h"
#include "bindings/core/host_limits.h"
#include "bindings/data/generators.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "kernels/algorithms/algorithms.h"
#include "kernels/support/integers.h"

/* Leaves only the new buffer above what was on the stack. */
static Handle *collect_range(lua_State *L, int index, int64_t first, int64_t count,
                             const Type *type, MemoryKind memory) {
  int top = lua_gettop(L);
  Call call;
  call_begin(&call, L, 0);
  const Iterator *in = call_slice(&call, call_input(&call, index), first, count);
  Handle *buffer = buffer_push(L, type ? *type : in->type, count, memory);
  int result = lua_gettop(L);
  const Iterator *out = call_output(&call, result, in->type);
  raise_on_error(L, algorithm_copy(call_job(&call), COPY_ITEMS, in, out, count));
  lua_copy(L, result, top + 1);
  lua_settop(L, top + 1);
  return buffer;
}

Handle *reading_collect(lua_State *L, int index, const Type *type, MemoryKind memory) {
  int64_t length = handle_bounded_length(L, handle_check_input(L, index, "the input"), "the input");
  return collect_range(L, index, 0, length, type, memory);
}

static void copy_pinned(lua_State *L, void *to, const void *from, int64_t bytes) {
  raise_on_error(L, device_copy_pinned(instance_engine(L)->device, to, from, bytes));
  instance_raise_fault(L);
}

static const char *download_buffer(lua_State *L, Handle *buffer, int64_t first, int64_t count) {
  int64_t size = type_size(buffer->type);
  char *items = push_host_memory(L, count, size);
  handle_check_live(L, buffer);
  Word from = {.bits = buffer->words[0].bits + (uint64_t)(first * size)};
  (buffer->memory == MEMORY_PINNED ? copy_pinned : instance_download)(L, items, from.pointer,
                                                                      count * size);
  return items;
}

const char *reading_download(lua_State *L, int index, int64_t first, int64_t count, Type *type) {
  Handle *handle = lua_touserdata(L, index);
  if (handle->kind == ITERATOR_BUFFER) {
    *type = handle->type;
    return download_buffer(L, handle, first, count);
  }
  Handle *copy = collect_range(L, index, first, count, NULL, MEMORY_DEVICE);
  const char *items = download_buffer(L, copy, 0, count);
  *type = copy->type;
  handle_release(L, copy);
  lua_remove(L, -2);
  return items;
}

void reading_store(lua_State *L, int index, int64_t position, int value) {
  const Handle *handle = lua_touserdata(L, index);
  if (handle->kind == ITERATOR_BUFFER) {
    char item[TYPE_MAX_SIZE];
    int size = type_size(handle->type);
    item_check(L, value, "the value", handle->type, item);
    char *to = (char *)handle->words[0].pointer + position * size;
    if (handle->memory == MEMORY_PINNED)
      copy_pinned(L, to, item, size);
    else
      raise_on_error(L, device_upload(instance_engine(L)->device, to, item, size));
    return;
  }
  Call call;
  call_begin(&call, L, 0);
  const Iterator *in = generator_constant_for(&call, value, index);
  const Iterator *out = call_slice(&call, call_output(&call, index, in->type), position, 1);
  raise_on_error(L, algorithm_copy(call_job(&call), COPY_FILL, in, out, 1));
}

static int collect(lua_State *L) {
  expect_arguments(L, 1);
  reading_collect(L, 1, NULL, MEMORY_DEVICE);
  return 1;
}

/* What Lua 5.4 takes for an item of a list, and gpush for its bytes on the way there. */
static int64_t size_in_list(Type type) {
  enum { VALUE = 16, TABLE = 56 };
  return type_size(type) + VALUE + (type.tuple ? TABLE + VALUE * type.count : 0);
}

static int totable(lua_State *L) {
  expect_arguments(L, 1);
  int64_t length = handle_bounded_length(L, handle_check_input(L, 1, "the input"), "the input");
  if (length > INT_MAX) raise_error(L, "%I items are too many for a Lua list", (lua_Integer)length);
  Type type = call_item_type(L, 1);
  check_host_memory(L, length, size_in_list(type));
  const char *items = reading_download(L, 1, 0, length, &type);
  int64_t size = type_size(type);
  lua_createtable(L, (int)length, 0);
  for (int64_t i = 0; i < length; i++) {
    item_push(L, type, items + i * size);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static const char *push_items(lua_State *L, int64_t first, int64_t count, Type *type) {
  const char *items = reading_download(L, 1, first, count, type);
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

int reading_tostring(lua_State *L) {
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

const luaL_Reg reading_methods[] = {{"collect", collect}, {"totable", totable}, {NULL, NULL}};
