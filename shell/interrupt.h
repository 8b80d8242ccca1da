/* Ctrl-C. As in lua, it raises the error "interrupted!" in whatever Lua code is running. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Installs the handler. `L` is the main thread, and must stay open until interrupt_hold. */
void interrupt_start(lua_State *L);

/* From now on Ctrl-C raises no error, so that results are written in peace. */
void interrupt_hold(void);

/* Whether Ctrl-C has been pressed since the last interrupt_forget. */
bool interrupt_happened(void);

/* Also withdraws an error that has yet to be raised. */
void interrupt_forget(void);

/* Waits until there is something to read. Returns false if Ctrl-C comes first. */
bool interrupt_wait_for(int descriptor);
