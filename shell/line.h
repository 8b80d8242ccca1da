/* Reads lines: from a terminal with Readline's editing, and from anything else as they come. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Returns whether lines can be edited. */
bool line_start(void);

/* Pushes the next line, or returns false at the end of the input or on Ctrl-C. What was pasted or
 * recalled at once is one line, whatever line ends it holds. */
bool line_push(lua_State *L, const char *prompt);
