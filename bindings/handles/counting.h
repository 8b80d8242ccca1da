/* Makes the iterators that give start + i * step, and decides what happens where that passes 64
 * bits.
 *
 * The start and the step are the optional numbers at the stack indices `start` and `start + 1`.
 * `type` is the type that the items are for. It has no fields if the caller names none. */
#pragma once

#include "bindings/handles/handle.h"

/* Pushes an unbounded iterator whose items have that type. */
void counting_push(lua_State *L, int start, Type type);

/* Pushes an iterator of which `length` items will be stored in an output of that type. */
void counting_push_sequence(lua_State *L, int start, Type type, int64_t length);
