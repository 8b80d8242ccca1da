#include "bindings/core/objects.h"

#include <lauxlib.h>
#include <string.h>

void push_private_table(lua_State *L, const void *key) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TTABLE) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void *push_owner(lua_State *L, size_t size, lua_CFunction close) {
  void *owner = memset(lua_newuserdatauv(L, size, 0), 0, size);
  lua_createtable(L, 0, 2);
  luaL_setfuncs(L, (luaL_Reg[]){{"__close", close}, {"__gc", close}, {NULL, NULL}}, 0);
  lua_setmetatable(L, -2);
  return owner;
}

static int close_text(lua_State *L) {
  text_free(lua_touserdata(L, 1));
  return 0;
}

Text *push_text(lua_State *L) { return push_owner(L, sizeof(Text), close_text); }
