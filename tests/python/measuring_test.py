"""Timing, sweeps and checking of NumPy work, on the host back end."""

import sys
import tempfile
import time
import unittest
import weakref
from pathlib import Path
from unittest import mock

import gpush
import numpy as np

gpush.configure(backend="host", timeout=0.01, quiet=True)
N = 1000
X = np.linspace(-1, 1, N)
HALF = "leaves 500 items of the result unwritten"


class CachingAllocator:
    """Stands in for CuPy's module. Like a GPU framework, it reuses the lowest free block."""

    class ndarray(np.ndarray):
        pass

    def __init__(self):
        self.free = []

    def empty(self, count, dtype="float64"):
        size = count * np.dtype(dtype).itemsize
        fitting = [block for block in self.free if len(block) == size]
        block = min(fitting, key=id, default=None) or bytearray(size)
        self.free = [other for other in self.free if other is not block]
        array = self.ndarray(count, dtype, block)
        weakref.finalize(array, lambda: self.free.append(block))
        return array


def doubled(out, count=N):
    np.multiply(X[:count], 2, out=out[:count])
    return out


def new(values):
    """A copy from the CachingAllocator. Where malloc puts an array is a matter of chance."""
    array = sys.modules["cupy"].empty(values.size).reshape(values.shape)
    array[...] = values
    return array


def right():
    return new(X * 2)


class Timing(unittest.TestCase):
    def test_timeit(self):
        measured = gpush.timeit(lambda: time.sleep(0.001), bytes=np.int64(8))
        self.assertGreaterEqual(measured.median, 0.001)
        self.assertEqual((measured.mode, measured.bytes), ("wall", 8))
        self.assertIn("CPU time", str(measured))
        self.assertIn("\n", measured.histogram(bins=3))

    def test_results_that_nothing_judges_are_not_looked_at(self):
        self.assertIsNone(gpush.timeit(lambda: np.array(["a"])).unchecked_reason)

    def test_bench(self):
        ended = []

        def setup(p):
            if p.Shape is None:
                return None, "no shape"
            x = np.ones(p.Shape, p["Type"])
            return lambda: p.Impl(x).sum(), {
                "elements": x.size,
                "teardown": lambda: ended.append(p),
            }

        def broken(_):
            raise ValueError("no good")

        axes = {"Type": [np.float64], "Shape": [(2, 3), None], "Impl": [np.abs, np.sqrt, broken]}
        results = gpush.bench(name="ones", axes=axes, compare="Impl", setup=setup)
        rows = results.rows
        self.assertEqual(rows[0].params, {"Type": np.float64, "Shape": (2, 3), "Impl": np.abs})
        self.assertEqual((rows[1].time.elements, rows[1].unchecked), (6, None))
        self.assertEqual((rows[2].error, rows[3].skipped), ("ValueError: no good", "no shape"))
        self.assertEqual(len(ended), 3)
        self.assertRegex(str(results), r"\(2, 3\) +\| sqrt")
        with tempfile.TemporaryDirectory() as folder:
            results.save(Path(folder, "out.html"))
            self.assertIn("sqrt", Path(folder, "out.html").read_text())

    def test_joined_axes_and_where(self):
        axes = [{"A": range(3), "B": np.arange(3) * 2}]
        rows = gpush.bench(axes=axes, where=lambda p: p.A, setup=lambda p: int).rows
        self.assertEqual([row.params.B for row in rows], [2, 4])
        self.assertRaisesRegex(TypeError, "'T'", gpush.bench, axes={"T": "f32"}, setup=int)


