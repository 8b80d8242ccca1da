/* Protected calls into Lua. A function that returns false has reported the error on stderr. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Reports and pops the error on top of the stack, unless `status` is LUA_OK. */
bool call_report(lua_State *L, int status);

/* Like lua_call, but protected, and the report has a traceback. Then waits for the device, so that
 * a fault is blamed on this chunk. */
bool call_chunk(lua_State *L, int argument_count, int result_count);

/* Calls a function of bindings/lua/shell.lua, protected. The report has no traceback. */
bool call_shell(lua_State *L, const char *name, int argument_count, int result_count);
