/* Side streams, and what users' code has in common with them. */
#pragma once

#include "bindings/state.h"

Stream *stream_check(lua_State *L, int index, const char *what);

/* Touches no device if none is open. */
bool stream_any_busy(lua_State *L);

/* Raises "unsupported:" on the host back end. */
Engine *gpu_engine(lua_State *L);
