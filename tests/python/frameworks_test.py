"""PyTorch, Triton and CuPy work on a GPU."""

import time
import unittest
from pathlib import Path

import cupy
import gpush
import torch
import triton
import triton.language as tl

N, BLOCK = 2**22, 1024
QUICK = {"timeout": 0.02}
X = torch.rand(N, device="cuda") + 1


@triton.jit
def double(x, y, count, BLOCK: tl.constexpr):
    positions = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + positions, 2 * tl.load(x + positions), mask=positions < count)


def doubled(count, out=None):
    out = torch.empty_like(X) if out is None else out
    double[(N // BLOCK,)](X, out, count, BLOCK=BLOCK)
    return out


def fill_cache_with_answers():
    """Lua calls this, so that the blocks are those of gpush's stream."""
    [X * 2 for _ in range(8)]


class Frameworks(unittest.TestCase):
    def passes(self, old, new):
        result = gpush.versus(old, new, **QUICK)
        self.assertEqual((result.unchecked_reason, result.new.suspect), (None, None))
        self.assertEqual((result.old.mode, result.new.mode), ("gated", "gated"))

    def test_a_right_triton_kernel_passes(self):
        out = torch.empty_like(X)
        self.passes(lambda: X * 2, lambda: doubled(N))
        self.passes(lambda: torch.mul(X, 2, out=out), lambda: doubled(N, out))

    def test_a_triton_kernel_that_writes_half_is_refused(self):
        out, unwritten = X * 2, f"leaves {N // 2} items of the result unwritten"
        with self.assertRaisesRegex(gpush.Error, "differs from the baseline"):
            gpush.versus(lambda: X * 2, lambda: doubled(N // 2), **QUICK)
        with self.assertRaisesRegex(gpush.Error, unwritten):
            gpush.versus(lambda: X * 2, lambda: doubled(N // 2, out), **QUICK)
        gpush.run("(...)()", fill_cache_with_answers)
        with self.assertRaisesRegex(gpush.Error, "fails its check"):
            gpush.timeit(lambda: doubled(N // 2), check=lambda y: torch.equal(y, out), **QUICK)

    def test_cupy_against_torch(self):
        x = cupy.from_dlpack(X)
        self.passes(lambda: X * 2, lambda: x * 2)

    def test_the_stream_is_current_only_in_a_call(self):
        def current():
            return torch.cuda.current_stream().cuda_stream, cupy.cuda.get_current_stream().ptr

        self.assertEqual(gpush.run("return (...)()", current), (gpush.stream().handle,) * 2)
        self.assertEqual(current(), (0, 0))

    def test_tensors_cross_with_no_copy(self):
        x = torch.ones(3, dtype=torch.bfloat16, device="cuda", requires_grad=True)
        back = torch.from_dlpack(gpush.run("return ...", x))
        self.assertEqual((back.data_ptr(), back.dtype), (x.data_ptr(), x.dtype))
        made = cupy.from_dlpack(gpush.run("return gpu.buffer('i32', {1, 2})"))
        gpush.run("")
        self.assertEqual(made.tolist(), [1, 2])
        self.assertRaisesRegex(gpush.Error, "is on the CPU", gpush.run, "", x.cpu())

    def test_work_on_the_cpu_is_timed_by_its_clock(self):
        if "libcupti" not in Path("/proc/self/maps").read_text():
            self.skipTest("needs CUPTI")
        self.assertEqual(gpush.timeit(lambda: time.sleep(1e-4), **QUICK).mode, "wall")
