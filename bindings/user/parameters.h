/* Checks Lua values against the parameters of a user's function, and converts them. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/routine.h"

/* Takes the stack from `first` to its top, and gives a word for each parameter. Runs no Lua code,
 * not even a finalizer, so the buffers are still live when it returns. */
void parameters_convert(lua_State *L, int first, const Routine *routine, RoutineValue *values);

/* Pushes the function's name and types: "saxpy(f32, f32 *, i64)". */
const char *parameters_push_declaration(lua_State *L, const Routine *routine);
