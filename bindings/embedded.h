/* Calls from C into the part of gpush that is written in Lua. */
#pragma once

#include <lua.h>

/* Pushes a function of one of the modules in bindings/lua. */
void embedded_push(lua_State *L, const char *module, const char *name);
