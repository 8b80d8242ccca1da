/* The signals that stop a run. As in lua, Ctrl-C raises the error "interrupted!" in whatever Lua
 * code is running. So do SIGTERM, SIGHUP and the loss of the output's reader, which would else end
 * the process before it has written its result files. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Installs the handlers. `L` is the main thread, and must stay open until interrupt_hold. */
void interrupt_start(lua_State *L);

/* Names the thread that runs from now on, which must stay alive until another is named. */
void interrupt_follow(lua_State *L);

/* From now on no error is raised, so that results are written in peace. */
void interrupt_hold(void);

/* Whether a signal has come since the last interrupt_forget. */
bool interrupt_happened(void);

/* Whether the value at `index` is the error that a signal has raised. */
bool interrupt_is_error(lua_State *L, int index);

/* The number of the signal that asks the process to end, or 0. Ctrl-C does not. */
int interrupt_ending(void);

/* Also withdraws an error that has yet to be raised. */
void interrupt_forget(void);
