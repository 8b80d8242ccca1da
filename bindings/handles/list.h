/* Uploads Lua lists. */
#pragma once

#include "bindings/handles/buffer.h"

/* Pushes a buffer with the items of the list at `index`. If `type` is NULL, the type is i64, or f64
 * if any item is a float; for a list of lists that is decided field by field. The timer sees the
 * upload only if `is_observed`. */
Buffer *list_upload(lua_State *L, int index, const Type *type, MemoryKind memory, bool is_observed);
