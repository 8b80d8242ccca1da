/* Tells a Lua function, the watcher, of each buffer that a call is about to use. The verifier
 * learns from this what some work reads and writes.
 *
 * The watcher gets: the buffer that owns the memory, its serial number, the first address, the
 * address beyond the last, the size of an item, and "read", "gathered", "written", "updated" or
 * "passed". It is Lua, so it can run finalizers: check that buffers are live after it, not before.
 */
#pragma once

#include "bindings/handles/buffer.h"
#include "kernels/runtime/overlap.h"

typedef enum Use {
  USE_READ,
  USE_GATHERED, /* Read at positions that depend on data, or only in part. */
  USE_WRITTEN,
  USE_UPDATED, /* Written by a call that also reads it. */
  USE_PASSED,  /* Given to a user's code through a pointer that is not const. */
} Use;

/* Pops the new watcher, or nil, and pushes the old one. */
void watch_exchange(lua_State *L);

/* Reports a use of all of the value at `index`, if that is a buffer. */
void watch_buffer(lua_State *L, int index, Use use);

/* Reports a write of one item of the buffer at `index`. */
void watch_item(lua_State *L, int index, int64_t position);

/* Reports a call's reads, and then its writes. Its buffers must be on the stack. */
void watch_footprint(lua_State *L, const Footprint *footprint);
