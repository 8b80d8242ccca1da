/* Calls from C into the part of gpush that is written in Lua. */
#pragma once

#include "kernels/support/embedded.h"

#include <lauxlib.h>

extern const EmbeddedFile lua_sources[];

/* Prepares for the embedded Lua, which may also import the C modules of this static list. */
void embedded_open(lua_State *L, const luaL_Reg *c_modules);

/* Pushes a function of one of the modules in bindings/lua. */
void embedded_push(lua_State *L, const char *module, const char *name);

/* Pops a module, which the embedded Lua can then import by `name`. */
void embedded_add(lua_State *L, const char *name);
