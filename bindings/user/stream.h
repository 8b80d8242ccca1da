/* Side streams, for users' kernels. */
#pragma once

#include "bindings/core/instance.h"

Stream *stream_check(lua_State *L, int index, const char *what);

/* Whether any side stream has work in progress. This does not open the device. */
bool stream_any_busy(lua_State *L);
