/* Refusals for want of host memory or C stack, where the process would otherwise be killed. */
#pragma once

#include "bindings/core/arguments.h"

/* Raises an error unless `count` items of `size` bytes could fit in the memory that the process may
 * use. Linux grants more than it has, so a successful allocation says nothing. */
void check_host_memory(lua_State *L, int64_t count, int64_t size);

/* Pushes a block for them, after that check. */
void *push_host_memory(lua_State *L, int64_t count, int64_t size);

/* Raises an error unless the thread's stack has room for an algorithm. Lua limits how deeply C
 * functions nest, but reckons with frames far smaller than a Call. */
void check_c_stack(lua_State *L);
