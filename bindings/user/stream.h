/* Side streams, for users' kernels. */
#pragma once

#include "bindings/core/instance.h"

Stream *stream_check(lua_State *L, int index, const char *what);

/* Touches no device if none is open. */
bool stream_any_busy(lua_State *L);
