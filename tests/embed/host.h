/* What the tests of C hosts share. Nothing here asserts, so any thread may call it. */
#pragma once

#include <gpush.h>
#include <lauxlib.h>
#include <stdbool.h>

/* With Lua's libraries, and gpush in the global `gpu`. */
lua_State *host_open(void);

/* Leaves the chunk's results on the stack, or prints its error. */
bool host_run(lua_State *L, const char *code);
