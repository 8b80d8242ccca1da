/* A C module for Lua that uses gpush.h, as a user's binding of some CUDA library would. */
#include <gpush.h>

__attribute__((visibility("default"))) int luaopen_plugin(lua_State *L);

static int describe(lua_State *L) {
  const char *type = NULL;
  int64_t length = 0;
  if (gpush_get_buffer(L, 1, NULL, &type, &length) != LUA_OK) return lua_error(L);
  lua_pushstring(L, type);
  lua_pushinteger(L, length);
  return 2;
}

int luaopen_plugin(lua_State *L) {
  lua_pushcfunction(L, describe);
  return 1;
}
