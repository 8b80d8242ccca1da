/* Lua objects that only C sees. */
#pragma once

#include "kernels/support/text.h"

#include <lua.h>

/* Pushes the registry's table for `key`, which is made on first use. */
void push_private_table(lua_State *L, const void *key);

/* Pushes a zeroed userdata, to be made before the resource that it will own. `close` is both its
 * __gc and its __close, so it may be called twice. */
void *push_owner(lua_State *L, size_t size, lua_CFunction close);

/* Pushes such an owner of an empty Text. */
Text *push_text(lua_State *L);
