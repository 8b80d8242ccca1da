/* Makes the iterators that both users and the algorithms' binding need. */
#pragma once

#include "bindings/handles/handle.h"

/* Pushes `length` items of the handle at `index`, from `first` on. For a buffer, it is a view. */
Handle *iterator_push_slice(lua_State *L, int index, int64_t first, int64_t length);

/* Pushes the items first, first + step and so on of the handle at `index`. */
Handle *iterator_push_strided(lua_State *L, int index, int64_t first, int64_t step, int64_t length);

/* Pushes an iterator that computes scalars and reads no memory. The caller sets its words. */
Handle *iterator_push_generator(lua_State *L, IteratorKind kind, Type type, int64_t length);

/* Takes one generator for each field of `type` from the top of the stack. For a tuple, replaces
 * them by their zip. */
void iterator_zip_fields(lua_State *L, Type type, int64_t length);

/* Pushes an iterator that repeats the Lua value at the index `value`, which must fit `type`. */
void iterator_push_constant(lua_State *L, int value, const char *what, Type type);