class Checking(unittest.TestCase):
    def setUp(self):
        self.pool = CachingAllocator()
        patch = mock.patch.dict(sys.modules, cupy=self.pool)
        patch.start()
        self.addCleanup(patch.stop)

    def passes(self, old, new, **options):
        result = gpush.versus(old, new, **options)
        self.assertEqual((result.unchecked_reason, result.new.suspect), (None, None))

    def fails(self, text, old, new, **options):
        self.assertRaisesRegex(gpush.Error, text, gpush.versus, old, new, **options)

    def allocating(self, count, temporaries=0):
        def work():
            _ = [self.pool.empty(N) for _ in range(temporaries)]
            return doubled(self.pool.empty(N), count)

        return work

    def fill_pool_with_answers(self):
        [doubled(self.pool.empty(N)) for _ in range(12)]

    def test_results_are_compared(self):
        self.passes(right, lambda: new(X + X))
        self.passes(right, lambda: new(X * 2.001), tolerance=1e-2)
        self.fails("at position 0, not -2", right, lambda: X * 2.001)
        self.fails("result 2 is 3, not 4", lambda: (X, np.int8(4)), lambda: {"a": X, "b": 3})
        self.assertIn("returns nothing", gpush.versus(lambda: None, lambda: "a").unchecked_reason)

    def test_strided_results_are_compared_by_position(self):
        grid = X.reshape(10, 4, 25)
        self.passes(lambda: new(grid.T[::-2]), lambda: new(grid).T[::-2])
        self.fails("at position 1,", lambda: grid + 0, lambda: (grid + 0).T)

    def test_half_of_a_new_output_that_holds_an_old_answer(self):
        for temporaries in 0, 5:
            self.fill_pool_with_answers()
            self.fails(HALF, lambda: X * 2, self.allocating(N // 2, temporaries))
            self.fill_pool_with_answers()
            self.fails("differs", self.allocating(N), self.allocating(N // 2, temporaries))
            self.passes(self.allocating(N), self.allocating(N, temporaries))

    def test_half_with_only_a_check(self):
        self.fill_pool_with_answers()
        with self.assertRaisesRegex(gpush.Error, HALF):
            gpush.timeit(self.allocating(N // 2), check=lambda y: (y == X * 2).all())

    def test_half_from_numpys_own_allocator(self):
        self.fails("unwritten|differs", right, lambda: doubled(np.empty(N), N // 2))

    def test_half_of_a_shared_output(self):
        out = np.empty(N)
        self.fails(HALF, lambda: doubled(out), lambda: doubled(out, N // 2))
        self.fails(
            HALF, lambda: doubled(out), lambda: doubled(out, N // 2).shape[1:], outputs=[out]
        )
        self.fails(HALF, right, lambda: doubled(out, N // 2), reset=lambda: X)
        self.assertEqual(out.tolist(), right().tolist())
        self.passes(lambda: doubled(out), lambda: np.add(X, X, out=out))

    def test_half_of_a_strided_output_and_its_gaps_are_left_alone(self):
        out = np.full(2 * N, 7.0)
        self.fails(HALF, lambda: doubled(out[::2]), lambda: doubled(out[::2], N // 2))
        self.assertEqual(set(out[1::2]), {7})

    def test_tune_refuses_a_candidate_that_gets_an_earlier_ones_output(self):
        def setup(p):
            out = self.pool.empty(N)
            return lambda: doubled(out, N // 2 if p.Block == 3 else N)

        self.fill_pool_with_answers()
        results = gpush.tune(axes={"Block": range(4)}, setup=setup, tries=4)
        errors = {row.params.Block: row.error for row in results.rows if row.error}
        self.assertEqual(list(errors), [3])
        self.assertIn(HALF, errors[3])

    def test_work_that_writes_nothing_or_skips_zeros_gets_no_verdict(self):
        out, positive = right(), np.maximum(X, 0)
        self.assertIn("do not write", gpush.versus(right, lambda: out).new.suspect)
        skipping = gpush.versus(
            lambda: new(np.maximum(X, 0)), lambda: np.positive(X, out=positive, where=X > 0)
        )
        self.assertIn("happen to hold", skipping.new.suspect)
        self.assertIsNone(skipping.verdict)

    def test_a_border_may_stay_as_it_is(self):
        a, b = np.ones(N), np.ones(N)
        self.passes(lambda: doubled(a, N - 1), lambda: doubled(b, N - 1))
        self.assertEqual((a[-1], b[-1]), (1, 1))

    def test_work_in_place(self):
        y = X.copy()

        def reset():
            y[:] = X

        self.passes(right, lambda: np.multiply(y, 2, out=y), reset=reset)
        reset()
        with np.errstate(over="ignore"):
            result = gpush.versus(right, lambda: np.add(y, y, out=y))
        self.assertIn("no reset", result.unchecked_reason)

    def test_outputs_that_take_turns_are_never_overwritten(self):
        outs = [right(), right()]

        def stale():
            outs.reverse()
            return outs[0]

        self.assertIn("could not overwrite", gpush.versus(right, stale).unchecked_reason)
        self.assertEqual([out.tolist() for out in outs], [right().tolist()] * 2)

    def test_check_gets_the_result_itself(self):
        self.passes(lambda: (new(X), "a"), lambda: (new(X), "a"), check=lambda got: got[1] == "a")
        self.fails(r"false \(why\)", right, right, check=lambda y: (np.bool_(False), "why"))
        self.assertIn("outputs", gpush.timeit(lambda: None, check=lambda _: None).unchecked_reason)

    def test_lua_as_a_variant(self):
        self.passes(right, lambda: gpush.run("return (... * 2):collect()", X))

    @unittest.skipIf(np.lib.NumpyVersion(np.__version__) < "2.1.0", "needs NumPy 2.1")
    def test_an_array_over_a_buffer_as_a_result(self):
        self.passes(right, lambda: np.from_dlpack(gpush.run("return (... * 2):collect()", X)))
