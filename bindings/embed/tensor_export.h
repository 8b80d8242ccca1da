/* Makes DLPack tensors of buffers. Such a tensor's deleter may run on any thread, so it only marks
 * the tensor, and the Lua state lets go of the buffer later. */
#pragma once

#include "bindings/embed/dlpack.h"

#include <lua.h>

/* Makes a tensor of the live buffer at `index`. It counts as deleted until it is handed out. */
DLManagedTensorVersioned *tensor_export(lua_State *L, int index);

/* From now on, the tensor holds its buffer's memory until its deleter is called. Cannot fail. */
void tensor_hand_out(DLManagedTensorVersioned *tensor);

/* Lets go of the buffers whose tensors have been deleted. */
void tensor_forget_deleted(lua_State *L);
