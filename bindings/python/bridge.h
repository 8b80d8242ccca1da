/* The bridge is the part of the Python host that ctypes cannot do: calls from Lua into Python that
 * lose no exception, and DLPack's capsules. It also links the library with a Lua.
 *
 * Lua runs without the GIL. A function here takes the GIL for its calls of Python, and makes no
 * call of Lua that may raise an error while it has it. */
#pragma once

#include "bindings/gpush.h"
#include "bindings/python/python_abi.h"

#define BRIDGE_API __attribute__((visibility("default")))

/* Lua functions for gpush/host.lua. bridge_open gives a table of the other functions. */
BRIDGE_API int bridge_open(lua_State *L);
BRIDGE_API int bridge_take_capsule(lua_State *L);
BRIDGE_API int bridge_give_capsule(lua_State *L);

/* Pushes a userdata that holds a reference to the object. The caller has the GIL. */
BRIDGE_API void bridge_push_object(lua_State *L, PyObject *object);

/* The object that such a userdata holds, or NULL for any other value. */
BRIDGE_API PyObject *bridge_to_object(lua_State *L, int index);

/* Pushes such a userdata with no object yet. */
PyObject **bridge_push_slot(lua_State *L);
