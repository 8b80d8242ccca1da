/* For functions that give nil and a reason, where others would raise an error. */
#pragma once

#include "kernels/support/error.h"

#include <lua.h>

static inline int give_reason(lua_State *L, Error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  error_free(error);
  return 2;
}

#define TRY_OR_GIVE_REASON(L, call)                                                                \
  do {                                                                                             \
    Error *reason = (call);                                                                        \
    if (reason) return give_reason(L, reason);                                                     \
  } while (0)
