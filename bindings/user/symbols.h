/* Buffers over the variables of users' kernels: kernel:symbol.
 *
 * Each variable has one buffer of bytes, and the caller gets views of it. So the verifier knows a
 * variable as the same memory, however often and through whichever kernel it is asked for. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/routine.h"

/* Pushes a buffer over the variable. The routine must be prepared. */
void symbol_push(lua_State *L, const Routine *routine, const char *name, Type type);

/* Reports the routine's variables that have been asked for, as if they were its arguments. */
void symbols_watch(lua_State *L, const Routine *routine);
