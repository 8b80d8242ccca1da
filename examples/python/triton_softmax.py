"""Races a Triton softmax against PyTorch's over a sweep, and saves the report as softmax.html."""

import gpush
import torch
import triton
import triton.language as tl

ITEMS = 2**26


@triton.jit
def softmax_row(x, y, COLUMNS: tl.constexpr):
    """Each program holds one row in registers."""
    positions = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    row = tl.load(x + positions).to(tl.float32)
    weights = tl.exp(row - tl.max(row, axis=0))
    tl.store(y + positions, (weights / tl.sum(weights, axis=0)).to(tl.bfloat16))


def with_torch(x):
    return torch.softmax(x, 1)


def with_triton(x):
    y = torch.empty_like(x)
    rows, columns = x.shape
    softmax_row[(rows,)](x, y, COLUMNS=columns)
    return y


# The variants must get the same data, or their results would differ.
items = torch.randn(ITEMS, dtype=torch.bfloat16, device="cuda")


def setup(p):
    x = items.view(-1, p.Columns)
    return lambda: p.Impl(x), {"bytes": 2 * x.nbytes}


results = gpush.bench(
    name="softmax",
    axes={"Columns": [256, 1024, 4096], "Impl": [with_torch, with_triton]},
    compare="Impl",
    setup=setup,
    tolerance=1e-2,  # One step of bfloat16.
)
results.save("softmax.html")
