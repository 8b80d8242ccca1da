/* Runs the Lua code that the command line names. `invocation` is the stack index of the table that
 * shell.start returned. A function that returns false has reported the error. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Runs each -e and -l, in order. */
bool script_run_chunks(lua_State *L, int invocation);

/* Runs the script with its arguments. The script "-" is standard input. */
bool script_run(lua_State *L, int invocation);
