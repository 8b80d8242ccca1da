/* Iterators over other iterators. */
#pragma once

#include "bindings/handles/handle.h"

/* Pushes `length` items from `first` on of the handle at `index`: of a buffer, a buffer. */
Handle *iterator_push_slice(lua_State *L, int index, int64_t first, int64_t length);

/* Pushes items first, first + step and so on of the handle at `index`. */
Handle *iterator_push_strided(lua_State *L, int index, int64_t first, int64_t step, int64_t length);
