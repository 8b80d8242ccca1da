#include "bindings/core/version.h"

#include "bindings/core/newer_lua.h"
#include "bindings/gpush.h"

const char *gpush_version(void) { return GPUSH_VERSION; }

/* Tells the version by which functions exist, since lua_version's signature differs between
 * versions. Returns NULL for Lua 5.4. */
static const char *older_lua(void) {
  if (!lua_rawgetp) return "Lua 5.1 or LuaJIT";
  if (!lua_rotate) return "Lua 5.2";
  return lua_newuserdatauv ? NULL : "Lua 5.3";
}

static int compare_with_core(lua_State *L) {
  luaL_checkversion(L);
  return 0;
}

int version_check(lua_State *L) {
  if (older_lua()) {
    lua_pushfstring(L, "gpush needs Lua 5.4, and this program has %s", older_lua());
    return LUA_ERRRUN;
  }
  lua_pushcfunction(L, compare_with_core);
  int status = lua_pcall(L, 0, 0, 0);
  if (status == LUA_ERRRUN) {
    lua_pushfstring(L, "gpush needs Lua 5.4 with 64-bit integers and floats (%s)",
                    lua_tostring(L, -1));
    lua_remove(L, -2);
  }
  return status;
}
