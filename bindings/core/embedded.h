/* Calls from C into the part of gpush that is written in Lua. */
#pragma once

#include "kernels/support/embedded.h"

#include <lua.h>

extern const EmbeddedFile lua_sources[];

/* Pushes a function of one of the modules in bindings/lua. */
void embedded_push(lua_State *L, const char *module, const char *name);
