/* Buffers over memory that a C host lends to Lua. */
#pragma once

#include "bindings/gpush.h"
#include "bindings/handles/handle.h"

/* Makes a loan of the buffer at the top of the stack, which has just come from gpu.wrap. */
void loan_begin(lua_State *L);

/* For the loan at the top of the stack. Cannot fail. */
void loan_set_release(lua_State *L, gpush_Release release, void *context);

/* Raises, and changes nothing, if the value is no loan or the memory cannot be given back yet. */
void loan_end(lua_State *L, int index);
