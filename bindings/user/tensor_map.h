/* Tensor maps as Lua values: gpu.tensor_map. */
#pragma once

#include "bindings/handles/buffer.h"

/* NULL if the value is no tensor map. Otherwise its TENSOR_MAP_BYTES. */
const void *tensor_map_test(lua_State *L, int index);

/* Pushes the part of its buffer that the tensor map at `index` spans. That may have been freed. */
Buffer *tensor_map_push_buffer(lua_State *L, int index);

/* Copies the descriptor to device memory, unless it is there already. May run finalizers. */
void tensor_map_upload(lua_State *L, int index);

/* The address of that copy, or NULL if there is none. */
void *tensor_map_address(lua_State *L, int index);
