"""Has NumPy write the files beside this script, which files_test.lua reads."""
import os

import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def write(name, array, version=None):
    with open(name + ".npy", "wb") as file:
        np.lib.format.write_array(file, array, version)


def records(dtype, rows):
    """Assigns field by field, which leaves the padding zero."""
    array = np.zeros(len(rows), dtype)
    for name, column in zip(array.dtype.names, zip(*rows)):
        array[name] = column
    return array


for kind in "iu":
    for size in 1, 2, 4, 8:
        limits = np.iinfo(f"{kind}{size}")
        write(f"{kind}{8 * size}", np.array([limits.min, 7, limits.max], f"<{kind}{size}"))
for size in 4, 8:
    write(f"f{8 * size}", np.array([-0.0, 1.5, np.inf, np.nan], f"<f{size}"))
write("bool", np.array([True, False, True]))

for code in "i2", "u4", "i8", "f4", "f8":
    write("big_" + code, np.array([1, 258, 32767], ">" + code))
write("version2", np.array([4, 5, 6], "<i4"), (2, 0))
write("version3", records([("\u0394t", "<i4"), ("it's \"x\"", "<f4")], [(1, 0.5), (2, 1.5)]), (3, 0))

cube = np.arange(12, dtype="<i2").reshape(2, 3, 2)
write("cube", cube)
write("fortran", np.asfortranarray(cube))
write("no_axes", np.array(2.5))
write("empty", np.zeros(0, "<f4"))
write("empty_axis", np.zeros((3, 0, 2), "<i4"))

rows = [(-1, 2**40, 300), (2, -5, -300)]
write("aligned", records(np.dtype("i1,<i8,<i2", align=True), rows))
write("packed", records("i1,>i8,<i2", rows))
spread = {"names": ["a", "b", "c"], "formats": ["i1", "<i8", "<i2"], "offsets": [3, 5, 20]}
write("spread", records({**spread, "itemsize": 40}, rows))
write("one_field", records([("f0", "<u2")], [(1,), (2,)]))
write("widest", records(np.dtype(",".join(["u1", "<f8"] * 16), align=True), [range(32)]))
nested = [(("a title", "at"), ">f4", (2,)), ("pairs", [("id", "<u2"), ("ok", "?")], (2,))]
write("nested", np.array([([0.5, 1.5], [(1, True), (2, False)])], nested))

write("half", np.zeros(2, "<f2"))
write("complex", np.zeros(2, "<c8"))
write("strings", np.array(["ab", "c"]))
write("dates", np.zeros(2, "<M8[s]"))
write("objects", np.array([None]))
write("string_field", np.zeros(2, "<i4,S3"))
write("too_wide", np.zeros(1, [("row", "u1", (33,))]))
np.savez("archive.npz", x=np.arange(3))
