/* Lets Ctrl-C reach a coroutine. Ctrl-C works through a debug hook, which belongs to one Lua
 * thread, and Lua has no call that says which thread is running. So the shell tracks that. */
#pragma once

#include <lua.h>

/* Wraps the functions of the coroutine library that switch threads. */
void coroutines_watch(lua_State *L);
