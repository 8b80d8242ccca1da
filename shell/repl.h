/* The read-eval-print loop. */
#pragma once

#include <lua.h>

/* Returns at the end of the input. Errors are reported, and do not end the loop. */
void repl_run(lua_State *L);
