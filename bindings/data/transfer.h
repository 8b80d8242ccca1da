/* Moves items between Lua and any buffer or iterator: collect, totable, x[i], x[i] = v and
 * printing. */
#pragma once

#include "bindings/handles/buffer.h"

/* Pushes a new buffer with the items of the input at `index`, converted to `type` unless it is
 * NULL. */
void transfer_collect(lua_State *L, int index, const Type *type, MemoryKind memory);

/* Pushes a block of host memory that holds `count` items from `first` on, and gives their type. */
const char *transfer_download(lua_State *L, int index, int64_t first, int64_t count, Type *type);

/* Stores the Lua value at the index `value` as one item of the output at `index`. */
void transfer_store(lua_State *L, int index, int64_t position, int value);

/* The __tostring of buffers and iterators. */
int transfer_tostring(lua_State *L);
