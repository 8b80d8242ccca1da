/* Whether gpush can run in the Lua that has loaded it. */
#pragma once

#include <lua.h>

/* Returns LUA_OK, or pushes the reason. Safe in every Lua from 5.1 on, as nothing else here is. */
int version_check(lua_State *L);
