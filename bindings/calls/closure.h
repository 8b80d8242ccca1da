/* From a Lua function to a device function with its captured values, at each call. */
#pragma once

#include "bindings/calls/call.h"

/* Checks an argument. An expression is replaced, in its place on the stack, by its function. */
void closure_check(lua_State *L, int index, const char *what);

/* Translates the function only if its code, or the kinds of what it captures, are new. */
const Closure *closure_bind(Call *call, int index, Signature signature);
