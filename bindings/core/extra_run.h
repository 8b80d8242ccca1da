/* An extra run is the call of a state's setup and work by which precompile finds what to build
 * (lua/sweep/precompile.lua). It runs in a coroutine, while the cache builds in the background.
 *
 * A call whose code is not built yet pauses the run, so that other states can start their builds.
 * It yields the BackgroundBuild that it waits for, and starts again when it is resumed. A yield of
 * nothing ends the run.
 *
 * The work must leave no trace, and must not fault. So its first call that would write a buffer
 * from before the work, or run a user's code, is left out, and so are all later calls. They only
 * start their builds. See also instance_check_computed. */
#pragma once

#include "bindings/core/instance.h"

/* Calls `body` as a part of the running C function, with its stack and first two upvalues. In an
 * extra run the call can pause, so `body` must have changed nothing when it is postponed. */
int extra_run_call(lua_State *L, lua_CFunction body);

/* Adds a function that calls `body` in that way to the table at the top of the stack. Its upvalues
 * are its name and `context`. */
void register_pausable(lua_State *L, const char *name, lua_CFunction body, const void *context);

/* Stands for the serial of a buffer that is not known. */
enum { ANY_BUFFER = 0 };

/* Notes that a call is about to write an allocation. Returns whether the call is left out. */
bool extra_run_skips_write(lua_State *L, uint64_t serial);
