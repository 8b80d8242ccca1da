/* Reads the prompt's lines: with Readline from a terminal, and with stdio from any other input. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Returns whether Readline is in use. */
bool line_start(void);

/* Pushes the next line, or returns false at the end of the input or on Ctrl-C. A paste, or an
 * entry recalled from the history, counts as one line even if it holds line breaks. */
bool line_push(lua_State *L, const char *prompt);
