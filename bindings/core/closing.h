/* Lua does not finalize an object that a finalizer makes while the Lua state is closing. This does
 * it instead, so that such objects leak no device memory. */
#pragma once

#include <lua.h>

/* Call this after instance_create. Lua then runs its finalizer while the device is still open. */
void open_closing(lua_State *L);

/* Watches the new userdata at the top of the stack. Its __gc may then be called twice. */
void closing_watch(lua_State *L);
