"""Times, checks and compares GPU work in PyTorch, Triton or CuPy, with gpush's harness.

Work is a callable with no arguments. The options are those of gpush's Lua functions with the same
names, as keywords. The manual's page "Python" has examples.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from . import _abi, _frameworks, _lua
from ._frameworks import Stream
from ._lua import Buffer, Error, Object, Record

__all__ = [
    "Buffer",
    "Error",
    "Object",
    "Record",
    "Stream",
    "bench",
    "configure",
    "run",
    "stream",
    "timeit",
    "tune",
    "versus",
]
__version__: str = _abi.c.gpush_version().decode()

Work = Callable[[], object]
Axes = Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Iterable[Any]]]


def configure(**settings: Any) -> None:
    """Sets what the shell's flags set. Choose `backend` or `device` before any other call."""
    _lua.call("api", "configure", settings)


def stream() -> Stream:
    """The stream on which work must queue. It is made current for PyTorch and CuPy by itself."""
    return _lua.own_stream()


def run(code: str, *arguments: Any) -> Any:
    """Runs Lua, which finds the module in `gpu` and the arguments in `...`. A tensor arrives as a
    flat buffer over the same memory. Several results are a tuple."""
    return _lua.call_on_device("run", code, *arguments)


def timeit(work: Work, *, outputs: Any = (), **options: Any) -> Object:
    """Measures the work. The result has `median`, in seconds, and its interval `ci`."""
    return _measure("timeit", _work(work, outputs), _options(options))


def versus(old: Work, new: Work, *, outputs: Any = (), **options: Any) -> Object:
    """Times `new` against `old`, interleaved. Raises Error if their results differ."""
    return _measure("versus", _work(old, outputs), _work(new, outputs), _options(options))


def bench(*, setup: Callable[[Record], Any], axes: Axes = (), **options: Any) -> Object:
    """Measures each combination of the axes' values, and prints a table.

    `setup` gets a combination. It returns the work; or the work and a dict of options; or None and
    a reason to skip. An exception fails only that combination's row.
    """
    return _measure("bench", _sweep(setup, axes, options))


def tune(*, setup: Callable[[Record], Any], axes: Axes, **options: Any) -> Object:
    """Searches the axes for the fastest right combination. `setup` is as for `bench`."""
    return _measure("tune", _sweep(setup, axes, options))


def _measure(name: str, *arguments: Any) -> Object:
    result: Object = _lua.call_on_device("api", name, *arguments)
    return result


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping):
        value = [value[key] for key in sorted(value, key=str)]
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _comparable(value: Any) -> Any:
    """A result as verify/host_work.lua takes it, or None if it cannot be compared."""
    if isinstance(value, Buffer) and value.type.startswith("("):
        return value  # Not every tuple type is a tensor's.
    if not _frameworks.is_tensor(value):
        return _lua.as_number(value)
    tensor, allocate = _lua.lent(value, True), _frameworks.allocator_of(value)
    return {"tensor": tensor, "allocate": allocate and (lambda: _lua.lent(allocate(), True))}


def _work(work: Any, outputs: Any) -> Any:
    """Marks a callable as work. Lua refuses anything else, in its own words."""

    def list_results(result: object) -> list[Any]:
        leaves = list(_leaves(result))
        leaves += [one for one in _leaves(outputs) if not any(one is leaf for leaf in leaves)]
        return [entry for entry in map(_comparable, leaves) if entry is not None]

    if not all(map(_frameworks.is_tensor, _leaves(outputs))):
        raise TypeError(f"outputs must be a list of tensors, got {outputs!r}")
    return _lua.Made("work", _lua.Opaque(work), list_results) if callable(work) else _plain(work)


def _plain(value: Any) -> Any:
    """Keeps a value that is no number or string from being converted."""
    is_plain = value is None or isinstance(value, str) or _lua.as_number(value) is not None
    return value if is_plain else _lua.Opaque(value)


def _for_effect(function: Callable[[], object]) -> Callable[[], None]:
    def call() -> None:
        function()

    return call


def _as_check(check: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def call(result: object) -> tuple[Any, ...]:
        verdict = check(result)
        passed, *why = verdict if isinstance(verdict, tuple) else (verdict,)
        return None if passed is None else bool(passed), *why

    return call


def _as_test(where: Callable[[Record], object]) -> Callable[[Record], bool]:
    return lambda params: bool(where(params))


_ADAPTERS: dict[str, Callable[[Any], Any]] = {
    "reset": _for_effect,
    "teardown": _for_effect,
    "check": _as_check,
    "where": _as_test,
}


def _options(given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _ADAPTERS[name](value) if name in _ADAPTERS and callable(value) else value
        for name, value in given.items()
    }


def _axis(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"axis {name!r} must be a list of values, got {values!r}")
    return [_lua.Opaque(None) if value is None else _plain(value) for value in values]


def _sweep(setup: Callable[[Record], Any], axes: Axes, options: dict[str, Any]) -> dict[str, Any]:
    outputs = options.pop("outputs", ())

    def set_up(params: Record) -> tuple[Any, Any]:
        made = setup(params)
        work, given = made if isinstance(made, tuple) else (made, None)
        if not isinstance(given, Mapping):
            return _work(work, outputs), given
        more = _options(given)
        return _work(work, more.pop("outputs", outputs)), more

    entries = [{name: axes[name]} for name in axes] if isinstance(axes, Mapping) else axes
    listed = [{name: _axis(name, entry[name]) for name in entry} for entry in entries]
    return {**_options(options), "axes": listed, "setup": set_up if callable(setup) else setup}
