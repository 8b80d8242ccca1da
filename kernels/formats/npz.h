/* NumPy's .npz files: ZIP archives in which each array is a member NAME.npy. */
#pragma once

#include "kernels/formats/array_names.h"
#include "kernels/formats/source.h"
#include "kernels/formats/stored_array.h"
#include "kernels/support/atomic_file.h"

/* Whether a file with these first bytes starts as a ZIP archive does. */
bool npz_has_signature(const char *start, int64_t size);

/* Opens the array `name`, or the only one if that is NULL, and leaves `source` at its first item.
 * `chosen` is set once an array is found. */
Error *npz_open(Source *source, const char *path, const char *name, ShownName *chosen,
                StoredArray *array);

/* Reads the opened array through, to check its size and CRC, and returns to its first item. */
Error *npz_verify(Source *source, char *scratch, int64_t scratch_size);

/* Turns the .npy file that has been written to `file` into an archive with that one array. The
 * caller then commits `file`, which must not be a pipe or a device. */
Error *npz_pack(AtomicFile *file, const char *name);
