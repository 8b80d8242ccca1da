/* Lua lists as inputs. */
#pragma once

#include "bindings/handles/handle.h"

/* Pushes a buffer with the items of the list at `index`. With no type, takes i64, or f64 if any
 * item is a float; field by field for lists of lists. */
Handle *list_upload(lua_State *L, int index, const Type *type, MemoryKind memory);
