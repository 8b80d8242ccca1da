/* Lua does not finalize an object that a finalizer makes while the Lua state is closing. This
 * module finalizes such objects instead, so that they leak no device memory. */
#pragma once

#include <lua.h>

/* Call this after instance_create. Lua finalizes newer objects first, so the watched objects are
 * then finalized while the device is still open. */
void open_closing(lua_State *L);

/* Watches the new userdata at the top of the stack. Its __gc may then be called twice. */
void closing_watch(lua_State *L);
