/* The casts, gpu.u8(v) and its kin, which device functions know by identity. */
#pragma once

#include "bindings/core/arguments.h"

/* Whether the value is a cast, and to what. */
bool is_cast(lua_State *L, int index, Scalar *scalar);
