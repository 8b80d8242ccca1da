/* Makes a buffer of another library's DLPack tensor. */
#pragma once

#include "bindings/embed/dlpack.h"

#include <lua.h>

/* Pushes a flat buffer over the tensor's memory, or raises an error. The buffer does not own the
 * tensor. */
void tensor_import(lua_State *L, const DLManagedTensorVersioned *managed);
