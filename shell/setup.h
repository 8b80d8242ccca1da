/* The options that act on the library before any script runs. A function that returns false has
 * reported why. */
#pragma once

#include "shell/options.h"

#include <lua.h>

/* Hands the settings to gpu.configure, and makes them win over a script's. */
bool setup_configure(lua_State *L, const Options *options);

bool setup_list_devices(lua_State *L);
bool setup_clear_cache(lua_State *L);
