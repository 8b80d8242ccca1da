/* Making buffers and views. */
#pragma once

#include "bindings/handles/handle.h"

/* Its items are left as they are found. */
Handle *buffer_push(lua_State *L, Type type, int64_t length, MemoryKind memory);

/* A view of the buffer at `index` that starts `offset` bytes into it. */
Handle *buffer_push_view(lua_State *L, int index, int64_t offset, Type type, int64_t length);

/* gpu.wrap. */
int buffer_wrap(lua_State *L);

/* buf:free(), and <close>. */
int buffer_free(lua_State *L);
