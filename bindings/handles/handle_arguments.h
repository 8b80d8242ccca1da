/* Checks the arguments that must be buffers or iterators. `what` names the argument in errors. Each
 * function also raises an error if a buffer within the argument has been freed. */
#pragma once

#include "bindings/handles/handle.h"

Handle *handle_check(lua_State *L, int index, const char *what);

/* An input may be a Lua list. That is uploaded, and a read-only buffer replaces it on the stack. */
Handle *handle_check_input(lua_State *L, int index, const char *what);
Handle *handle_check_output(lua_State *L, int index, const char *what);

/* An input or an output. */
Handle *handle_check_any(lua_State *L, int index, const char *what);
