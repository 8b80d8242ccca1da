#include "bindings/core/arguments.h"

#include "bindings/core/suggestion.h"
#include "kernels/expr/number_text.h"
#include "kernels/support/text.h"

#include <stdlib.h>
#include <string.h>

void register_functions(lua_State *L, const luaL_Reg *functions) {
  for (; functions->name; functions++) {
    lua_pushstring(L, functions->name);
    lua_pushcclosure(L, functions->func, 1);
    lua_setfield(L, -2, functions->name);
  }
}

void push_module(lua_State *L, const luaL_Reg *functions, const char *name) {
  lua_newtable(L);
  lua_pushstring(L, name);
  luaL_setfuncs(L, functions, 1);
}

const char *function_name(lua_State *L) {
  const char *name = lua_tostring(L, lua_upvalueindex(1));
  return name ? name : "gpush";
}

bool is_users_code(const lua_Debug *frame) { return !text_starts_with(frame->source, "=[gpush]"); }

bool find_caller(lua_State *L, lua_Debug *frame) {
  for (int level = 1; lua_getstack(L, level, frame); level++) {
    lua_getinfo(L, "Sl", frame);
    if (frame->currentline > 0 && is_users_code(frame)) return true;
  }
  return false;
}

const char *push_with_caller(lua_State *L, const char *text) {
  lua_Debug frame;
  if (!find_caller(L, &frame)) return lua_pushstring(L, text);
  return lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline, text);
}

void raise_error(lua_State *L, const char *format, ...) {
  luaL_checkstack(L, 4, NULL);
  push_with_caller(L, function_name(L));
  lua_pushliteral(L, ": ");
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 3);
  lua_error(L);
  abort();
}

static const char device_faults_key[] = "gpush.device_faults";

lua_Integer device_faults_raised(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, device_faults_key);
  lua_Integer count = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return count;
}

/* "unsupported:" starts the message, before any file and line, so that sweeps and scripts can test
 * for it. */
void raise_on_error(lua_State *L, Error *error) {
  if (!error) return;
  bool unsupported = error->kind == ERROR_UNSUPPORTED;
  bool is_device_fault = error->kind == ERROR_DEVICE_FAULT;
  const char *message = lua_pushstring(L, error->message);
  error_free(error);
  if (is_device_fault) {
    lua_pushinteger(L, device_faults_raised(L) + 1);
    lua_setfield(L, LUA_REGISTRYINDEX, device_faults_key);
  }
  if (!unsupported) raise_error(L, "%s", message);
  lua_pushfstring(L, "unsupported: %s: %s", function_name(L), message);
  lua_error(L);
}

const char *push_description(lua_State *L, int index) {
  enum { LONGEST_QUOTE = 40 };
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: return lua_pushliteral(L, "nil");
  case LUA_TBOOLEAN: return lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false");
  case LUA_TNUMBER:
    if (lua_isinteger(L, index)) return lua_pushfstring(L, "%I", lua_tointeger(L, index));
    return lua_pushstring(L, number_text(lua_tonumber(L, index), LUA_DIGITS).text);
  case LUA_TSTRING:
    if (lua_rawlen(L, index) > LONGEST_QUOTE) return lua_pushliteral(L, "a long string");
    return lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
  case LUA_TUSERDATA:
    if (luaL_getmetafield(L, index, "__name") != LUA_TSTRING)
      return lua_pushliteral(L, "a userdata");
    return lua_pushfstring(L, "a %s", lua_tostring(L, -1));
  default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

void raise_expected(lua_State *L, int index, const char *what, const char *expected) {
  luaL_checkstack(L, 4, NULL);
  raise_error(L, "%s must be %s, got %s", what, expected, push_description(L, index));
}

bool to_whole(lua_State *L, int index, int64_t *value) {
  int is_whole = 0;
  if (lua_type(L, index) == LUA_TNUMBER) *value = lua_tointegerx(L, index, &is_whole);
  return is_whole;
}

int64_t check_whole(lua_State *L, int index, const char *what) {
  int64_t value = 0;
  if (!to_whole(L, index, &value)) raise_expected(L, index, what, "a whole number");
  return value;
}

/* The largest integer is refused, since it stands for "unbounded". */
int64_t check_count(lua_State *L, int index, const char *what) {
  int64_t value = 0;
  if (!to_whole(L, index, &value) || value < 0 || value == INT64_MAX)
    raise_expected(L, index, what, "a whole number from 0 to 2^63 - 2");
  return value;
}

double check_number(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) raise_expected(L, index, what, "a number");
  return lua_tonumber(L, index);
}

