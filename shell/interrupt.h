/* The signals that stop a script. As in lua, Ctrl-C raises the error "interrupted!" in whatever Lua
 * code is running. So do SIGTERM, SIGHUP and SIGPIPE on the output, which would otherwise end
 * the process before it has written its result files. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Installs the handlers. `L` is the main thread, and must stay open until interrupt_hold. */
void interrupt_start(lua_State *L);

/* Sets the Lua thread that is now running. It must stay alive until the next call. */
void interrupt_follow(lua_State *L);

/* Stops signals from raising errors, so that writing the results is not interrupted. */
void interrupt_hold(void);

/* Whether a signal has come since the last interrupt_forget. */
bool interrupt_happened(void);

/* Whether the value at `index` is the error that a signal has raised. */
bool interrupt_is_error(lua_State *L, int index);

/* The number of the signal that has asked the process to end, or 0. Ctrl-C does not count. */
int interrupt_ending(void);

/* Forgets any Ctrl-C so far, and cancels its error if that has not yet been raised. */
void interrupt_forget(void);
