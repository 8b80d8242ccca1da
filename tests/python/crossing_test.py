"""Values, tensors and exceptions on their way between Python and Lua, on the host back end."""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
import weakref
from pathlib import Path

import gpush
import numpy as np

gpush.configure(backend="host")
HAS_DLPACK_1 = np.lib.NumpyVersion(np.__version__) >= "2.1.0"


def used():
    gpush.run("")
    return gpush.run("return gpu.memory().used")


def python(code):
    command = [sys.executable, "-c", "import gpush; gpush.configure(backend='host')\n" + code]
    if "GPUSH_TEST_PRELOAD" in os.environ:
        command.insert(0, os.environ["GPUSH_TEST_PRELOAD"])
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


class Values(unittest.TestCase):
    def test_plain_values_come_back_equal(self):
        values = (None, True, -(2**63), 0.5, "é\0", [1, [2.5]], {"a": {"b": 1}, 7: "c"})
        self.assertEqual(gpush.run("return ...", *values), values)
        self.assertEqual(gpush.run("return math.type(...)", np.int8(3)), "integer")
        self.assertIs(gpush.run("return ...", np.bool_(False)), False)
        self.assertIsNone(gpush.run(""))

    def test_other_objects_come_back_as_themselves(self):
        thing = {1, 2}
        self.assertIs(gpush.run("return ...", thing), thing)
        self.assertEqual(gpush.run("return tostring(...)", thing), "{1, 2}")

    def test_what_lua_cannot_hold_is_refused(self):
        self.assertRaises(OverflowError, gpush.run, "", 2**64)
        self.assertRaises(TypeError, gpush.run, "", {float("nan"): 1})
        self.assertRaises(TypeError, gpush.run, "", {None: 1})

    def test_a_table_may_hold_itself(self):
        table = gpush.run("local t = {name = 'a'}; t.again = t; return t")
        self.assertIs(table.again, table)
        self.assertIsNone(table.missing)

    def test_functions_are_called_both_ways(self):
        self.assertEqual(gpush.run("return select('#', (...)(4, 3))", divmod), 2)
        function = gpush.run("return function(a, options) return a * options.by end")
        self.assertEqual(function(3, by=5), 15)
        self.assertEqual(gpush.run("return coroutine.wrap(...)(2)", lambda a: function(a, by=2)), 4)

    def test_threads_take_turns(self):
        results = {}

        def work(i):
            results[i] = [gpush.run("return (...)()", lambda: i) for _ in range(20)]

        threads = [threading.Thread(target=work, args=(i,)) for i in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(results, {i: [i] * 20 for i in range(4)})


class Errors(unittest.TestCase):
    def test_lua_errors(self):
        self.assertRaisesRegex(gpush.Error, "run:1: .*near", gpush.run, "return return")
        self.assertRaisesRegex(gpush.Error, "unknown type 'i33'", gpush.run, "gpu.buffer('i33', 1)")
        self.assertRaisesRegex(gpush.Error, "'timeout'", gpush.timeit, int, timout=1)
        self.assertRaisesRegex(gpush.Error, "the work must be a function", gpush.timeit, np.ones(2))

    def test_an_exception_comes_back_as_itself(self):
        problem = KeyError("lost")

        def fail(*_):
            raise problem

        for call in (
            lambda: gpush.run("(...)()", lambda: gpush.run("(...)()", fail)),
            lambda: gpush.timeit(fail),
            lambda: gpush.timeit(int, check=fail),
            lambda: gpush.versus(int, int, reset=fail),
        ):
            with self.assertRaises(KeyError) as caught:
                call()
            self.assertIs(caught.exception, problem)
        self.assertEqual(gpush.run("return tostring(select(2, pcall(...)))", fail)[:8], "KeyError")

    def test_ctrl_c(self):
        def press():
            os.kill(os.getpid(), signal.SIGINT)

        later = threading.Timer(0.05, press)
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for call in (
            lambda: gpush.run(
                "(...)(); coroutine.wrap(function() repeat until false end)()", later.start
            ),
            lambda: gpush.run("pcall(...)", press),
            lambda: gpush.bench(axes={"N": [1, 2]}, setup=lambda p: press, quiet=True),
        ):
            self.assertRaises(KeyboardInterrupt, call)
        self.assertRaises(SystemExit, gpush.bench, setup=lambda p: sys.exit(3), quiet=True)
        self.assertEqual(gpush.run("return 1"), 1)


class Tensors(unittest.TestCase):
    def test_memory_is_shared(self):
        x = np.zeros((2, 3), "int32")
        back = np.from_dlpack(gpush.run("local x = ...; x[4] = 7; return x:slice(3)", x))
        self.assertEqual(x[1, 1], 7)
        x[1, 2] = 8
        self.assertEqual(back.tolist(), [0, 7, 8])

    def test_types(self):
        names = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64"]
        for name in names:
            x = np.arange(3, dtype=f"{name[0]}{int(name[1:]) // 8}")
            buffer = gpush.run("return ...", x)
            self.assertEqual((buffer.type, len(buffer)), (name, 3))
            self.assertEqual(np.from_dlpack(buffer).dtype, x.dtype)
        pairs = gpush.run("return ...", np.array([1 + 2j, 3 + 4j]))
        self.assertEqual(np.from_dlpack(pairs).tolist(), [[1, 2], [3, 4]])
        mixed = gpush.run("return gpu.buffer('(i32,f32)', 1)")
        self.assertRaisesRegex(BufferError, r"\(i32,f32\)", np.from_dlpack, mixed)

    def test_shapes(self):
        for x in np.zeros((0, 4))[:, ::2], np.array(5.0), np.ones((4, 4))[1:2, :, None]:
            self.assertEqual(np.from_dlpack(gpush.run("return ...", x)).tolist(), list(x.flat))
        for x in np.ones(4)[::2], np.ones(4)[::-1], np.ones((2, 3)).T:
            self.assertRaisesRegex(gpush.Error, "^the tensor is strided", gpush.run, "", x)

    @unittest.skipUnless(HAS_DLPACK_1, "needs NumPy 2.1")
    def test_a_read_only_array_stays_so(self):
        x = np.frombuffer(b"ab", "uint8")
        self.assertRaisesRegex(gpush.Error, "read-only buffer", gpush.run, "(...)[0] = 1", x)
        self.assertFalse(np.from_dlpack(gpush.run("return ...", x)).flags.writeable)

    def test_lua_keeps_an_array_alive(self):
        x = np.arange(4)
        alive = weakref.ref(x)
        gpush.run("kept = (...):slice(2)", x)
        del x
        self.assertEqual(gpush.run("return kept[1]"), 3)
        self.assertIsNotNone(alive())
        gpush.run("kept = nil")
        self.assertIsNone(alive())

    def test_an_array_is_let_go_of_once(self):
        x, strided = np.arange(4), np.arange(4)[::2]
        before = sys.getrefcount(x), sys.getrefcount(strided)
        gpush.run("(...):free(); (...):free()", x)
        self.assertRaises(gpush.Error, gpush.run, "", x, strided)
        gc.collect()
        self.assertEqual((sys.getrefcount(x), sys.getrefcount(strided)), before)

    def test_an_array_keeps_a_buffer_alive(self):
        before, buffer = used(), gpush.run("return gpu.buffer('i32', {1, 2, 3})")
        x = np.from_dlpack(buffer)
        unused = [buffer.__dlpack__(), buffer.__dlpack__(max_version=(1, 0))]
        buffer.free()
        self.assertRaisesRegex(BufferError, "freed", np.from_dlpack, buffer)
        del buffer
        self.assertEqual((used() - before, x.tolist()), (12, [1, 2, 3]))
        del x
        self.assertEqual(used() - before, 12)
        del unused
        self.assertEqual(used(), before)

    def test_timed_work_does_not_pile_up_what_it_lends(self):
        lent, counts = [], []

        def work():
            x = np.zeros(4)
            lent.append(weakref.ref(x))
            gpush.run("", x)
            counts.append(sum(alive() is not None for alive in lent))

        gpush.timeit(work, timeout=0.02)
        self.assertEqual(max(counts), 1)


class Process(unittest.TestCase):
    def test_no_framework_is_imported_and_output_keeps_its_order(self):
        code = "print(1); gpush.run('io.write(2)'); import sys; print('numpy' in sys.modules)"
        self.assertEqual(python(code).stdout, "1\n2False\n")

    def test_result_files_are_finished_at_exit(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "out.json")
            ended = python(
                f"gpush.configure(json={str(path)!r}, timeout=0.01)\n"
                "gpush.bench(setup=lambda p: int)\n"
                "capsule = gpush.run('return gpu.buffer(\"u8\", 1)').__dlpack__()"
            )
            self.assertEqual((ended.returncode, ended.stderr), (0, ""))
            self.assertEqual(os.listdir(folder), ["out.json"])
            self.assertEqual(len(gpush.run("return gpu.results(...)", path).rows), 1)
