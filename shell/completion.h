/* Gives Readline the candidates that bindings/lua/repl/completion.lua finds. */
#pragma once

#include <lua.h>

void completion_start(void);

/* Call this before reading a line. `earlier` is the entry's previous lines, and must stay valid
 * until the line has been read. */
void completion_set_context(lua_State *L, const char *earlier);
