/* Checks for a lack of host memory or C stack, which would otherwise kill the process. */
#pragma once

#include "bindings/core/arguments.h"

/* Raises an error unless `count` items of `size` bytes could fit in the memory that the process may
 * use. Linux overcommits memory, so an allocation that succeeds proves nothing. */
void check_host_memory(lua_State *L, int64_t count, int64_t size);

/* Makes that check, and pushes a userdata of that size. */
void *push_host_memory(lua_State *L, int64_t count, int64_t size);

/* Raises an error unless the thread's stack has enough space left for an algorithm's call. Lua
 * limits how deeply C functions nest, but its limit assumes frames far smaller than a Call. */
void check_c_stack(lua_State *L);