const char *check_string(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING) raise_expected(L, index, what, "a string");
  const char *text = lua_tostring(L, index);
  if (strlen(text) != lua_rawlen(L, index)) raise_error(L, "%s must hold no zero byte", what);
  return text;
}

/* The advice is for the name without its namespace, as in np.float32 or cuda::std::int32_t. */
static _Noreturn void raise_unknown_type(lua_State *L, const char *name) {
  const char *known[TYPE_SPELLINGS_SIZE], *last = name + strlen(name);
  type_list_spellings(known);
  while (last > name && !strchr(".:", last[-1])) last--;
  raise_error(L, "unknown type '%s'%s", name, push_suggestion(L, "type", last, known));
}

Type check_type(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING) raise_expected(L, index, what, "a type such as \"i32\"");
  Type type = {0};
  TypeName unknown = {""};
  Error *error = type_parse(check_string(L, index, what), &type, &unknown);
  if (*unknown.text) {
    error_free(error);
    raise_unknown_type(L, unknown.text);
  }
  raise_on_error(L, error);
  return type;
}

int check_choice(lua_State *L, int index, const char *what, const char *const *choices) {
  const char *name = check_string(L, index, what);
  for (int i = 0; choices[i]; i++)
    if (strcmp(name, choices[i]) == 0) return i;
  raise_error(L, "unknown %s '%s'%s", what, name, push_suggestion(L, what, name, choices));
}

FILE *check_open_file(lua_State *L, int index) {
  const luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, index, "closed");
  return stream->f;
}

const char **push_string_array(lua_State *L, int index) {
  lua_Integer count = (lua_Integer)lua_rawlen(L, index);
  const char **strings = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *strings, 0);
  for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
    luaL_argcheck(L, lua_rawgeti(L, index, i + 1) == LUA_TSTRING, index, "not a list of strings");
    strings[i] = lua_tostring(L, -1);
  }
  strings[count] = NULL;
  return strings;
}

void expect_arguments(lua_State *L, int count) {
  for (int i = count + 1; i <= lua_gettop(L); i++)
    if (!lua_isnil(L, i))
      raise_error(L, "takes at most %d argument%s, got %s as argument %d", count,
                  count == 1 ? "" : "s", push_description(L, i), i);
  lua_settop(L, count);
}

void expect_options(lua_State *L, int required, int count, const char *const *known) {
  int options = count + 1, last = lua_gettop(L);
  expect_arguments(L, options);
  if (last > required && last < options && lua_istable(L, last)) lua_rotate(L, last, -1);
  if (lua_isnil(L, options)) return;
  if (!lua_istable(L, options)) raise_expected(L, options, "the options", "a table");
  for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_error(L, "options need names, as in {%s = ...}; got %s with none", known[0],
                  push_description(L, -1));
    check_choice(L, -2, "option", known);
  }
}

int push_option(lua_State *L, int options, const char *name) {
  if (lua_isnil(L, options)) return 0;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_getfield(L, options, name) != LUA_TNIL) return lua_gettop(L);
  lua_pop(L, 1);
  return 0;
}

bool boolean_option(lua_State *L, int options, const char *name, bool otherwise) {
  int index = push_option(L, options, name);
  if (!index) return otherwise;
  if (!lua_isboolean(L, index)) raise_expected(L, index, name, "true or false");
  bool value = lua_toboolean(L, index);
  lua_pop(L, 1);
  return value;
}
