/* Whether gpush can run in the Lua that has loaded it. */
#pragma once

#include <lua.h>

/* Returns LUA_OK, or pushes the reason and returns an error status. Unlike the rest of gpush, this
 * is safe to call in every Lua from 5.1 on. */
int version_check(lua_State *L);
