/* The one Lua binding of the algorithms. It follows an algorithm's row: takes each operand from the
 * arguments, runs the job, and pushes the results. */
#pragma once

#include <lua.h>

/* Adds a function for each algorithm that has no binding of its own to the table at the top of the
 * stack. */
void register_algorithms(lua_State *L);
