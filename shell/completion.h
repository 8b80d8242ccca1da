/* Joins Readline's completion to bindings/lua/repl/completion.lua, which finds the candidates. */
#pragma once

#include <lua.h>

void completion_start(void);

/* `earlier` is the entry's lines before the one that is read next, and must outlive the reading. */
void completion_set_context(lua_State *L, const char *earlier);
