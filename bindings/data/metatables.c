/* The syntax of buffers and iterators: x[i], x[i] = v, #x, x.type, x:method() and x + y. */
#include "bindings/calls/call.h"
#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "bindings/core/suggestion.h"
#include "bindings/data/buffers.h"
#include "bindings/data/operators.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/item.h"

#include <string.h>

#define METHODS lua_upvalueindex(2)

static int64_t check_position(lua_State *L, Handle *handle) {
  int64_t position = check_whole(L, 2, "a position"), length = handle_length(L, handle);
  if (position >= 0 && position < length) {
    if (length == UNBOUNDED) handle_check_max_length(L, handle, position, 1);
    return position;
  }
  if (length == UNBOUNDED) raise_error(L, "position %I is out of range", (lua_Integer)position);
  raise_error(L, "position %I is out of range for %I items (positions count from 0)",
              (lua_Integer)position, (lua_Integer)length);
}

static int push_item(lua_State *L) {
  int64_t position = check_position(L, handle_check_input(L, 1, "what is indexed"));
  Type type = {0};
  const char *item = transfer_download(L, 1, position, 1, &type);
  item_push(L, type, item);
  return 1;
}

static _Noreturn void raise_unknown_field(lua_State *L, const char *name) {
  enum { MAX_NAMES = 96 };
  const char *known[MAX_NAMES + 1] = {"type", "bytes", "ptr"};
  int count = 3;
  for (lua_pushnil(L); count < MAX_NAMES && lua_next(L, METHODS); lua_pop(L, 1))
    known[count++] = lua_tostring(L, -2);
  raise_error(L, "unknown field '%s'%s", name, push_suggestion(L, "function", name, known));
}

static int push_property(lua_State *L, const char *name) {
  Handle *handle = handle_check(L, 1, "what is indexed");
  bool is_buffer = handle->kind == ITERATOR_BUFFER;
  bool is_type = strcmp(name, "type") == 0, is_bytes = strcmp(name, "bytes") == 0;
  if (!is_type && !is_bytes && strcmp(name, "ptr") != 0) raise_unknown_field(L, name);
  if (is_type ? !handle->readable : !is_buffer)
    lua_pushnil(L);
  else if (is_type)
    lua_pushstring(L, type_name(is_buffer ? handle->type : call_item_type(L, 1)).text);
  else if (is_bytes)
    lua_pushinteger(L, handle_length(L, handle) * type_size(handle->type));
  else
    lua_pushinteger(L, handle->words[0].integer);
  return 1;
}

static int get(lua_State *L) {
  lua_settop(L, 2);
  if (lua_type(L, 2) != LUA_TSTRING) return push_item(L);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, METHODS) != LUA_TNIL) return 1;
  return push_property(L, check_string(L, 2, "a field's name"));
}

static int set(lua_State *L) {
  lua_settop(L, 3);
  transfer_store(L, 1, check_position(L, handle_check_output(L, 1, "what is assigned to")), 3);
  return 0;
}

static int length(lua_State *L) {
  lua_pushinteger(L, handle_bounded_length(L, handle_check(L, 1, "the value"), "the iterator"));
  return 1;
}

static int finalize(lua_State *L) {
  Buffer *buffer = buffer_test(L, 1);
  if (buffer) buffer_release(L, buffer);
  return 0;
}

static void make_metatable(lua_State *L, const char *name, int methods) {
  static const struct {
    const char *event, *name;
    lua_CFunction function;
  } events[] = {
      {"__index", "indexing", get},     {"__newindex", "assignment", set},
      {"__len", "length", length},      {"__tostring", "printing", transfer_tostring},
      {"__gc", "collection", finalize},
  };
  luaL_newmetatable(L, name);
  for (int i = 0; i < COUNT_OF(events); i++) {
    lua_pushstring(L, events[i].name);
    lua_pushvalue(L, methods);
    lua_pushcclosure(L, events[i].function, 2);
    lua_setfield(L, -2, events[i].event);
  }
  add_operators(L);
}

void open_handles(lua_State *L) {
  int methods = lua_gettop(L);
  open_closing(L);
  make_metatable(L, ITERATOR_NAME, methods);
  make_metatable(L, BUFFER_NAME, methods);
  register_functions(L, (const luaL_Reg[]){{"__close", buffer_free}, {NULL, NULL}});
  lua_settop(L, methods - 1);
}
