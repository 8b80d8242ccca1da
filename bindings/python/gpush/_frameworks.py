"""What gpush knows of PyTorch, CuPy and NumPy. It imports none of them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

# DLPack's device types for which a consumer names its stream: CUDA, and CUDA's managed memory.
_HAS_STREAMS = (2, 13)


@dataclass(frozen=True)
class Stream:
    """gpush's CUDA stream, which follows the `__cuda_stream__` protocol.

    On the host back end, `gpu` is -1 and `handle` is 0.
    """

    gpu: int
    handle: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle


@contextmanager
def made_current(stream: Stream) -> Iterator[None]:
    """Waits for each loaded framework's current stream, and puts `stream` in its place."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    with ExitStack() as stack:
        if stream.gpu >= 0 and torch and torch.cuda.is_available():
            torch.cuda.current_stream(stream.gpu).synchronize()
            external = torch.cuda.ExternalStream(stream.handle, device=stream.gpu)
            stack.enter_context(torch.cuda.stream(external))
        if stream.gpu >= 0 and cupy:
            stack.enter_context(cupy.cuda.Device(stream.gpu))
            cupy.cuda.get_current_stream().synchronize()
            if hasattr(cupy.cuda.Stream, "from_external"):  # From CuPy 14 on.
                stack.enter_context(cupy.cuda.Stream.from_external(stream))
            else:
                stack.enter_context(cupy.cuda.ExternalStream(stream.handle, stream.gpu))
        yield


def is_tensor(value: object) -> bool:
    return hasattr(type(value), "__dlpack__")


def capsule_of(tensor: Any, stream: Stream) -> object:
    """A DLPack capsule of the tensor, ready for use on `stream`."""
    torch = sys.modules.get("torch")
    if torch and isinstance(tensor, torch.Tensor):
        tensor = tensor.detach()
    kind, number = tensor.__dlpack_device__()
    is_ours = kind in _HAS_STREAMS and number == stream.gpu
    options = {"stream": stream.handle} if is_ours else {}
    try:
        return tensor.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # The producer is from before DLPack 1.
        return tensor.__dlpack__(**options)


def allocator_of(tensor: Any) -> Callable[[], Any] | None:
    """A function that takes a block like the tensor's from the same allocator, as bytes."""
    torch = sys.modules.get("torch")
    if torch and isinstance(tensor, torch.Tensor):
        size, device = tensor.untyped_storage().nbytes(), tensor.device
        return lambda: torch.empty(size, dtype=torch.uint8, device=device)
    for module in filter(None, map(sys.modules.get, ("cupy", "numpy"))):
        if isinstance(tensor, module.ndarray):
            owner = tensor.base if isinstance(tensor.base, module.ndarray) else tensor
            size, empty = owner.nbytes, module.empty
            return lambda: empty(size, "uint8")
    return None
