/* Line editing: the one user of Readline. */
#pragma once

#include <lua.h>
#include <stdbool.h>

void line_start(void);

/* Pushes the next line, or returns false at the end of the input or on Ctrl-C. */
bool line_push(lua_State *L, const char *prompt);

/* Adds an entry to the history. */
void line_remember(const char *text);
