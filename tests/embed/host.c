#include "tests/embed/host.h"

#include <lualib.h>
#include <stdlib.h>

lua_State *host_open(void) {
  lua_State *L = luaL_newstate();
  if (!L) abort();
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, false);
  lua_setglobal(L, "gpu");
  return L;
}

bool host_run(lua_State *L, const char *code) {
  if (luaL_dostring(L, code) == LUA_OK) return true;
  fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_pop(L, 1);
  return false;
}
