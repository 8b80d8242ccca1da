/* The embedded Lua's module "processes", with which one gpush starts and watches others. Only the
 * shell has it, since a library must not fork or change its host's environment. */
#pragma once

#include <lua.h>

/* Lets the embedded Lua import the module. */
void processes_open(lua_State *L);
