/* Reads the configuration of a launch, which is the second argument: {grid = 1024, block = 256}. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/backend/backend.h"

/* Reads only the block and its shared memory, and ignores a grid. */
Grid grid_read_block(lua_State *L);

/* Reads all but the stream. `is_cooperative` is that option's default. */
Grid grid_read(lua_State *L, bool is_cooperative);
