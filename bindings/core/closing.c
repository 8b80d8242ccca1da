#include "bindings/core/closing.h"

#include "bindings/core/objects.h"

#include <lauxlib.h>
#include <stdbool.h>

static const char watched_key = 0;

static int finalize_watched(lua_State *L) {
  for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, 2)) luaL_callmeta(L, 2, "__gc");
  return 0;
}

void open_closing(lua_State *L) {
  push_private_table(L, &watched_key);
  lua_createtable(L, 0, 2);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_pushcfunction(L, finalize_watched);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}

/* Lua stops the collector during a finalizer. So if the collector is running, no finalizer is
 * making this object, and it needs no watching. */
void closing_watch(lua_State *L) {
  if (lua_gc(L, LUA_GCISRUNNING) == 1) return;
  push_private_table(L, &watched_key);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}
