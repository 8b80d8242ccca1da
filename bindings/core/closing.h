/* Lua does not finalize what a finalizer makes while the state is closing. This does. */
#pragma once

#include <lua.h>

/* Follows instance_create, so that its work is done while the device is still open. */
void open_closing(lua_State *L);

/* For the new userdata at the top of the stack, whose __gc must bear being called twice. */
void closing_watch(lua_State *L);
