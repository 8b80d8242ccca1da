/* Turns a Lua function into a closure: a device function, and the values that it captures now. */
#pragma once

#include "bindings/calls/call.h"

/* Translates the function only if its bytecode, its signature or the kinds of value that it
 * captures are new. */
const Closure *closure_bind(Call *call, int index, Signature signature);
