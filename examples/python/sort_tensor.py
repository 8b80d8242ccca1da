"""Sorts a PyTorch tensor with gpush, and compares that with torch.sort."""

import gpush
import torch

has_gpu = gpush.stream().gpu >= 0
x = torch.randn(2**24, device=gpush.stream().gpu) if has_gpu else torch.randn(2**16)

sort_pairs = gpush.run("""
  return function(x, keys, positions)
    x:sort {out = keys, values = gpu.counting(), values_out = positions}
  end
""")


def gpush_sort(x):
    """Gives what torch.sort does: the sorted items, and their positions in x."""
    keys, positions = torch.empty_like(x), torch.empty_like(x, dtype=torch.int64)
    sort_pairs(x, keys, positions)
    return keys, positions


print(gpush.versus(lambda: torch.sort(x, stable=True), lambda: gpush_sort(x)))
