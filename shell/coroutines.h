/* Lets Ctrl-C reach a coroutine. A hook belongs to one thread, and Lua cannot tell which runs. */
#pragma once

#include <lua.h>

/* Wraps the functions of the coroutine library that switch threads. */
void coroutines_watch(lua_State *L);
