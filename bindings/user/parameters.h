/* Checks the arguments of a call against the parameters of a user's function, and converts them.
 * The arguments are the stack from `first` to its top. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/routine.h"

/* Checks the number of arguments, warns of odd ones, and reports their buffers and the kernel's
 * variables to the watcher. Any Lua code may run, so prepare the routine again afterwards. */
void parameters_announce(lua_State *L, int first, const Routine *routine);

/* Runs no Lua code, not even a finalizer, so the buffers are still live when it returns. */
void parameters_convert(lua_State *L, int first, const Routine *routine,
                        RoutineArguments *arguments);

/* Keeps the arguments' memory from being released while a side stream is busy. */
void parameters_mark_side_stream(lua_State *L, int first, const Routine *routine);

/* Pushes the function's name and types: "saxpy(f32, f32 *, i64)". */
const char *parameters_push_declaration(lua_State *L, const Routine *routine);
