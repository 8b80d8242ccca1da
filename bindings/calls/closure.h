/* From a Lua function to a device function with its captured values, at each call. */
#pragma once

#include "bindings/calls/call.h"
#include "bindings/translate/expression.h"

/* Translates the function only if its code, or the kinds of what it captures, are new. */
const Closure *closure_bind(Call *call, int index, Signature signature);
