/* Device functions that are given as text, such as "x < 50". */
#pragma once

#include <lua.h>

/* Checks that an argument is a function or an expression. An expression is replaced, in its place
 * on the stack, by the function that it stands for. */
void check_function(lua_State *L, int index, const char *what);
