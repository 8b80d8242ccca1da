/* The one Lua binding of the algorithms. It follows an algorithm's row: takes each operand from the
 * arguments, runs the job, and pushes the results. */
#pragma once

#include <lua.h>

/* Adds the algorithms' functions to the table at the top of the stack, except for algorithms that
 * have their own binding. */
void register_algorithms(lua_State *L);
