"""The process's one Lua state, and the conversion of values to and from it.

Lua code only ever runs under lua_pcall, and the other functions used here run no metamethod.
"""

from __future__ import annotations

import atexit
import ctypes
import numbers
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath
from typing import Any

from . import _abi, _frameworks
from ._abi import REGISTRY, c


class Error(RuntimeError):
    """An error that Lua or gpush raised."""

    __module__ = "gpush"


class Record(dict[Any, Any]):
    """A copy of a Lua table. Its keys are attributes too, and a missing attribute is None."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.get(name)


class Object:
    """A value that stays in Lua, such as a measurement or a function. It has Lua's fields and
    methods. Keyword arguments become a last table of options."""

    def __init__(self, reference: int) -> None:
        self._reference = reference
        self._drop = _dropped.append

    def __del__(self) -> None:
        self._drop(self._reference)  # Another thread may be using the Lua state.

    def __reduce__(self) -> Any:
        raise TypeError("a value that stays in Lua cannot be copied or pickled")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            value, is_method = call("get", self, name)
        except Error as error:
            raise AttributeError(str(error)) from None
        return partial(value, self) if is_method else value

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return call_on_device("call", self, *arguments, *([options] if options else []))

    def __repr__(self) -> str:
        return str(call("tostring", self))


class Buffer(Object):
    """A buffer of gpush's. Any framework's `from_dlpack` takes it, with no copy."""

    def __len__(self) -> int:
        return int(call("length", self))

    def __dlpack_device__(self) -> tuple[int, int]:
        _, kind, number = self._export(is_versioned=True)
        return kind, number

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        capsule, *device = self._export(is_versioned=(max_version or (0, 0))[0] >= 1)
        if copy or (dl_device is not None and list(dl_device) != device):
            raise BufferError("gpush gives a buffer only where it is, and makes no copy")
        if stream not in (-1, own_stream().handle):
            call("sync")
        return capsule

    def _export(self, is_versioned: bool) -> Any:
        try:
            return call("give", self, is_versioned)
        except Error as error:
            raise BufferError(str(error)) from None


@dataclass
class Opaque:
    """Reaches Lua as a handle, which prints as the value and comes back as the value itself."""

    value: object


class Made:
    """Reaches Lua as what a function of host.lua makes of these arguments."""

    def __init__(self, function: str, *arguments: Any) -> None:
        self.function, self.arguments = function, arguments


def lent(tensor: Any, any_strides: bool = False) -> Made:
    """Reaches Lua as a buffer over the tensor; with `any_strides`, as a gpush.HostTensor."""
    return Made("take", Opaque(_frameworks.capsule_of(tensor, own_stream())), any_strides)


def as_number(value: Any) -> float | None:
    """The value as one of Python's own numbers, if it is any kind of real number."""
    if getattr(value, "shape", None) == () and not _frameworks.is_tensor(value):
        value = value.item()  # NumPy's bool is no numbers.Number.
    if isinstance(value, numbers.Integral):
        return value if isinstance(value, bool) else int(value)
    return float(value) if isinstance(value, numbers.Real) else None


def _make_room(lua: int) -> None:
    if not c.lua_checkstack(lua, 8):
        raise Error("too many values for Lua's stack")


def _push_number(lua: int, number: float) -> None:
    if isinstance(number, bool):
        c.lua_pushboolean(lua, number)
    elif isinstance(number, float):
        c.lua_pushnumber(lua, number)
    elif -(2**63) <= number < 2**64:  # Lua holds a u64 by its bits.
        c.lua_pushinteger(lua, number)
    else:
        raise OverflowError(f"{number} does not fit in the 64 bits of a Lua integer")


def _push_table(lua: int, pairs: Iterable[tuple[Any, Any]]) -> None:
    c.lua_createtable(lua, 0, 0)
    for key, value in pairs:
        if not isinstance(key, (str, int)):
            raise TypeError(f"a key for Lua must be a str or an int, got {key!r}")
        _push(lua, key)
        _push(lua, value)
        c.lua_rawset(lua, -3)


def _push(lua: int, value: Any) -> None:
    _make_room(lua)
    if value is None:
        c.lua_pushnil(lua)
    elif isinstance(value, Object):
        c.lua_rawgeti(lua, REGISTRY, value._reference)
    elif isinstance(value, Made):
        _apply(lua, value.function, value.arguments, 1)
    elif isinstance(value, (str, bytes, PathLike)):
        text = fspath(value)
        data = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
        c.lua_pushlstring(lua, data, len(data))
    elif _frameworks.is_tensor(value):
        _push(lua, lent(value))
    elif isinstance(value, Mapping):
        _push_table(lua, value.items())
    elif isinstance(value, (list, tuple, range)):
        _push_table(lua, enumerate(value, 1))
    elif callable(value):
        _push(lua, Made("callback", _served(value)))
    elif (number := as_number(value)) is not None:
        _push_number(lua, number)
    else:
        c.bridge_push_object(lua, value.value if isinstance(value, Opaque) else value)


def _hold(lua: int, index: int) -> Object:
    kind = Buffer if c.luaL_testudata(lua, index, b"gpush.buffer") else Object
    c.lua_pushvalue(lua, index)
    return kind(c.luaL_ref(lua, REGISTRY))


