/* A loan is a buffer over memory that a C host lends to Lua, with the function that returns the
 * memory. */
#pragma once

#include "bindings/gpush.h"

/* Makes a loan of the buffer at the top of the stack, which has just come from gpu.wrap. */
void loan_begin(lua_State *L);

/* Sets the release function of the loan whose buffer is at the top of the stack. Cannot fail. */
void loan_set_release(lua_State *L, gpush_Release release, void *context);

/* Returns the memory now. If the value is no loan, or the memory cannot be returned yet, raises an
 * error and changes nothing. */
void loan_end(lua_State *L, int index);
