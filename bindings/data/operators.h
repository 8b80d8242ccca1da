/* The metamethods of arithmetic on buffers and iterators. */
#pragma once

#include <lua.h>

/* Adds them to the metatable at the top of the stack. */
void add_operators(lua_State *L);
