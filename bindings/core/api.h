/* The parts of the Lua API, for gpush.c to put together. */
#pragma once

#include "bindings/core/arguments.h"

/* Both functions of the module and methods. */
extern const luaL_Reg copying_methods[], selecting_methods[], folding_methods[], batching_methods[],
    sorting_methods[], buffer_methods[], iterator_methods[], reading_methods[], file_methods[];

extern const luaL_Reg batching_functions[], buffer_functions[], device_functions[],
    generator_functions[], type_functions[], file_functions[];

extern const luaL_Reg user_functions[], stream_functions[], explain_functions[];

/* Makes the metatables of buffers and iterators. Pops their table of methods. */
void open_handles(lua_State *L);

/* These two work on the module's table, at the top of the stack. */
void add_casts(lua_State *L);
void open_expressions(lua_State *L);

/* The functions that are written in Lua, and the modules that only they can import. */
extern const luaL_Reg embedded_functions[];
int open_internals(lua_State *L);
int open_scalars(lua_State *L);
int open_timer(lua_State *L);

/* Loads the timer's kernels now, and not at its first use. */
void preload_timer(lua_State *L);
int open_json(lua_State *L);
int open_report_files(lua_State *L);

/* Gives that Lua the libraries as they are now: a user's `type = "i32"` must not break it. */
void embedded_keep_globals(lua_State *L);
