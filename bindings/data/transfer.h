/* Getting items out of buffers and iterators, and into them one at a time. */
#pragma once

#include "bindings/handles/handle.h"

/* Pushes a new buffer with the items of the input at `index`, as `type` if that is not NULL. */
Handle *reading_collect(lua_State *L, int index, const Type *type, MemoryKind memory);

/* Pushes a block of host memory that holds `count` items from `first` on. */
const char *reading_download(lua_State *L, int index, int64_t first, int64_t count, Type *type);

/* Stores the Lua value at index `value` as one item of the output at `index`. */
void reading_store(lua_State *L, int index, int64_t position, int value);

int reading_tostring(lua_State *L);