def _read_table(lua: int, index: int, seen: dict[int, Any]) -> Any:
    """Copies a table: as a list if its keys are 1 to n. `seen` has the tables met so far."""
    address, top = c.lua_topointer(lua, index), c.lua_gettop(lua)
    if address in seen:
        return seen[address]
    record = seen[address] = Record()
    c.lua_pushnil(lua)
    while c.lua_next(lua, index):
        is_table = c.lua_type(lua, top + 1) == _abi.TABLE
        key = _hold(lua, top + 1) if is_table else _read(lua, top + 1, seen)
        record[key] = _read(lua, top + 2, seen)
        c.lua_settop(lua, top + 1)
    if len(record) == c.lua_rawlen(lua, index):
        positions = range(1, len(record) + 1)
        if all(position in record for position in positions):
            seen[address] = [record[position] for position in positions]
    return seen[address]


def _read(lua: int, index: int, seen: dict[int, Any]) -> Any:
    _make_room(lua)
    kind = c.lua_type(lua, index)
    if kind == _abi.NIL:
        return None
    if kind == _abi.BOOLEAN:
        return bool(c.lua_toboolean(lua, index))
    if kind == _abi.NUMBER:
        convert = c.lua_tointegerx if c.lua_isinteger(lua, index) else c.lua_tonumberx
        return convert(lua, index, None)
    if kind == _abi.STRING:
        size = ctypes.c_size_t()
        data = ctypes.string_at(c.lua_tolstring(lua, index, size), size.value)
        return data.decode(errors="surrogateescape")
    if address := c.bridge_to_object(lua, index):
        return ctypes.cast(address, ctypes.py_object).value
    if kind == _abi.TABLE:
        if not c.lua_getmetatable(lua, index):
            return _read_table(lua, index, seen)
        c.lua_settop(lua, -2)
    return _hold(lua, index)


def _read_from(lua: int, first: int) -> list[Any]:
    return [_read(lua, index, {}) for index in range(first, c.lua_gettop(lua) + 1)]


def _served(function: Callable[..., Any]) -> Opaque:
    """The function in the form that the bridge calls. A tuple is several results."""

    def serve(lua: int) -> int:
        result = function(*_read_from(lua, 2))
        results = result if isinstance(result, tuple) else (result,)
        for value in results:
            _push(lua, value)
        return len(results)

    return Opaque(serve)


def _raise_any_interrupt(lua: int) -> None:
    """Raises a KeyboardInterrupt or the like that Lua has met, even if Lua code has caught it."""
    field = b"gpush.python.interrupt"
    _make_room(lua)
    if c.lua_getfield(lua, REGISTRY, field) != _abi.NIL:
        c.lua_pushnil(lua)
        c.lua_setfield(lua, REGISTRY, field)
        raise _read_from(lua, c.lua_gettop(lua))[0]
    c.lua_settop(lua, -2)


def _apply(lua: int, function: str, arguments: tuple[Any, ...], result_count: int) -> None:
    """Calls a function of host.lua, and leaves its results on the stack."""
    _make_room(lua)
    c.lua_rawgeti(lua, REGISTRY, _functions[function]._reference)
    for value in arguments:
        _push(lua, value)
    status = _abi.pcall(lua, len(arguments), result_count, 0, None, None)
    _raise_any_interrupt(lua)
    if status != 0:
        raised = _read_from(lua, c.lua_gettop(lua))[0]
        raise raised if isinstance(raised, BaseException) else Error(str(raised))


def call(function: str, *arguments: Any) -> Any:
    """Calls a function of host.lua. Several results are a tuple."""
    with _lock:
        top = c.lua_gettop(_main)
        try:
            _make_room(_main)
            while _dropped:
                c.luaL_unref(_main, REGISTRY, _dropped.pop())
            _apply(_main, function, arguments, _abi.MULTRET)
            results = _read_from(_main, top + 1)
        finally:
            c.lua_settop(_main, top)
    return tuple(results) if len(results) > 1 else results[0] if results else None


def own_stream() -> _frameworks.Stream:
    return _frameworks.Stream(*call("device"))


@contextmanager
def _outermost_call() -> Iterator[None]:
    global _is_inside
    if sys.stdout:
        sys.stdout.flush()  # Lua prints through C's stdout.
    with _frameworks.made_current(own_stream()):
        try:
            _is_inside = True
            yield
        finally:
            _is_inside = False
            call("conclude")


def call_on_device(function: str, *arguments: Any) -> Any:
    """Like `call`, with gpush's stream current. Waits for the device, unless Lua is the caller."""
    with _lock:
        if _is_inside:
            return call(function, *arguments)
        with _outermost_call():
            return call(function, *arguments)


def _describe(value: object) -> str:
    if isinstance(value, BaseException) and not isinstance(value, Error):
        return f"{type(value).__name__}: {value}"
    return str(getattr(value, "__name__", value))


def _open(lua: int) -> dict[str, Object]:
    source = (_abi.FOLDER / "host.lua").read_bytes()
    c.luaL_openlibs(lua)
    c.luaL_loadbufferx(lua, source, len(source), b"=[gpush] python", b"t")
    parts = c.luaopen_gpush, c.bridge_open, c.bridge_take_capsule, c.bridge_give_capsule
    for part in parts:
        c.lua_pushcclosure(lua, part, 0)
    status = _abi.pcall(lua, len(parts), 1, 0, None, None)
    _raise_any_interrupt(lua)
    result: dict[str, Object] = _read(lua, 1, {})
    if status != 0:
        raise ImportError(f"gpush cannot start: {result}")
    c.lua_settop(lua, 0)
    return result


_lock = threading.RLock()
_dropped: list[int] = []
_is_inside = False
_main: int = c.luaL_newstate()
_functions = _open(_main)
call("start", _served(_describe), [sys.executable, *sys.argv])
atexit.register(lambda: call("finish", not hasattr(sys, "last_value")))
