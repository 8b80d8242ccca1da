#include "shell/script.h"

#include "shell/call.h"

#include <lauxlib.h>
#include <string.h>

static bool run_string(lua_State *L, const char *code) {
  int status = luaL_loadbuffer(L, code, strlen(code), "=(command line)");
  return call_report(L, status) && call_chunk(L, 0, 0);
}

/* `request` is "module" or "global=module". */
static bool require_into_global(lua_State *L, const char *request) {
  size_t length = strcspn(request, "=");
  const char *global = lua_pushlstring(L, request, length);
  lua_getglobal(L, "require");
  lua_pushstring(L, request[length] ? request + length + 1 : request);
  if (!call_chunk(L, 1, 1)) return false;
  lua_setglobal(L, global);
  lua_pop(L, 1);
  return true;
}

bool script_run_chunks(lua_State *L, int invocation) {
  lua_getfield(L, invocation, "chunks");
  int chunks = lua_gettop(L);
  bool ran = true;
  for (int i = 1; ran && lua_rawgeti(L, chunks, i) == LUA_TTABLE; i++) {
    if (lua_getfield(L, chunks + 1, "execute") == LUA_TSTRING)
      ran = run_string(L, lua_tostring(L, -1));
    else if (lua_getfield(L, chunks + 1, "require") == LUA_TSTRING)
      ran = require_into_global(L, lua_tostring(L, -1));
    lua_settop(L, chunks);
  }
  lua_settop(L, chunks - 1);
  return ran;
}

bool script_run(lua_State *L, int invocation) {
  lua_getfield(L, invocation, "script");
  const char *path = lua_tostring(L, -1);
  lua_getfield(L, invocation, "arguments");
  int arguments = lua_gettop(L), count = (int)lua_rawlen(L, arguments);
  if (!call_report(L, luaL_loadfile(L, strcmp(path, "-") == 0 ? NULL : path))) return false;
  luaL_checkstack(L, count + 1, "too many arguments");
  for (int i = 1; i <= count; i++) lua_rawgeti(L, arguments, i);
  bool ran = call_chunk(L, count, 0);
  lua_pop(L, 2);
  return ran;
}
