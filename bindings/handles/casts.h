/* The casts: gpu.u8(v), gpu.f32(v) and so on, one for each scalar type. */
#pragma once

#include "bindings/core/arguments.h"

/* Whether the value at `index` is a cast, and to which type. The translator recognises casts by
 * identity, whatever name a function calls them by. */
bool is_cast(lua_State *L, int index, Scalar *scalar);
