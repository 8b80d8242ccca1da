"""The C functions that the package calls: Lua's, and those of bindings/python/bridge.h."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p, py_object
from pathlib import Path
from typing import Any

REGISTRY, MULTRET = -1_001_000, -1
NIL, BOOLEAN, NUMBER, STRING, TABLE = 0, 1, 3, 4, 5

# The package may be reached through a link, as from a virtual environment.
FOLDER = Path(__file__).resolve().parent

_BRIDGE = str(FOLDER / "libbridge.so")
c = ctypes.PyDLL(_BRIDGE)

# Each function's result, and its parameters after the Lua state.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "luaL_openlibs": (None,),
    "luaL_loadbufferx": (c_int, c_char_p, c_size_t, c_char_p, c_char_p),
    "luaL_ref": (c_int, c_int),
    "luaL_unref": (None, c_int, c_int),
    "luaL_testudata": (c_void_p, c_int, c_char_p),
    "lua_checkstack": (c_int, c_int),
    "lua_gettop": (c_int,),
    "lua_settop": (None, c_int),
    "lua_type": (c_int, c_int),
    "lua_isinteger": (c_int, c_int),
    "lua_toboolean": (c_int, c_int),
    "lua_tointegerx": (c_int64, c_int, c_void_p),
    "lua_tonumberx": (c_double, c_int, c_void_p),
    "lua_tolstring": (c_void_p, c_int, POINTER(c_size_t)),
    "lua_topointer": (c_void_p, c_int),
    "lua_pushnil": (None,),
    "lua_pushboolean": (None, c_int),
    "lua_pushinteger": (None, c_int64),
    "lua_pushnumber": (None, c_double),
    "lua_pushlstring": (c_void_p, c_char_p, c_size_t),
    "lua_pushcclosure": (None, c_void_p, c_int),
    "lua_pushvalue": (None, c_int),
    "lua_createtable": (None, c_int, c_int),
    "lua_getmetatable": (c_int, c_int),
    "lua_getfield": (c_int, c_int, c_char_p),
    "lua_setfield": (None, c_int, c_char_p),
    "lua_rawgeti": (c_int, c_int, c_int64),
    "lua_rawset": (None, c_int),
    "lua_rawlen": (c_size_t, c_int),
    "lua_next": (c_int, c_int),
    "bridge_push_object": (None, py_object),
    "bridge_to_object": (c_void_p, c_int),
}
for _name, (_result, *_parameters) in _SIGNATURES.items():
    getattr(c, _name).restype = _result
    getattr(c, _name).argtypes = [c_void_p, *_parameters]
c.luaL_newstate.restype = c_void_p
c.gpush_version.restype = c_char_p

# The one function that may take long runs without the GIL.
pcall = ctypes.CDLL(_BRIDGE).lua_pcallk
pcall.argtypes = [c_void_p, c_int, c_int, c_int, c_void_p, c_void_p]
