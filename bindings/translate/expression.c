/* Strings as functions: "x < 50" is short for function(x, y, z) return x < 50 end. */
#include "bindings/translate/expression.h"
#include "bindings/core/api.h"
#include "bindings/core/objects.h"

#include <lualib.h>
#include <string.h>

static const char environment_key = 0, expressions_key = 0;

/* An expression sees the globals, and `gpu` and `math` even in a host that has not set them. */
void open_expressions(lua_State *L) {
  push_private_table(L, &environment_key);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "gpu");
  luaL_requiref(L, LUA_MATHLIBNAME, luaopen_math, false);
  lua_setfield(L, -2, LUA_MATHLIBNAME);
  lua_createtable(L, 0, 1);
  lua_pushglobaltable(L);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);

  /* The cache of compiled expressions is weak, since a script can format any number of them. */
  push_private_table(L, &expressions_key);
  lua_createtable(L, 0, 1);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pop(L, 2);
}

static const char *hint_for(const char *text) {
  bool looks_like_c = strchr(text, '!') || strstr(text, "&&") || strstr(text, "||");
  return looks_like_c ? "; Lua writes ~=, and, or, not" : "";
}

/* The text becomes the body of a chunk, not of a function, so it cannot close the function early
 * and have what follows run. */
static void compile_expression(lua_State *L, int index, const char *what) {
  const char *text = check_string(L, index, what);
  const char *name = lua_pushfstring(L, "=\"%s\"", text);
  const char *source = lua_pushfstring(L, "local x, y, z = ...; return %s", text);
  if (luaL_loadbufferx(L, source, lua_rawlen(L, -1), name, "t") != LUA_OK)
    raise_error(L, "%s is no Lua expression: %s%s", what, lua_tostring(L, -1), hint_for(text));
  push_private_table(L, &environment_key);
  lua_setupvalue(L, -2, 1);
}

void check_function(lua_State *L, int index, const char *what) {
  if (lua_isfunction(L, index)) return;
  if (lua_type(L, index) != LUA_TSTRING)
    raise_expected(L, index, what, "a function, or an expression such as \"x < 50\"");
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int top = lua_gettop(L), expressions = top + 1;
  push_private_table(L, &expressions_key);
  lua_pushvalue(L, index);
  if (lua_rawget(L, expressions) == LUA_TNIL) {
    compile_expression(L, index, what);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -2);
    lua_rawset(L, expressions);
  }
  lua_replace(L, index);
  lua_settop(L, top);
}
