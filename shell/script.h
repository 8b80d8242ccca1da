/* Runs the Lua that the command line names. A function that returns false has reported why. */
#pragma once

#include "shell/options.h"

#include <lua.h>

/* Sets the global `arg` as lua does, less gpush's options after the script. */
void script_set_arg(lua_State *L, const Options *options);

/* Runs each -e and -l, in order. */
bool script_run_flags(lua_State *L, const Options *options);

/* Runs the script, or standard input if it is "-" or there is none. */
bool script_run(lua_State *L, const Options *options);
