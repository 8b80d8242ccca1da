/* The parts of the Lua API that bindings/gpush.c puts together. */
#pragma once

#include "bindings/core/arguments.h"

/* Functions of the module that are also methods of buffers and iterators. */
extern const luaL_Reg buffer_methods[], iterator_methods[], transfer_methods[], file_methods[],
    ranges_methods[], embedded_methods[];

/* Functions of the module alone. */
extern const luaL_Reg batched_functions[], buffer_functions[], device_functions[],
    generator_functions[], random_functions[], type_functions[], file_functions[], user_functions[],
    stream_functions[], tensor_map_functions[], explain_functions[], math_functions[],
    embedded_functions[];

/* Makes the metatables of buffers and iterators. Pops their table of methods. */
void open_handles(lua_State *L);

/* These two work on the module's table, which is at the top of the stack. */
void add_casts(lua_State *L);
void open_expressions(lua_State *L);

/* The C modules that only the embedded Lua can import. */
int open_algorithms(lua_State *L);
int open_builds(lua_State *L);
int open_cupti(lua_State *L);
int open_internals(lua_State *L);
int open_json(lua_State *L);
int open_machine(lua_State *L);
int open_report_files(lua_State *L);
int open_scalars(lua_State *L);
int open_memory(lua_State *L);
int open_timer(lua_State *L);

/* Loads the timer's kernels now, rather than at its first use. */
void preload_timer(lua_State *L);
