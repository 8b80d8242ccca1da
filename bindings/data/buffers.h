/* gpu.buffer, gpu.wrap, view and free. */
#pragma once

#include <lua.h>

/* gpu.wrap, which gpush_push_buffer also uses. */
int buffer_wrap(lua_State *L);

/* buffer:free(), which is also a buffer's __close. */
int buffer_free(lua_State *L);
